export * from "./index.js";

/** The baseline relay. Parses each message from both sockets and rewraps the provider's audio. */
export class Call {
  constructor(_state, env) {
    this.env = env;
  }

  async fetch() {
    const { OPENAI_BASE_URL, OPENAI_API_KEY } = this.env;
    const headers = { Upgrade: "websocket", Authorization: `Bearer ${OPENAI_API_KEY}` };
    const { webSocket: provider } = await fetch(`${OPENAI_BASE_URL}/realtime?model=gpt-realtime-2.1`, { headers });
    const [webSocket, carrier] = Object.values(new WebSocketPair());
    let streamSid;
    provider.accept();
    carrier.accept();
    carrier.addEventListener("message", ({ data }) => {
      const message = JSON.parse(data);
      streamSid = message.streamSid;
      if (message.event === "start") provider.send(JSON.stringify({ type: "response.create" }));
      if (message.event === "stop") for (const socket of [provider, carrier]) socket.close();
    });
    provider.addEventListener("message", ({ data }) => {
      const { type, delta: payload } = JSON.parse(data);
      if (type !== "response.output_audio.delta") return;
      carrier.send(JSON.stringify({ event: "media", streamSid, media: { payload } }));
    });
    return new Response(null, { status: 101, webSocket });
  }
}

export default {
  fetch(request, env) {
    if (request.method === "GET") return env.CALL.get(env.CALL.newUniqueId()).fetch(request);
    const markup = `<Response><Connect><Stream url="ws://${new URL(request.url).host}/api/stream"/></Connect></Response>`;
    return new Response(markup, { headers: { "content-type": "text/xml" } });
  },
};
