import { createRoute, z } from "@hono/zod-openapi";
import { LIMITS } from "../../graph/limits.ts";
import { createNotFoundError } from "../../services/errors.ts";
import { findDocument, findRecord, getCallStub } from "../../voice/call/call-stub.ts";
import { digitsSchema } from "../../voice/carriers/web/messages.ts";
import { voiceDocumentSchema } from "../../voice/document.ts";
import type { CallerInput } from "../../voice/history.ts";
import { type CallRecord, callRecordSchema, turnSchema } from "../../voice/record.ts";
import { ApiError } from "../errors.ts";
import {
  type ApiContext,
  createRouter,
  defineJsonBody,
  defineJsonResponse,
  errorResponses,
  idParams,
} from "../router.ts";

const callRoute = { tags: ["Calls"], request: { params: idParams } };
const recordResponses = { 200: defineJsonResponse(callRecordSchema, "The call's record"), ...errorResponses };
const inputSchema = z.strictObject({ text: z.string().optional(), digits: digitsSchema.optional() });

function toCallerInput({ text, digits }: z.infer<typeof inputSchema>): CallerInput {
  if (digits !== undefined && text === undefined) return { digits };
  if (text === undefined || digits !== undefined)
    throw new ApiError(400, "malformed", "The request requires exactly one of text and digits.");
  if (text.length <= LIMITS.turnCharacters) return { text };
  throw new ApiError(
    413,
    "too-large",
    `text has ${text.length} characters; the maximum is ${LIMITS.turnCharacters} characters.`,
  );
}

async function requireRecord(c: ApiContext, id: string): Promise<CallRecord> {
  const record = await findRecord(c.env, id);
  if (!record) throw createNotFoundError("call", id);
  return record;
}

export const liveCallRoutes = createRouter()
  .openapi(
    createRoute({
      ...callRoute,
      method: "post",
      path: "/calls/{id}/turns",
      summary: "Submit the caller's next turn in a text call",
      request: { params: idParams, body: defineJsonBody(inputSchema) },
      responses: { 200: defineJsonResponse(turnSchema, "The result of the turn"), ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      const turn = await getCallStub(c.env, id).turn(toCallerInput(c.req.valid("json")));
      if (typeof turn === "object") return c.json(turn, 200);
      if (turn === "not-text")
        throw new ApiError(
          409,
          "not-text",
          `POST /calls/${id}/turns requires channel "text"; this call uses a WebSocket.`,
        );
      if (!turn) await requireRecord(c, id);
      throw new ApiError(409, "ended", "This call has ended.");
    },
  )
  .openapi(
    createRoute({
      ...callRoute,
      method: "get",
      path: "/calls/{id}",
      summary: "Read a call",
      responses: recordResponses,
    }),
    async (c) => c.json(await requireRecord(c, c.req.valid("param").id), 200),
  )
  .openapi(
    createRoute({
      ...callRoute,
      method: "post",
      path: "/calls/{id}/hangup",
      summary: "End a call",
      responses: { ...recordResponses, 204: { description: "Ended. Returned to a key without the read scope" } },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      await getCallStub(c.env, id).hangUp();
      const record = await requireRecord(c, id);
      return c.get("actor").permissions.includes("read") ? c.json(record, 200) : c.body(null, 204);
    },
  )
  .openapi(
    createRoute({
      ...callRoute,
      method: "get",
      path: "/calls/{id}/document",
      summary: "Read the document that a call ran",
      responses: { 200: defineJsonResponse(voiceDocumentSchema, "The document"), ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      const document = await findDocument(c.env, id);
      if (!document) throw createNotFoundError("call", id);
      return c.json(document, 200);
    },
  )
  .openapi(
    createRoute({
      ...callRoute,
      method: "get",
      path: "/calls/{id}/socket",
      summary: "Join a call by WebSocket, with the call's own token",
      security: [],
      responses: { 101: { description: "The call's audio and events" }, ...errorResponses },
    }),
    (c) => {
      if (c.req.header("upgrade")?.toLowerCase() !== "websocket") {
        throw new ApiError(400, "malformed", "This route requires the header Upgrade: websocket.");
      }
      return getCallStub(c.env, c.req.valid("param").id).fetch(c.req.raw);
    },
  );
