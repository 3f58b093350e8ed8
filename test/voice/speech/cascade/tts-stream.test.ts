import { expect, test } from "vitest";
import { TtsStream } from "../../../../worker/voice/speech/cascade/tts-stream.ts";

const FORMAT = { encoding: "mulaw", rate: 8000 } as const;
const MS_PER_CHARACTER = 70;

function synthesizeClauses(clauses: string[], createResponse: (text: string) => Response) {
  const output = { text: "", audioMs: 0, maxLeadLength: 0 };
  const sink = {
    audio: (bytes: Uint8Array) => (output.audioMs += bytes.length / 8),
    text(delta: string) {
      output.text += delta;
      output.maxLeadLength = Math.max(
        output.maxLeadLength,
        output.text.trim().length - output.audioMs / MS_PER_CHARACTER,
      );
      textSnapshots.push(output.text);
    },
  };
  const textSnapshots: string[] = [];
  const tts = { model: "voice", request: async (text: string) => createResponse(text) };
  const stream = new TtsStream(tts, FORMAT, sink, new AbortController().signal);
  stream.enqueueClauses(clauses);
  return stream.done.then(() => ({ ...output, textSnapshots }));
}

test("emits a clause's text incrementally and never ahead of its audio", async () => {
  const clauses = ["We are open every day of the week, ", "from early until late."];
  const { text, maxLeadLength, textSnapshots } = await synthesizeClauses(clauses, (clause) => {
    const chunks = [...`${clause} `].map(() => new Uint8Array(8 * MS_PER_CHARACTER));
    return new Response(
      new ReadableStream({
        pull: (controller) => (chunks.length ? controller.enqueue(chunks.pop()) : controller.close()),
      }),
    );
  });
  expect([text, maxLeadLength]).toEqual([clauses.join(""), 0]);
  expect(textSnapshots).toContain("We are open ");
});

test.each([
  [() => new Response("the key sk-1 is wrong", { status: 401 }), /^voice responded with status 401$/],
  [() => new Response("", { status: 404 }), /Check the voice/],
  [() => new Response(""), /returned no audio/],
])("reports a TTS failure without including the response body", async (createResponse, expectedMessage) => {
  await expect(synthesizeClauses(["Hello."], createResponse)).rejects.toThrow(expectedMessage);
});
