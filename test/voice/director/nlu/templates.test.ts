import { expect, test } from "vitest";
import { decideByRules } from "../../../../worker/voice/director/nlu/decide.ts";
import { buildVoiceTemplates } from "../../../../worker/voice/templates/catalog.ts";
import { createSuccessResult, startTestCall } from "../../engine/harness.ts";

const templates = buildVoiceTemplates("https://callsheet.example");
const alternatives = ["11:00", "15:00"].map((time) => ({ date: "2027-03-09", time }));

/** Builds the classifier's decision for a free-text turn, which the rules cannot parse. */
const createModelDecision = (values: object) => ({ values });
const patientTurns = ["Jo Lee", "yes", "four one five five five five oh one two three", "that's right", "yes please"];

test.each<[string, any[]]>([
  [
    "lead-qualification",
    [
      createModelDecision({ need: "rotas" }),
      "about twelve",
      "this quarter",
      "yes we do",
      "It's Jo Lee",
      "jo at example dot com",
      "correct",
    ],
  ],
  ["lead-qualification", [createModelDecision({ need: "rotas" }), "twenty people", "later", "no, not yet"]],
  ["appointment-booking", ["tomorrow at ten", "the first one", ...patientTurns]],
  ["appointment-booking", ["Tuesday", "ten a m", "three o'clock", ...patientTurns]],
  [
    "support-triage",
    ["my internet is down", createModelDecision({ issue: "no signal" }), "no", "one two three four five six", "yes"],
  ],
])("decides direct answers in template %s by rules (%#)", (id, turns) => {
  const call = startTestCall(templates.find((template) => template.id === id)!.document, {
    respond: ({ args }) => createSuccessResult({ available: args?.time !== "10:00", alternatives, reference: "1234" }),
  });
  let { spokenTexts } = call.opening;
  for (const turn of turns) {
    const history = spokenTexts.map((text) => ({ role: "agent" as const, text }));
    const ruleResult =
      typeof turn === "string" && decideByRules(call.getDecisionRequest(), { text: turn }, history, { hasModel: true });
    if (ruleResult) expect(ruleResult.complete, `"${turn}" at ${call.getState().node}`).toBe(true);
    ({ spokenTexts } = ruleResult ? call.sendTurn(turn, ruleResult.decision) : call.sendTurn("…", turn));
  }
});
