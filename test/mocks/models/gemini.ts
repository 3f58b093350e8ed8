import type { Part } from "@google/genai";
import { type ProviderProtocol, splitIntoChunks } from "./protocol.ts";

const usageMetadata = {
  promptTokenCount: 10,
  cachedContentTokenCount: 4,
  candidatesTokenCount: 5,
  totalTokenCount: 15,
};
const buildCandidate = (parts: Part[], rest?: object) => ({
  candidates: [{ content: { role: "model", parts }, ...rest }],
});

export const gemini: ProviderProtocol = {
  path: /\/v1beta\/models\/([^/]+):streamGenerateContent$/,
  getApiKey: (headers) => headers["x-goog-api-key"] as string | undefined,
  getToolNames: (body) => body.tools?.[0].functionDeclarations.map(({ name }: any) => name) ?? [],
  getSteps: (body) =>
    body.contents.flatMap(({ parts }: { parts: Part[] }) => {
      const results = parts.flatMap(({ functionResponse }) =>
        functionResponse ? { result: functionResponse.name } : [],
      );
      return results.length > 0 ? results : { calls: parts.flatMap(({ functionCall }) => functionCall?.name ?? []) };
    }),
  getRequestError({ contents }) {
    const countParts = (content: any, kind: keyof Part) =>
      content?.parts.filter((part: Part) => part[kind]).length ?? 0;
    const isSplit = contents.some(
      (content: any, index: number) =>
        countParts(content, "functionCall") !== countParts(contents[index + 1], "functionResponse"),
    );
    return isSplit ? "The number of function response parts must equal the number of function call parts." : undefined;
  },
  buildEvents({ text, thinking, calls }) {
    const signature = thinking ? { thoughtSignature: "signed-thought" } : {};
    const callParts = calls.map(({ name, input }) => ({
      functionCall: { name, args: JSON.parse(input) },
      ...signature,
    }));
    return [
      ...splitIntoChunks(text).map((chunk) => buildCandidate([{ text: chunk }])),
      { ...buildCandidate(callParts, { finishReason: "STOP" }), usageMetadata },
    ];
  },
  buildError: (code, message) => ({ error: { code, message, status: "INVALID_ARGUMENT" } }),
};
