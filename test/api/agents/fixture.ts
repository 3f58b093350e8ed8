import { afterAll } from "vitest";
import {
  buildAgentDocument,
  buildAgentNode,
  buildHttpTool,
  buildParallelEdge,
  buildToolEdge,
  buildToolNode,
} from "../../agents/documents.ts";
import { startModels } from "../../mocks/models/server.ts";
import { startApp } from "../../support/app.ts";
import { waitUntil } from "../../support/wait-until.ts";

/** Starts the built Worker with scripted `custom/` models and no other provider. */
export async function startAgentFixture() {
  const models = await startModels();
  const { CUSTOM_MODEL_URL, CUSTOM_MODEL_KEY } = models.settings;
  const app = await startApp({ CUSTOM_MODEL_URL, CUSTOM_MODEL_KEY });
  afterAll(async () => {
    models.close();
    await app.stop();
  });

  const waitForRunStatus = (id: string, status: string) =>
    waitUntil(async () => {
      const { body } = await app.send("GET", `/runs/${id}`);
      return body.status === status && body;
    });

  /** Subscribes to an SSE stream. Events are appended to `events`, and `ended` resolves when the stream closes. */
  async function subscribeToEvents(
    path: string,
    headers: Record<string, string> = { authorization: `Bearer ${app.token}` },
  ) {
    const { body } = await fetch(`${app.origin}/api${path}`, { headers });
    const events: any[] = [];
    async function readEvents() {
      let buffer = "";
      for await (const text of body!.pipeThrough(new TextDecoderStream())) {
        const blocks = (buffer + text).split("\n\n");
        buffer = blocks.pop()!;
        events.push(
          ...blocks.flatMap((block) => /^data: (.*)$/m.exec(block)?.[1] ?? []).map((data) => JSON.parse(data)),
        );
      }
    }
    return {
      events,
      ended: readEvents().then(
        () => "closed",
        () => "broken",
      ),
    };
  }

  return { app, models, waitForRunStatus, subscribeToEvents };
}

export const buildSingleAgentWorkflow = ({ model }: { model: string }, agentOptions?: object) =>
  buildAgentDocument([buildAgentNode("helper", { model, ...agentOptions })], [buildParallelEdge("start", "helper")]);

export const buildToolAgentWorkflow = (
  { model }: { model: string },
  { url }: { url: string },
  tool?: object,
  agentOptions?: object,
) =>
  buildAgentDocument(
    [buildAgentNode("helper", { model, ...agentOptions }), buildToolNode("pay", tool)],
    [buildParallelEdge("start", "helper"), buildToolEdge("helper", "pay")],
    [buildHttpTool("pay", { url, method: "POST" })],
  );
