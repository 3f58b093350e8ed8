import { expect, test } from "vitest";
import { importOpenApiTools } from "../../worker/graph/openapi.ts";
import { renderRequest } from "../../worker/graph/request.ts";
import { toolSchema } from "../../worker/graph/tool.ts";

const yaml = `\uFEFFopenapi: 3.1.0
servers: [{ url: "https://{region}.shop.example/v1/", variables: { region: { default: eu } } }]
security: [{ shopKey: [] }]
paths:
  /orders/{order-id}:
    parameters: [{ name: order-id, in: path, schema: { type: string } }]
    get:
      operationId: orders.get
      summary: Get an order
      parameters: [{ $ref: "#/components/parameters/page" }]
    put:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Order" } } } }
components:
  securitySchemes: { shopKey: { type: apiKey, in: header, name: X-Key } }
  parameters: { page: { name: page, in: query, schema: { type: integer } } }
  schemas:
    Order:
      required: [note]
      properties: { id: { readOnly: true }, note: { type: string }, parent: { $ref: "#/components/schemas/Order" } }
`.replaceAll("\n", "\r\n");

test("converts each operation to a tool with a renderable request", () => {
  const { tools, warnings } = importOpenApiTools(yaml);
  const renderedRequests = tools.map((tool: any) =>
    renderRequest(
      toolSchema.parse(tool) && tool.request,
      { args: { order_id: "a/b", note: "Hi" }, secrets: { SHOPKEY: "k" } },
      tool.parameters,
    ),
  );
  const url = "https://eu.shop.example/v1/orders/a%2Fb";
  expect(renderedRequests).toMatchObject([
    { request: { method: "GET", url, headers: { "x-key": "k" } } },
    { request: { method: "PUT", url, body: '{"note":"Hi"}' } },
  ]);
  expect(tools).toMatchObject([
    { name: "orders_get", description: "Get an order" },
    { parameters: { required: ["order_id", "note"] } },
  ]);
  expect(warnings).toEqual(["Add the secret SHOPKEY."]);
});

test("parses a Swagger 2 document in JSON", () => {
  const post = { parameters: [{ name: "to", in: "formData", type: "string", required: true }] };
  const { tools } = importOpenApiTools(
    JSON.stringify({ swagger: "2.0", host: "sms.example", basePath: "/v2", paths: { "/send": { post } } }),
  );
  expect(tools).toMatchObject([
    { name: "post_send", request: { url: "https://sms.example/v2/send", body: { to: "{{ args.to }}" } } },
  ]);
});

test.each([
  ["{", /not valid JSON/],
  ["a: b", /not an OpenAPI/],
  ["openapi: 3.0.0", /no operations/],
])("rejects %j with an error that states the cause", (text, messagePattern) => {
  expect(() => importOpenApiTools(text)).toThrow(messagePattern);
});
