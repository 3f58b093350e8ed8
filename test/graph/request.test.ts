import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isIdempotent, renderArgs, renderRequest } from "../../worker/graph/request.ts";

const url = "https://shop.example/orders";
const renderTestRequest = (request: any, scope: any = {}, parameters?: any): any => {
  const result = renderRequest({ url, ...request }, scope, parameters);
  return result.ok ? result.request : result;
};

test("defaults to GET, or POST with a body, and treats only GET as idempotent", () => {
  expect([
    renderTestRequest({}).method,
    renderTestRequest({ body: {} }).method,
    renderTestRequest({ method: "put" }).method,
  ]).toEqual(["GET", "POST", "PUT"]);
  expect([{ url }, { url, body: {} }].map((request) => isIdempotent({ name: "a", type: "http", request }))).toEqual([
    true,
    false,
  ]);
});

test("escapes any value in a path segment, query parameter, header or JSON string", async () => {
  const specialStringArbitrary = fc
    .array(fc.constantFrom(...'./\\?#&=%@: \r\n\t"{}é李a', "%2e", "..", "{{ 1 }}"), { minLength: 1 })
    .map((fragments) => fragments.join(""));
  const request = {
    url: `${url}/{{ v }}/notes?a={{ v }}`,
    query: { b: "{{ v }}" },
    headers: { "X-Who": "{{ v }}" },
    body: { note: "For {{ v }}" },
  };
  const property = fc.property(specialStringArbitrary, (v) => {
    const rendered = renderTestRequest(request, { v });
    if (v === "." || v === "..") return rendered.reason === "bad-url";
    const renderedUrl = new URL(rendered.url);
    expect(renderedUrl.pathname.split("/").map(decodeURIComponent)).toEqual(["", "orders", v, "notes"]);
    expect([renderedUrl.host, ...renderedUrl.searchParams]).toEqual(["shop.example", ["a", v], ["b", v]]);
    expect(rendered.headers["x-who"]).toMatch(/^[ -~]*$/);
    expect(JSON.parse(rendered.body)).toEqual({ note: `For ${v}` });
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
});

test('rejects adjacent values that form a ".." path segment', () => {
  expect(renderTestRequest({ url: `${url}/{{ a }}{{ a }}/x` }, { a: "." }).reason).toBe("bad-url");
});

test.each([
  "{{ v }}",
  "https://{{ v }}/a",
  "https://shop.example{{ v }}",
  "https://shop.example:{{ v }}/",
  "https://a.{% if v %}b{% endif %}/",
])("rejects %s because its host depends on a value", (template) =>
  expect(renderTestRequest({ url: template }, { v: "x" }).reason).toBe("bad-url"),
);

test('fails with "missing-value" for an unset or empty value that has no default', () => {
  for (const scope of [{}, { v: null }, { v: "" }]) {
    for (const template of ["{{ v }}", "+{{ v | trim }}", "{{ '+' ~ v }}"]) {
      expect(renderTestRequest({ url: `${url}/${template}` }, scope).reason).toBe("missing-value");
      expect(renderTestRequest({ query: { phone: template } }, scope).message).toContain("{{ v }}");
      expect(renderArgs({ deep: [template] }, scope as any)).toMatchObject({ reason: "missing-value" });
    }
  }
  expect(
    renderTestRequest({ query: { a: "{{ v | default('') }}", b: "{{ n }}", c: "{{ f }}" } }, { n: 0, f: false }).url,
  ).toBe(`${url}?a=&b=0&c=false`);
});

test("omits a query parameter only for an absent optional argument", () => {
  const parameters = { properties: { id: {}, page: {} }, required: ["id"] };
  const query = { id: "{{ args.id }}", page: "{{ args.page }}" };
  expect(renderTestRequest({ query }, { args: { id: 1 } }, parameters).url).toBe(`${url}?id=1`);
  expect(renderTestRequest({ query }, { args: { id: 1, page: "" } }, parameters).reason).toBe("missing-value");
  expect(renderTestRequest({ query }, { args: { page: 1 } }, parameters).reason).toBe("missing-value");
  expect(renderTestRequest({ query: { id: "{{ args.typo }}" } }, { args: {} }, parameters).reason).toBe(
    "missing-value",
  );
});

test("does not double-encode the output of the urlencode filter", () => {
  expect(renderTestRequest({ url: `${url}/{{ v | urlencode }}` }, { v: "a b" }).url).toBe(`${url}/a%20b`);
});

test("renders bearer, header and basic auth as headers", () => {
  const renderAuthHeaders = (auth: any) => renderTestRequest({ auth }, { secrets: { K: "pé" } }).headers;
  expect(renderAuthHeaders({ type: "bearer", token: "t" })).toEqual({ authorization: "Bearer t" });
  expect(renderAuthHeaders({ type: "header", name: "X-Key", value: "t" })).toEqual({ "x-key": "t" });
  expect(renderAuthHeaders({ type: "basic", username: "u", password: "{{ secrets.K }}" }).authorization).toBe(
    `Basic ${Buffer.from("u:pé").toString("base64")}`,
  );
});

test("escapes values in form and XML bodies", () => {
  const renderBody = (type: string, body: any) =>
    renderTestRequest({ headers: { "Content-Type": type }, body }, { v: "<a&b>" }).body;
  expect(renderBody("application/x-www-form-urlencoded", { to: "{{ v }}" })).toBe("to=%3Ca%26b%3E");
  expect(renderBody("text/xml", "<to>{{ v }}</to>")).toBe("<to>&lt;a&amp;b&gt;</to>");
});
