import * as fc from "fast-check";
import type { Decision } from "../../../worker/voice/director/types.ts";
import type { VoiceDocument } from "../../../worker/voice/document.ts";
import { buildVariable, buildVoiceDocument } from "./documents.ts";

const NAMES = ["a", "b", "c"];
const MAX_NODES = 8;
const MAX_EDGES = 3;

const name = fc.constantFrom(...NAMES);
const names = fc.subarray(NAMES, { maxLength: 2 });
const index = fc.nat(MAX_NODES - 1);
const createOptionalArbitrary = <Value>(value: fc.Arbitrary<Value>) => fc.option(value, { nil: undefined, freq: 2 });
const equation = fc
  .tuple(name, fc.constantFrom("> 1", "== 0", "exists", "not_exists", "changed"))
  .map(([left, test]) => `{{${left}}} ${test}`);

const speech = fc.oneof(
  fc.record({ firstMessage: fc.constantFrom("Well?", "Is it {{a}}?") }),
  fc.record({
    prompt: fc.constantFrom("Ask.", "Mention {{b}}."),
    firstMessage: createOptionalArbitrary(fc.constant("Yes?")),
  }),
);
const createNodeArbitrary = (type: string, fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record({ type: fc.constant(type), ...fields });
const createInputNodeArbitrary = (type: string, fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc
    .tuple(createNodeArbitrary(type, { interruptible: fc.constantFrom(true, true, false), ...fields }), speech)
    .map(([node, lines]) => ({ ...node, ...lines }));

const body = fc.oneof(
  {
    weight: 8,
    arbitrary: createInputNodeArbitrary("conversation", {
      extract: names,
      require: names,
      wait: fc.constantFrom(true, true, true, false),
    }),
  },
  {
    weight: 2,
    arbitrary: createInputNodeArbitrary("collector", {
      variable: name,
      confirm: fc.boolean(),
      maxAttempts: fc.integer({ min: 1, max: 3 }),
    }),
  },
  createNodeArbitrary("condition", { extract: names }),
  createNodeArbitrary("set", {
    assign: fc.array(fc.record({ variable: name, value: fc.constantFrom(null, 2, "{{ b }}") }), { maxLength: 2 }),
  }),
  createNodeArbitrary("request", {
    request: fc.constant({ url: "https://api.example/x" }),
    wait: fc.boolean(),
    map: fc.constant({ c: "c" }),
  }),
  createNodeArbitrary("transfer", { to: fc.constant("+12025550100") }),
  createNodeArbitrary("end", { message: fc.constant("Bye.") }),
);

const trigger = fc.record({
  type: fc.constantFrom("keywords", "prompt", "equation"),
  condition: equation,
  cooldown: fc.nat(2),
  urgent: fc.constantFrom(false, false, true),
});
const edgeArbitrary = fc.record({
  type: fc.constantFrom("equation", "prompt", "prompt", "else", "else", "error"),
  condition: equation,
  to: fc.oneof({ weight: 12, arbitrary: index }, fc.constant("$return")),
});

/**
 * Workflows that pass the schema but not always the validator, with loops, dead ends and every type of node and global.
 * Node `n3`, if it is a keyword or prompt global, is fired by the words "topic 3", and each node's second prompt
 * edge is chosen by "option 1". The integer variables are `a`, `b` and `c`.
 */
export const randomWorkflow: fc.Arbitrary<VoiceDocument> = fc
  .array(
    fc.record({
      body,
      trigger: fc.oneof({ weight: 2, arbitrary: fc.constant(undefined) }, trigger),
      exits: fc.array(edgeArbitrary, { maxLength: MAX_EDGES }),
    }),
    { minLength: 2, maxLength: MAX_NODES },
  )
  .map((parts) => {
    const nodes = parts.map(({ body, trigger }, nodeIndex) => {
      if (!trigger) return { id: `n${nodeIndex}`, ...body };
      const { condition, ...common } = trigger;
      const words = [`topic ${nodeIndex}`];
      const triggerFields = {
        keywords: { keywords: words },
        prompt: { condition: words[0], examples: words },
        equation: { condition },
      };
      return { id: `n${nodeIndex}`, ...body, global: { ...common, ...triggerFields[trigger.type] } };
    });
    const edges = parts.flatMap(({ exits }, nodeIndex) =>
      exits.map(({ type, condition, to }, edgeIndex) => ({
        id: `n${nodeIndex}_${edgeIndex}`,
        from: `n${nodeIndex}`,
        to: typeof to === "number" ? `n${to % parts.length}` : to,
        type,
        ...(type === "equation" && { condition }),
        ...(type === "prompt" && { condition: `option ${edgeIndex}`, examples: [`option ${edgeIndex}`] }),
      })),
    );
    const document = buildVoiceDocument(
      NAMES.map((name) => buildVariable(name, "integer")),
      nodes,
      edges,
    );
    return JSON.parse(JSON.stringify(document));
  });

export interface RandomTurn {
  text: string;
  /** Returns the mock Director decision for this turn at `nodeId`. */
  getDecision(nodeId: string): Decision;
}

/** Random turn sequences for `randomWorkflow`. */
export const randomTurns: fc.Arbitrary<RandomTurn[]> = fc.array(
  fc
    .record({
      values: fc.dictionary(name, fc.nat(3), { noNullPrototype: true }),
      option: createOptionalArbitrary(fc.nat(MAX_EDGES - 1)),
      topic: createOptionalArbitrary(index),
      confirmed: createOptionalArbitrary(fc.boolean()),
    })
    .map(({ values, option, topic, confirmed }) => {
      const answer = confirmed === undefined ? undefined : confirmed ? "yes" : "no";
      const words = [
        answer,
        Object.values(values)[0],
        option !== undefined && `option ${option}`,
        topic !== undefined && `topic ${topic}`,
      ];
      return {
        text: words.filter((word) => word || word === 0).join(", ") || "hmm",
        getDecision: (nodeId: string) => ({
          values,
          confirmed,
          edgeId: `${nodeId}_${option}`,
          globalIds: [`n${topic}`],
        }),
      };
    }),
  { minLength: 4, maxLength: 15 },
);
