import { createRoute, z } from "@hono/zod-openapi";
import { generateRandomToken } from "../../primitives/crypto.ts";
import { createNotFoundError } from "../../services/errors.ts";
import { createKey, deleteKey, KEY_PREFIX, listKeys } from "../../store/accounts/keys.ts";
import { SCOPES } from "../../store/accounts/roles.ts";
import { createRouter, defineJsonBody, defineJsonResponse, errorResponses, idParams } from "../router.ts";
import { apiKeySchema, nameSchema } from "../schemas/account.ts";
import { createPageSchema } from "../schemas/page.ts";

const tags = ["API keys"];
const newKeySchema = z.strictObject({
  name: nameSchema,
  scopes: z.array(z.enum(SCOPES)).min(1, "Choose at least one"),
});

export const keyRoutes = createRouter()
  .openapi(
    createRoute({
      method: "post",
      path: "/keys",
      tags,
      summary: "Create an API key",
      request: { body: defineJsonBody(newKeySchema) },
      responses: {
        201: defineJsonResponse(apiKeySchema.extend({ key: z.string() }), "The key is shown only here"),
        ...errorResponses,
      },
    }),
    async (c) => {
      const { name, scopes: requestedScopes } = c.req.valid("json");
      const scopes = SCOPES.filter((scope) => requestedScopes.includes(scope));
      const key = KEY_PREFIX + generateRandomToken();
      return c.json({ ...(await createKey(c.env.DB, { key, name, scopes, maker: c.get("actor").person })), key }, 201);
    },
  )
  .openapi(
    createRoute({
      method: "get",
      path: "/keys",
      tags,
      summary: "List API keys, newest first",
      responses: { 200: defineJsonResponse(createPageSchema(apiKeySchema), "All of them"), ...errorResponses },
    }),
    async (c) => c.json({ items: await listKeys(c.env.DB), cursor: null }, 200),
  )
  .openapi(
    createRoute({
      method: "delete",
      path: "/keys/{id}",
      tags,
      summary: "Revoke an API key",
      request: { params: idParams },
      responses: { 204: { description: "Revoked" }, ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      if (!(await deleteKey(c.env.DB, id))) throw createNotFoundError("API key", id);
      return c.body(null, 204);
    },
  );
