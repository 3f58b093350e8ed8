import { once } from "node:events";
import { createServer } from "node:http";
import { TwilioRealtimeTransportLayer } from "@openai/agents-extensions";
import { RealtimeSession } from "@openai/agents-realtime";
import { WebSocketServer } from "ws";
import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import { DEFAULT_SPEECH } from "../../../../worker/voice/speech/settings.ts";
import { listenOnLoopback } from "../../../mocks/loopback.ts";
import { buildAgents } from "./agents.ts";

const { OPENAI_API_KEY: apiKey = "", OPENAI_BASE_URL = "" } = process.env;
const { model, voice } = DEFAULT_SPEECH;
const url = `${OPENAI_BASE_URL.replace("http", "ws")}/realtime?model=${model}`;

const [documents] = (await once(process, "message")) as [Record<string, VoiceDocument>];
const startAgents = new Map(
  Object.entries(documents).map(([flow, document]) => [`/${flow}`, buildAgents(flow, document)]),
);

const server = createServer(({ headers, url: path }, response) => {
  response.writeHead(200, { "content-type": "text/xml" });
  response.end(`<Response><Connect><Stream url="ws://${headers.host}${path}"/></Connect></Response>`);
});

// Creates the transport and connects the session as soon as Twilio's socket connects.
new WebSocketServer({ server }).on("connection", async (twilioWebSocket, request) => {
  const transport = new TwilioRealtimeTransportLayer({ twilioWebSocket, url });
  const session = new RealtimeSession(startAgents.get(request.url!)!, {
    transport,
    model,
    tracingDisabled: true,
    config: {
      reasoning: { effort: "minimal" },
      audio: {
        input: {
          transcription: { model: "gpt-transcribe" },
          turnDetection: { type: "server_vad", silenceDurationMs: 500 },
        },
        output: { voice },
      },
    },
  });
  session.on("error", ({ error }) => console.error("Peer session error:", error));
  await session.connect({ apiKey, url });
  transport.sendEvent({ type: "response.create" });
});

process.on("disconnect", () => process.exit());
process.send!((await listenOnLoopback(server)).origin);
