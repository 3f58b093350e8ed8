import { validateVoice } from "../../../worker/voice/validator/validate.ts";
import { measureMilliseconds } from "../timing.ts";

/**
 * Builds a cycle of input nodes, each with a variable, a template and five edges. `salt` makes each template source
 * unique.
 */
function buildWorkflow(nodeCount: number, salt: number): any {
  const indexes = Array.from({ length: nodeCount }, (_, index) => index);
  const getNodeId = (index: number) => `n${index % nodeCount}`;
  return {
    format: 1,
    kind: "voice",
    start: getNodeId(0),
    variables: indexes.map((index) => ({ name: `v${index}`, type: "integer" })),
    nodes: indexes.map((index) => ({
      id: getNodeId(index),
      type: "conversation",
      firstMessage: `Is {{ v${index} | default(${salt}) }} right?`,
      require: [`v${index}`],
    })),
    edges: indexes.flatMap((index) => [
      ...[1, 2, 3].map((step) => ({
        from: getNodeId(index),
        to: getNodeId(index + step),
        type: "equation",
        condition: `{{v${index}}} > ${salt}.${step}`,
      })),
      { from: getNodeId(index), to: getNodeId(index + 4), type: "prompt", condition: "They agree", examples: ["yes"] },
      { from: getNodeId(index), to: getNodeId(index + 1), type: "else" },
    ]),
  };
}

const rows = [];
for (const nodes of [20, 250, 500, 1_000, 2_000]) {
  const measureValidation = (getSalt: (round: number) => number) =>
    measureMilliseconds((round) => {
      const document = buildWorkflow(nodes, getSalt(round));
      return () => validateVoice(document);
    });
  const [uncached, cached] = [await measureValidation((round) => nodes + round), await measureValidation(() => 0)];
  rows.push({
    nodes,
    edges: nodes * 5,
    newMs: uncached.median,
    afterEditMs: cached.median,
    newMicrosecondsANode: Math.round((uncached.median * 1000) / nodes),
  });
}
console.table(rows);
console.log(JSON.stringify({ bench: "validate", rows }));
