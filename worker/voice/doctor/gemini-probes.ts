import type { LiveClientMessage, LiveClientSetup, LiveServerMessage } from "@google/genai";
import type { Env } from "../../env.ts";
import { buildActivityMessages, convertUtteranceAudio } from "../speech/gemini/contents.ts";
import { getGoogleAccount, LiveSocket } from "../speech/gemini/live-socket.ts";
import { GEMINI_DEFAULTS } from "../speech/settings.ts";
import { MessageQueue } from "./check.ts";
import { TEST_FORMAT } from "./speech.ts";

const RESPONSE_TIMEOUT_MS = 6_000;
const EARLY_TRANSCRIPT_TIMEOUT_MS = 2_000;

const createInstruction = (text: string): { parts: { text: string }[] } => ({ parts: [{ text }] });
const createUserTurn = (text: string): LiveClientMessage => ({
  clientContent: { turns: [{ role: "user", parts: [{ text }] }], turnComplete: true },
});

async function openSession(
  env: Env,
  setup: LiveClientSetup,
  signal: AbortSignal,
): Promise<{ socket: LiveSocket; queue: MessageQueue<LiveServerMessage> }> {
  const socket = await LiveSocket.open(getGoogleAccount(env, GEMINI_DEFAULTS.model), signal);
  signal.addEventListener("abort", () => socket.close());
  await socket.configure(GEMINI_DEFAULTS, setup, signal);
  const queue = new MessageQueue<LiveServerMessage>(AbortSignal.any([signal, socket.ended]));
  socket.onMessage = (message) => queue.enqueue(message);
  return { socket, queue };
}

export async function probeContextUpdate(env: Env, signal: AbortSignal): Promise<string> {
  const { socket, queue } = await openSession(
    env,
    { systemInstruction: createInstruction('Say "apple" alone.') },
    signal,
  );
  socket.send({ contextUpdate: { systemInstruction: createInstruction('Say "banana" alone.') } });
  socket.send(createUserTurn("Go on."));
  let messages: LiveServerMessage[] | undefined;
  try {
    messages = await queue.readUntil(({ serverContent }) => serverContent?.turnComplete, RESPONSE_TIMEOUT_MS);
  } catch (error) {
    signal.throwIfAborted();
    return `Refused. ${(error as Error).message}`;
  }
  if (!messages) throw new Error(`no turnComplete within ${RESPONSE_TIMEOUT_MS} ms`);
  const transcript = messages.map(({ serverContent }) => serverContent?.outputTranscription?.text ?? "").join("");
  return /banana/i.test(transcript) ? "Honoured." : "Ignored.";
}

export async function probeEarlyTranscripts(env: Env, audio: Uint8Array[], signal: AbortSignal): Promise<string> {
  const { socket, queue } = await openSession(env, { inputAudioTranscription: {} }, signal);
  for (const message of buildActivityMessages(convertUtteranceAudio({ audio }, TEST_FORMAT)).slice(0, -1))
    socket.send(message);
  const hasTranscript = ({ serverContent: content }: LiveServerMessage): unknown =>
    content?.inputTranscription?.text ?? content?.interimInputTranscription?.text;
  return (await queue.readUntil(hasTranscript, EARLY_TRANSCRIPT_TIMEOUT_MS))
    ? "Words came before activityEnd."
    : "None came before it.";
}

export async function probeDeclinedReply(env: Env, signal: AbortSignal): Promise<string> {
  const systemInstruction = createInstruction("Stay silent unless you are spoken to by your name, Robin.");
  const { socket, queue } = await openSession(env, { systemInstruction }, signal);
  socket.send(createUserTurn("Not you, I was talking to the dog."));
  const messages = await queue.readUntil(
    ({ serverContent: content }) => content?.modelTurn || content?.turnComplete || content?.waitingForInput,
    RESPONSE_TIMEOUT_MS,
  );
  const content = messages?.at(-1)?.serverContent;
  if (!content) return "Nothing at all is sent.";
  if (content.modelTurn) return "It answered, though it was asked not to.";
  return `${content.turnComplete ? "turnComplete" : "waitingForInput"} comes with no audio.`;
}
