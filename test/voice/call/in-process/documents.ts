import { createElseEdge } from "../../../support/edges.ts";
import { buildEndNode, buildQuestionNode, buildVoiceDocument } from "../documents.ts";
import { API_URL } from "./harness.ts";

export const NEXT_LINE = "Thank you very much. What else can I do for you today?";
export const DISCLOSURE =
  "This call is recorded. The plan costs ninety dollars a month, and renews each year. Do you agree?";

/** Builds a workflow that collects the variable `value`, then transitions to a node that speaks `NEXT_LINE`. */
export function buildQuestionDocument(question: string, variable: object, node: object = {}, settings: object = {}) {
  return buildVoiceDocument(
    [
      buildQuestionNode("ask", question, { require: ["value"], ...node }),
      buildQuestionNode("next", NEXT_LINE),
      buildEndNode("done"),
    ],
    [createElseEdge("ask", "next"), createElseEdge("next", "done")],
    { variables: [{ name: "value", ...variable }], settings },
  );
}

/** Builds a workflow that sends a request if the user confirms `question`. */
export function buildConsentDocument(question: string, { node = {}, request = {}, requestNode = {} } = {}) {
  const requestConfig = { url: API_URL, method: "POST", body: { agreed: "{{ agreed }}" }, ...request };
  return buildVoiceDocument(
    [
      buildQuestionNode("ask", question, { require: ["agreed"], ...node }),
      { id: "send", type: "request", request: requestConfig, ...requestNode },
      buildQuestionNode("sent", NEXT_LINE),
      buildEndNode("declined"),
    ],
    [
      { from: "ask", to: "send", type: "equation", condition: "{{agreed}} == true" },
      createElseEdge("ask", "declined"),
      createElseEdge("send", "sent"),
      createElseEdge("sent", "declined"),
    ],
    { variables: [{ name: "agreed", type: "boolean" }] },
  );
}
