import { createRoute, z } from "@hono/zod-openapi";
import { type ChatFile, chatEventSchema, chatMessageSchema, fileSchema } from "../../agents/chat/record.ts";
import { type ChatAddress, getChatStub } from "../../agents/chat/stub.ts";
import { buildFileKey } from "../../agents/files.ts";
import { runSchema } from "../../agents/run/record.ts";
import { LIMITS } from "../../graph/limits.ts";
import { addChatFile, sendChatMessage } from "../../services/chats.ts";
import { createNotFoundError } from "../../services/errors.ts";
import { type ApiContext, createRouter, defineJsonBody, defineJsonResponse, errorResponses } from "../router.ts";
import { createPageSchema, numberedPageQuerySchema } from "../schemas/page.ts";
import { chatRequest, requireChat } from "./chats.ts";
import {
  createRunResponse,
  createSseResponse,
  defineSseResponse,
  parseLastEventId,
  resumeQuerySchema,
} from "./responses.ts";

const tags = ["Chats"];
const { params, query } = chatRequest;

export const messageFields = {
  text: z.string().default(""),
  /** The ids of files uploaded to this chat. */
  files: z.array(z.string()).max(LIMITS.filesPerMessage).default([]),
};

export const messagePageSchema = createPageSchema(chatMessageSchema).extend({ sequence: z.int() });

export const fileNameSchema = z.string().min(1).max(255).default("file");

/** Route options shared by the authenticated and public upload routes. */
export const uploadRoute = {
  method: "post" as const,
  summary: "Upload a file for a later message. The body is the file, and Content-Type its media type",
  "x-max-bytes": LIMITS.uploadBytes,
  responses: { 201: defineJsonResponse(fileSchema, "The file"), ...errorResponses },
};

export async function uploadFile(c: ApiContext, chat: ChatAddress, name: string): Promise<ChatFile> {
  const mediaType = c.req.header("content-type")?.split(";")[0]?.trim().toLowerCase() || "application/octet-stream";
  return addChatFile(c.env, chat, { name, mediaType, bytes: await c.req.arrayBuffer() });
}

export const chatMessageRoutes = createRouter()
  .openapi(
    createRoute({
      method: "post",
      path: "/workflows/{id}/chats/{chatId}/messages",
      tags,
      summary: "Send a message, which starts a run in the chat's queue",
      request: {
        params,
        query,
        body: defineJsonBody(
          z.strictObject({ ...messageFields, start: z.string().optional(), wait: z.boolean().optional() }),
        ),
      },
      responses: { 201: defineJsonResponse(runSchema, "The run"), ...errorResponses },
    }),
    async (c) => {
      const { run } = await sendChatMessage(c.env, await requireChat(c), c.req.valid("json"));
      return createRunResponse(c, run, 201);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/workflows/{id}/chats/{chatId}/messages",
      tags,
      summary: "Get the latest messages, oldest first. The cursor selects earlier ones",
      request: { params, query: numberedPageQuerySchema.extend(query.shape) },
      responses: {
        200: defineJsonResponse(messagePageSchema, "A page of messages. Resume the event stream after `sequence`"),
        ...errorResponses,
      },
    }),
    async (c) => {
      const { limit, cursor } = c.req.valid("query");
      return c.json(await getChatStub(c.env, await requireChat(c)).messages("team", limit, cursor), 200);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/workflows/{id}/chats/{chatId}/events",
      tags,
      summary: "Stream the events of all a chat's runs",
      description: "Starts after Last-Event-ID or `after` (0 is the beginning), and otherwise at the active run.",
      request: { params, query: resumeQuerySchema.extend(query.shape) },
      responses: { 200: defineSseResponse(chatEventSchema, "Stays open"), ...errorResponses },
    }),
    async (c) =>
      createSseResponse(c, await getChatStub(c.env, await requireChat(c)).events("team", parseLastEventId(c))),
  )
  .openapi(
    createRoute({
      ...uploadRoute,
      path: "/workflows/{id}/chats/{chatId}/files",
      tags,
      request: { params, query: query.extend({ name: fileNameSchema }) },
    }),
    async (c) => c.json(await uploadFile(c, await requireChat(c), c.req.valid("query").name), 201),
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/workflows/{id}/files/{fileId}",
      tags,
      summary: "Download an uploaded file",
      request: { params: z.object({ id: z.string(), fileId: z.uuid() }) },
      responses: { 200: { description: "The file" }, ...errorResponses },
    }),
    async (c) => {
      const { id, fileId } = c.req.valid("param");
      const file = await c.env.BUCKET.get(buildFileKey(id, fileId));
      if (!file) throw createNotFoundError("file", fileId);
      // An anonymous user may have uploaded the file, so it must never render as a page of this origin (XSS).
      return c.body(file.body, 200, {
        "content-type": file.httpMetadata?.contentType ?? "application/octet-stream",
        "content-disposition": "attachment",
        "content-security-policy": "sandbox",
        "x-content-type-options": "nosniff",
      });
    },
  );
