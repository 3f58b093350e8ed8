import { createRoute, z } from "@hono/zod-openapi";
import { chatSchema } from "../../agents/chat/record.ts";
import { getChatStub } from "../../agents/chat/stub.ts";
import { generateRandomToken } from "../../primitives/crypto.ts";
import { deleteChatData, prepareChatDeletion, stopChat } from "../../services/chats.ts";
import { createNotFoundError } from "../../services/errors.ts";
import { requireAgentWorkflow } from "../../services/runs.ts";
import { type ChatRow, createChat, findChat, listChats, updateChat } from "../../store/agents/chats.ts";
import { encodeTimeCursor } from "../../store/time-cursor.ts";
import { ApiError } from "../errors.ts";
import {
  type ApiContext,
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  idParams,
} from "../router.ts";
import { createPageSchema, fetchPage, pageQuerySchema } from "../schemas/page.ts";
import { flagSchema } from "./responses.ts";

const tags = ["Chats"];
const titleSchema = z.string().trim().min(1).max(200);
const chatResponses = { 200: defineJsonResponse(chatSchema, "The chat"), ...errorResponses };

/**
 * Request schema of the chat routes. Draft and published chats have separate id namespaces, which the `draft` query
 * parameter selects.
 */
export const chatRequest = {
  params: idParams.extend({ chatId: z.string() }),
  query: z.object({ draft: flagSchema.optional() }),
};

export async function requireChat(c: ApiContext): Promise<ChatRow> {
  const { id: workflowId = "", chatId: id = "" } = c.req.param();
  const chat = await findChat(c.env.DB, { workflowId, id, draft: c.req.query("draft") === "true" });
  if (!chat) throw createNotFoundError("chat", id);
  return chat;
}

/** Redacts `shareToken` for actors without the "run" permission, because the token can start runs. */
function redactShareToken(c: ApiContext, chat: ChatRow): ChatRow {
  return c.get("actor").permissions.includes("run") ? chat : { ...chat, shareToken: null };
}

export const chatRoutes = createRouter()
  .openapi(
    createRoute({
      method: "post",
      path: "/workflows/{id}/chats",
      tags,
      summary: "Create a chat",
      request: {
        params: idParams,
        body: defineJsonBody(z.strictObject({ title: titleSchema.optional(), draft: z.boolean().optional() })),
      },
      responses: { 201: defineJsonResponse(chatSchema, "The chat"), ...errorResponses },
    }),
    async (c) => {
      const { id } = await requireAgentWorkflow(c.env, c.req.valid("param").id);
      const { title = null, draft = false } = c.req.valid("json");
      return c.json(await createChat(c.env.DB, { workflowId: id, draft, title, shareToken: null }), 201);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/workflows/{id}/chats",
      tags,
      summary: "List chats, the most recently used first",
      request: { params: idParams, query: pageQuerySchema.extend(chatRequest.query.shape) },
      responses: { 200: defineJsonResponse(createPageSchema(chatSchema), "A page of chats"), ...errorResponses },
    }),
    async (c) => {
      const { id } = await requireAgentWorkflow(c.env, c.req.valid("param").id);
      const { draft = false, ...paging } = c.req.valid("query");
      const query = { ...paging, workflowId: id, draft };
      return c.json(
        await fetchPage(
          query,
          async (page) => (await listChats(c.env.DB, page)).map((chat) => redactShareToken(c, chat)),
          (chat) => encodeTimeCursor(chat.updatedAt, chat.id),
        ),
        200,
      );
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/workflows/{id}/chats/{chatId}",
      tags,
      summary: "Get a chat",
      request: chatRequest,
      responses: chatResponses,
    }),
    async (c) => c.json(redactShareToken(c, await requireChat(c)), 200),
  )
  .openapi(
    createRoute({
      method: "patch",
      path: "/workflows/{id}/chats/{chatId}",
      tags,
      summary: "Rename a chat",
      request: { ...chatRequest, body: defineJsonBody(z.strictObject({ title: titleSchema })) },
      responses: chatResponses,
    }),
    async (c) => c.json(await updateChat(c.env.DB, await requireChat(c), c.req.valid("json")), 200),
  )
  .openapi(
    createRoute({
      method: "delete",
      path: "/workflows/{id}/chats/{chatId}",
      tags,
      summary: "Stop a chat's runs, and delete it with its memory and files",
      request: chatRequest,
      responses: { 204: { description: "Deleted" }, ...errorResponses },
    }),
    async (c) => {
      await deleteChatData(c.env, await requireChat(c));
      return c.body(null, 204);
    },
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/workflows/{id}/chats/{chatId}/clear",
      tags,
      summary: "Stop a chat's runs, and delete its messages, memory, handoffs and files",
      request: chatRequest,
      responses: chatResponses,
    }),
    async (c) => {
      const chat = await requireChat(c);
      await prepareChatDeletion(c.env, chat);
      await getChatStub(c.env, chat).clear();
      return c.json(chat, 200);
    },
  )
  .openapi(
    createRoute({
      method: "post",
      path: "/workflows/{id}/chats/{chatId}/stop",
      tags,
      summary: "Stop a chat's running and queued runs",
      request: chatRequest,
      responses: chatResponses,
    }),
    async (c) => {
      const chat = await requireChat(c);
      await stopChat(c.env, chat);
      return c.json(chat, 200);
    },
  )
  .openapi(
    createRoute({
      method: "put",
      path: "/workflows/{id}/chats/{chatId}/share",
      tags,
      summary: "Share a chat. Its token is valid while public use of the workflow is enabled",
      request: chatRequest,
      responses: chatResponses,
    }),
    async (c) => {
      const chat = await requireChat(c);
      if (chat.draft)
        throw new ApiError(
          409,
          "draft",
          "A draft chat cannot be shared. Publish the workflow, and share a chat of the published version.",
        );
      return c.json(await updateChat(c.env.DB, chat, { shareToken: chat.shareToken ?? generateRandomToken() }), 200);
    },
  )
  .openapi(
    createRoute({
      method: "delete",
      path: "/workflows/{id}/chats/{chatId}/share",
      tags,
      summary: "Stop sharing a chat, and close its anonymous users' streams",
      request: chatRequest,
      responses: chatResponses,
    }),
    async (c) => {
      const chat = await updateChat(c.env.DB, await requireChat(c), { shareToken: null });
      await getChatStub(c.env, chat).dismissVisitors();
      return c.json(chat, 200);
    },
  );
