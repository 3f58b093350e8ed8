export const QUESTION = "How old are you?";
export const PRICE = "It is thirty pounds a month.";

/** Builds a workflow that needs no API key, with one question, a branch and a global. */
export function buildGymWorkflow(firstMessage = QUESTION) {
  return {
    format: 1,
    kind: "voice",
    variables: [
      { name: "age", type: "integer", description: "The caller's age in years" },
      { name: "branch", type: "string", input: true, public: true, default: "town" },
    ],
    start: "ask",
    nodes: [
      { id: "ask", label: "Ask the age", type: "conversation", firstMessage, reprompt: QUESTION, require: ["age"] },
      {
        id: "adult",
        label: "Welcome",
        type: "end",
        message: "At {{age}} you can join the {{branch}} gym.",
        outcome: "qualified",
      },
      {
        id: "minor",
        label: "Too young",
        type: "end",
        message: "Please call back with a parent.",
        outcome: "too-young",
      },
      {
        id: "price",
        label: "Price",
        type: "conversation",
        firstMessage: PRICE,
        global: { type: "keywords", keywords: ["price"], cooldown: 2 },
      },
    ],
    edges: [
      { id: "of_age", from: "ask", to: "adult", type: "equation", condition: "{{age}} >= 18" },
      { id: "under_age", from: "ask", to: "minor", type: "else" },
    ],
  };
}
