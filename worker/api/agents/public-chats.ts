import { createRoute, z } from "@hono/zod-openapi";
import { chatEventSchema } from "../../agents/chat/record.ts";
import { getChatStub } from "../../agents/chat/stub.ts";
import { LIMITS } from "../../graph/limits.ts";
import { generateRandomToken } from "../../primitives/crypto.ts";
import { buildMessageInput, stopChat } from "../../services/chats.ts";
import { requireAgentWorkflow, startRun } from "../../services/runs.ts";
import { type ChatRow, createChat, findSharedChat } from "../../store/agents/chats.ts";
import { releaseLease } from "../../store/leases.ts";
import { ApiError } from "../errors.ts";
import { acquirePublicLease, checkPublicAccess } from "../public-access.ts";
import {
  type ApiContext,
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  idParams,
} from "../router.ts";
import { numberedPageQuerySchema } from "../schemas/page.ts";
import { fileNameSchema, messageFields, messagePageSchema, uploadFile, uploadRoute } from "./chat-messages.ts";
import { createSseResponse, defineSseResponse, parseLastEventId, resumeQuerySchema } from "./responses.ts";

type SharedWorkflow = Awaited<ReturnType<typeof requireAgentWorkflow>>;

const publicRoute = { tags: ["Shared chats"], security: [] };
const params = idParams.extend({ token: z.string() });

const publicMessageSchema = z.strictObject({
  ...messageFields,
  text: z.string().max(LIMITS.turnCharacters, `A message has at most ${LIMITS.turnCharacters} characters`).default(""),
});

async function requireSharedChat(c: ApiContext): Promise<{ workflow: SharedWorkflow; chat: ChatRow }> {
  const { id = "", token = "" } = c.req.param();
  const [workflow, chat] = await Promise.all([requireAgentWorkflow(c.env, id), findSharedChat(c.env.DB, id, token)]);
  checkPublicAccess(c, workflow);
  if (!chat) throw new ApiError(404, "not-found", "This chat is no longer shared.");
  return { workflow, chat };
}

/** Applies the public rate limit to a request that does not retain a concurrency lease. */
async function consumeRateLimit(c: ApiContext, workflow: SharedWorkflow): Promise<void> {
  const { leaseId } = await acquirePublicLease(c, workflow);
  await releaseLease(c.env, workflow.id, leaseId);
}

export const publicChatRoutes = createRouter()
  .openapi(
    createRoute({
      ...publicRoute,
      method: "post",
      path: "/public/workflows/{id}/chats",
      summary: "Create a chat as an anonymous user",
      request: { params: idParams },
      responses: {
        201: defineJsonResponse(z.object({ token: z.string() }), "The token, which is the chat's only credential"),
        ...errorResponses,
      },
    }),
    async (c) => {
      const workflow = await requireAgentWorkflow(c.env, c.req.valid("param").id);
      await consumeRateLimit(c, workflow);
      const token = generateRandomToken();
      await createChat(c.env.DB, { workflowId: workflow.id, draft: false, title: null, shareToken: token });
      return c.json({ token }, 201);
    },
  )
  .openapi(
    createRoute({
      ...publicRoute,
      method: "post",
      path: "/public/workflows/{id}/chats/{token}/messages",
      summary: "Send a message as an anonymous user",
      request: { params, body: defineJsonBody(publicMessageSchema) },
      responses: {
        201: defineJsonResponse(z.object({ runId: z.string() }), "The run id. The reply is sent on the event stream"),
        ...errorResponses,
      },
    }),
    async (c) => {
      const { workflow, chat } = await requireSharedChat(c);
      const input = await buildMessageInput(c.env, chat, c.req.valid("json"));
      const { leaseId } = await acquirePublicLease(c, workflow);
      const { id } = await startRun(c.env, { workflowId: workflow.id, trigger: "chat", input, leaseId });
      return c.json({ runId: id }, 201);
    },
  )
  .openapi(
    createRoute({
      ...publicRoute,
      method: "get",
      path: "/public/workflows/{id}/chats/{token}/messages",
      summary: "Get the latest messages and replies, oldest first",
      request: { params, query: numberedPageQuerySchema },
      responses: {
        200: defineJsonResponse(messagePageSchema, "A page of messages. Resume the event stream after `sequence`"),
        ...errorResponses,
      },
    }),
    async (c) => {
      const { limit, cursor } = c.req.valid("query");
      return c.json(
        await getChatStub(c.env, (await requireSharedChat(c)).chat).messages("visitor", limit, cursor),
        200,
      );
    },
  )
  .openapi(
    createRoute({
      ...publicRoute,
      method: "get",
      path: "/public/workflows/{id}/chats/{token}/events",
      summary: "Stream messages, replies and each run's status",
      request: { params, query: resumeQuerySchema },
      responses: {
        200: defineSseResponse(chatEventSchema, "Only user, delta, retry, reply, run and cleared"),
        ...errorResponses,
      },
    }),
    async (c) =>
      createSseResponse(
        c,
        await getChatStub(c.env, (await requireSharedChat(c)).chat).events("visitor", parseLastEventId(c)),
      ),
  )
  .openapi(
    createRoute({
      ...publicRoute,
      ...uploadRoute,
      path: "/public/workflows/{id}/chats/{token}/files",
      request: { params, query: z.object({ name: fileNameSchema }) },
    }),
    async (c) => {
      const { workflow, chat } = await requireSharedChat(c);
      await consumeRateLimit(c, workflow);
      return c.json(await uploadFile(c, chat, c.req.valid("query").name), 201);
    },
  )
  .openapi(
    createRoute({
      ...publicRoute,
      method: "post",
      path: "/public/workflows/{id}/chats/{token}/stop",
      summary: "Stop the chat's runs as an anonymous user",
      request: { params },
      responses: { 204: { description: "Stopped" }, ...errorResponses },
    }),
    async (c) => {
      await stopChat(c.env, (await requireSharedChat(c)).chat);
      return c.body(null, 204);
    },
  );
