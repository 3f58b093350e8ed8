import { OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Env } from "../env.ts";
import type { Actor } from "./access/actor.ts";
import { createValidationError } from "./errors.ts";
import { errorBodySchema } from "./schemas/error.ts";

/** The Hono environment of the API. `actor` is unset on an unauthenticated route. */
export type ApiEnv = { Bindings: Env; Variables: { actor: Actor; lease?: { workflowId: string; leaseId: string } } };
export type ApiContext = Context<ApiEnv>;

type JsonContent<Schema> = { content: { "application/json": { schema: Schema } } };

/**
 * Creates an API router. Paths omit the `/api` prefix. A route requires the permission from `getRequiredPermission`
 * unless it declares `security: []`, and has the default body limit unless it declares `"x-max-bytes"`.
 */
export function createRouter(): OpenAPIHono<ApiEnv> {
  return new OpenAPIHono<ApiEnv>({
    defaultHook(result) {
      if (!result.success) throw createValidationError(result.error);
    },
  });
}

export function defineJsonBody<Schema extends z.ZodType>(schema: Schema): JsonContent<Schema> & { required: true } {
  return { required: true, content: { "application/json": { schema } } };
}

export function defineJsonResponse<Schema extends z.ZodType>(
  schema: Schema,
  description: string,
): JsonContent<Schema> & { description: string } {
  return { description, content: { "application/json": { schema } } };
}

/** The OpenAPI error responses, spread into each route's `responses`. */
export const errorResponses = { "4XX": defineJsonResponse(errorBodySchema, "An error with a code and a message") };

export const idParams = z.object({ id: z.string() });

/** Returns the origin at which carriers and other sites reach this deployment. */
export function getPublicOrigin(c: ApiContext): string {
  return new URL(c.env.CALLSHEET_PUBLIC_URL || c.req.url).origin;
}

export function isOwnOrigin(c: ApiContext, origin: string | undefined): boolean {
  return origin === new URL(c.req.url).origin || origin === getPublicOrigin(c);
}
