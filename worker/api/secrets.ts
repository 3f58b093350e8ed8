import { createRoute, z } from "@hono/zod-openapi";
import { idSchema } from "../graph/base-schemas.ts";
import { normalizeHost, storeSecret } from "../outbound/secrets/vault.ts";
import { createNotFoundError } from "../services/errors.ts";
import { deleteSecret, readSecrets, type SecretRow } from "../store/secrets.ts";
import { ApiError } from "./errors.ts";
import { createRouter, defineJsonBody, defineJsonResponse, errorResponses } from "./router.ts";
import { createPageSchema } from "./schemas/page.ts";

const secretSchema = z
  .object({ name: z.string(), hosts: z.array(z.string()), updatedAt: z.string() })
  .meta({ id: "Secret" });

export type Secret = z.infer<typeof secretSchema>;

const hostSchema = z
  .string()
  .refine(normalizeHost, "Expected a hostname such as api.example.com or *.example.com")
  .overwrite((host) => normalizeHost(host) ?? host);

const newSecretSchema = z.strictObject({
  value: z
    .string()
    .trim()
    .min(4, "A secret requires at least 4 characters, because redacting a shorter one would corrupt responses")
    .max(16_384),
  hosts: z.array(hostSchema).min(1, "Specify at least one allowed host for the secret").max(50),
});

const tags = ["Secrets"];
const params = z.object({ name: idSchema });

function toSecretSummary({ name, hosts, updatedAt }: SecretRow): Secret {
  return { name, hosts, updatedAt };
}

export const secretRoutes = createRouter()
  .openapi(
    createRoute({
      tags,
      method: "get",
      path: "/secrets",
      summary: "List the secrets, without their values",
      responses: { 200: defineJsonResponse(createPageSchema(secretSchema), "All secrets, by name"), ...errorResponses },
    }),
    async (c) => c.json({ items: (await readSecrets(c.env.DB)).map(toSecretSummary), cursor: null }, 200),
  )
  .openapi(
    createRoute({
      tags,
      method: "put",
      path: "/secrets/{name}",
      summary: "Set a secret, and the hosts that it may be sent to",
      request: { params, body: defineJsonBody(newSecretSchema) },
      responses: { 200: defineJsonResponse(secretSchema, "The secret, without its value"), ...errorResponses },
    }),
    async (c) => {
      if (!c.env.CALLSHEET_SECRET_KEY) {
        throw new ApiError(
          409,
          "no-secret-key",
          "Set CALLSHEET_SECRET_KEY to a long random string, then add the secret.",
        );
      }
      const { value, hosts } = c.req.valid("json");
      return c.json(
        toSecretSummary(await storeSecret(c.env, c.req.valid("param").name, value, [...new Set(hosts)])),
        200,
      );
    },
  )
  .openapi(
    createRoute({
      tags,
      method: "delete",
      path: "/secrets/{name}",
      summary: "Delete a secret",
      request: { params },
      responses: { 204: { description: "Deleted" }, ...errorResponses },
    }),
    async (c) => {
      const { name } = c.req.valid("param");
      if (!(await deleteSecret(c.env.DB, name))) throw createNotFoundError("secret", name);
      return c.body(null, 204);
    },
  );
