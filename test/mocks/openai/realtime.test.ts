import OpenAI from "openai";
import { OpenAIRealtimeWS } from "openai/realtime/ws";
import { afterAll, expect, test } from "vitest";
import { waitUntil } from "../../support/wait-until.ts";
import { createInputDecoder } from "../audio/dsp.ts";
import { transcribeAudio } from "../audio/mock-stt.ts";
import { type Script, synthesizeScript } from "../audio/utterance.ts";
import { OPENAI_KEY, startOpenAi } from "./server.ts";

const PHONE_FORMAT = { encoding: "mulaw", rate: 8000 } as const;
const openai = await startOpenAi();
const url = new URL(`${openai.settings.OPENAI_BASE_URL.replace("http", "ws")}/realtime?model=gpt-realtime-2.1`);

afterAll(() => openai.stop());

/** Connects the OpenAI SDK client with 8 kHz mu-law audio. */
async function connectClient(turn_detection: object) {
  const sdk = new OpenAI({ apiKey: OPENAI_KEY });
  const client = new OpenAIRealtimeWS({ model: "gpt-realtime-2.1", buildRealtimeURL: () => url }, sdk);
  const events: any[] = [];
  const pendingEvents: any[] = [];
  client.on("event", (event) => events.push(event) && pendingEvents.push(event));
  client.on("error", () => undefined);
  const sendEvent = (type: string, fields = {}) => client.send({ type, ...fields } as any);
  const waitForEvent = async (type: string) => {
    const event = await waitUntil(() => pendingEvents.find((event) => event.type.endsWith(type)));
    return pendingEvents.splice(pendingEvents.indexOf(event), 1)[0];
  };
  await waitForEvent("session.created");
  const format = { type: "audio/pcmu" };
  const input = { format, turn_detection, transcription: { model: "gpt-transcribe" } };
  sendEvent("session.update", { session: { type: "realtime", audio: { input, output: { format } } } });
  await waitForEvent("session.updated");
  const appendAudio = (audio: Uint8Array) =>
    sendEvent("input_audio_buffer.append", { audio: Buffer.from(audio).toString("base64") });
  return {
    session: openai.sessions.at(-1)!,
    sendEvent,
    waitForEvent,
    sendSpeech: async (script: Script) => appendAudio(await synthesizeScript(script, PHONE_FORMAT)),
    async createResponse() {
      sendEvent("response.create");
      return (await waitForEvent("response.done")).response;
    },
    transcribeResponse(id: string) {
      const deltas = events.filter((event) => event.type === "response.output_audio.delta" && event.response_id === id);
      return transcribeAudio(
        createInputDecoder(PHONE_FORMAT)(Buffer.concat(deltas.map(({ delta }) => Buffer.from(delta, "base64")))),
      );
    },
  };
}

test("completes an audio conversation with a tool call through the OpenAI SDK", async () => {
  const { sendEvent, sendSpeech, waitForEvent, createResponse, transcribeResponse, session } = await connectClient({
    type: "server_vad",
  });
  openai.registerIntent("is Tuesday free", { calls: { name: "slots", arguments: { day: "Tuesday" } } });
  sendEvent("session.update", { session: { type: "realtime", tools: [{ type: "function", name: "slots" }] } });

  await sendSpeech([400, "hello there", 600]);
  expect((await waitForEvent("speech_started")).item_id).toBe((await waitForEvent("committed")).item_id);
  expect((await waitForEvent("transcription.completed")).transcript).toBe("hello there");
  expect(transcribeResponse((await waitForEvent("response.done")).response.id)).toBe("You said: hello there");

  await sendSpeech(["is Tuesday free", 600]);
  const [call] = (await waitForEvent("response.done")).response.output;
  expect(call).toMatchObject({ name: "slots", arguments: '{"day":"Tuesday"}' });
  sendEvent("conversation.item.create", {
    item: { type: "function_call_output", call_id: call.call_id, output: "3 pm" },
  });
  expect(transcribeResponse((await createResponse()).id)).toBe("The result is 3 pm");
  expect(session.history.map(({ role }) => role).join()).toBe("user,assistant,user,call,result,assistant");
  expect(session.protocolErrors).toEqual([]);
});
