import * as fc from "fast-check";
import { expect, test } from "vitest";
import { SourceError } from "../../../worker/graph/source-error.ts";
import { getTemplatePaths } from "../../../worker/graph/template/parse.ts";
import { renderText, renderValue } from "../../../worker/graph/template/render.ts";
import { escapeTemplate } from "../../../worker/graph/template/tags.ts";

const scope = {
  name: "ada lovelace",
  seats: 3,
  price: 19.99,
  zero: 0,
  no: false,
  nothing: null,
  sneaky: "{{ 7 * 7 }}",
  slots: [
    { time: "9:00", cost: 2, free: true },
    { time: "8:00", cost: 5, free: false },
  ],
  tags: ["b", "A", "b"],
};

test.each([
  ["Hi {{name}}\n", "Hi ada lovelace\n"],
  ["{{ zero }} {{ no }} [{{ nothing }}{{ unset.deep[0] }}{{ unset | upper }}{{ unset * 2 }}]", "0 false []"],
  ["{{ seats * price }} {{ 7 // 2 }} {{ -7 % 3 }} {{ -seats }} {{ 0.1 + 0.2 }} [{{ 1 / 0 }}]", "59.97 3 2 -3 0.3 []"],
  ["{{ slots[0].time }} {{ slots[-1]['time'] }} {{ slots.1.cost }} {{ slots[seats - 3].cost }}", "9:00 8:00 5 2"],
  [
    "{{ name | title }} {{ name.upper()[:3] }} {{ name[::-1][:3] }} {{ name.split(' ') | last }}",
    "Ada Lovelace ADA eca lovelace",
  ],
  ["{{ unset | default('x') }} {{ nothing | d(1) }} {{ zero | default(5) }} {{ '' | default('y', true) }}", "x 1 0 y"],
  [
    "{{ price | round }} {{ 1.005 | round(2) }} {{ price | round(1, 'floor') }} {{ '%.2f' | format(3) }}",
    "20 1.01 19.9 3.00",
  ],
  [
    "{{ 'a b&c' | urlencode }} {{ '<b>' | e }} {{ name | truncate(8, leeway=0) }} {{ '12.7' | int }}",
    "a%20b%26c &lt;b&gt; ada... 12",
  ],
  ["{{ slots | sum(attribute='cost') }} {{ slots | map(attribute='time') | sort | join(' or ') }}", "7 8:00 or 9:00"],
  ["{{ slots | selectattr('free') | length }} {{ (slots | rejectattr('cost', 'lt', 3) | first).time }}", "1 8:00"],
  [
    "{{ tags | unique | map('upper') | join }} {{ tags | min }} {{ tags | tojson }} {{ name | replace('a', 'o', 2) }}",
    'BA A ["b","A","b"] odo lovelace',
  ],
  [
    "{% if seats > 5 %}many{% elif seats is odd %}odd{% else %}few{% endif %} {{ 'y' if 'A' in tags else 'n' }}",
    "odd y",
  ],
  ["{% for s in slots %}{{ loop.index }}. {{ s.time }}{{ ', ' if not loop.last }}{% endfor %}", "1. 9:00, 2. 8:00"],
  ["{% for s in slots if s.cost > 9 %}x{% else %}none{% endfor %}{% for s in unset %}x{% endfor %}", "none"],
  ["{% for k, v in {'a': 1}.items() %}{{ k ~ v }}{% endfor %} {% set n = seats + 1 %}{{ range(n) | join }}", "a1 0123"],
  ["a {#- note -#} b {% raw %}{{ kept }}\n{% endraw %}", "ab {{ kept }}\n"],
  ["{{ sneaky }} {{ sneaky | trim }}", "{{ 7 * 7 }} {{ 7 * 7 }}"],
  ["[{{ constructor }}{{ name.constructor }}{{ slots.map }}{{ slots[0].__proto__ }}{{ slots[0]['toString'] }}]", "[]"],
])("%j renders as %j", (source, text) => expect(renderText(source, scope)).toBe(text));

test("preserves the JSON type of a single-expression template at any depth", () => {
  const value = {
    a: "{{ seats }}",
    b: ["{{ tags }}", "{{ unset }}", "{{ seats }}!"],
    c: "{{ unset }}",
    d: null,
    e: "{{ sneaky }}",
  };
  expect(renderValue(value, scope)).toStrictEqual({ a: 3, b: [scope.tags, null, "3!"], d: null, e: scope.sneaky });
});

test("passes each output to the formatter, with its path if the expression is a plain path", () => {
  const text = renderText(
    "{{ slots[0].time }} {{ seats + 1 }} {{ unset }}",
    scope,
    (value, path) => `<${path}=${value}>`,
  );
  expect(text).toBe("<slots[0].time=9:00> <undefined=4> ");
});

test("lists only the paths that reference the scope", () => {
  const source =
    "{% for s in slots %}{{ s.id }}{{ loop.index }}{{ a.b | default(c) }}{% endfor %}{% set x = true %}{{ x }}{{ s }}";
  expect(getTemplatePaths(source)).toEqual(["slots", "a.b", "c", "s"]);
});

test.each([
  ["Hi {{ name", 3, /Unclosed tag/],
  ["Hi {{ a }} {{ b c }}", 11, /invalid syntax/],
  ["Hi {{ a | nope }}", 3, /Unknown filter nope/],
  ["a {% if b %}", 2, /endif/],
  ["{% for a in b %}{% endif %}", 16, /no open block/],
  ["{% macro m() %}{{ m() }}{% endmacro %}", 0, /Unsupported statement/],
  ["{{ a.constructor('x')() }}", 0, /Unsupported function call/],
  ["{{}}", 0, /invalid syntax/],
])("rejects %j at position %i with a descriptive message", (source, position, messagePattern) => {
  expect(() => getTemplatePaths(source)).toThrow(
    expect.objectContaining({ position, message: expect.stringMatching(messagePattern) }),
  );
});

test.each([
  "{% for a in range(1000000000) %}{% endfor %}",
  "{% for a in range(999) %}{% for b in range(999) %}{% for c in range(999) %}{% endfor %}{% endfor %}{% endfor %}",
  "{{ 'a' * 1000000000 }}",
  "{% for a in range(50000) %}0123456789{% endfor %}",
  "{{ ('a' * 200000) | replace('a', 'b' * 200000) }}",
  "{{ range(100000) | join('x' * 200000) }}",
  `{% set a = [1] %}${"{% set a = [a, a] %}".repeat(60)}{{ a }}`,
  `{% set a = 'ab' %}${"{% set a = a ~ a %}".repeat(60)}`,
])("throws an error that states the limit when the step or size limit is exceeded: %#", (source) => {
  expect(() => renderText(source, {})).toThrow(/at most/);
});

test("renders any string or throws a SourceError", async () => {
  const code = fc.array(
    fc.constantFrom(
      ..."a a.b 1 -2 'x' [ ] ( ) { } : , + * ~ ** | if else not in is none round sort join indent tojson range".split(
        " ",
      ),
    ),
    { maxLength: 6 },
  );
  const fragment = fc.oneof(
    code.map((words) => `{{ ${words.join(" ")} }}`),
    fc.constantFrom(
      "{{",
      "}}",
      "{%",
      "{#",
      "{% if a %}",
      "{% endif %}",
      "{% for b in a %}",
      "{% endfor %}",
      "{% else %}",
      "x",
    ),
  );
  const property = fc.property(fc.array(fragment, { maxLength: 3 }), fc.jsonValue(), (fragments, a: any) => {
    try {
      expect(renderText(fragments.join(""), { a })).toBeTypeOf("string");
    } catch (error) {
      expect(error).toBeInstanceOf(SourceError);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 4000 });
});

test("preserves any string, both as a value and as a literal template", async () => {
  const text = fc
    .array(fc.constantFrom("{", "}", "%", "#", "-", "a", " ", "\n", '"', "\\"))
    .map((characters) => characters.join(""));
  const property = fc.property(text, (value) => {
    expect(renderText("<{{ value }}>", { value })).toBe(`<${value}>`);
    expect(renderText(escapeTemplate(value), {})).toBe(value);
  });
  await fc.assert(property, { seed: 4, numRuns: 1000 });
});
