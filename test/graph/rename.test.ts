import { expect, test } from "vitest";
import { renamePath } from "../../worker/graph/rename.ts";

test.each([
  [
    "title {{title}} {{ title.a | title }} {{ titles }} {{ a.title }} {{ 'title' }}",
    "title {{job}} {{ job.a | title }} {{ titles }} {{ a.title }} {{ 'title' }}",
  ],
  ["{% if title == 1 %}{{ a[title] }}{% endif %}{# title #}", "{% if job == 1 %}{{ a[job] }}{% endif %}{# title #}"],
  [
    "{% for title in title %}{{ title }}{% endfor %}{{ title }}",
    "{% for title in job %}{{ title }}{% endfor %}{{ job }}",
  ],
  ["{{ title", "{{ job"],
])("renames only references to the variable in the template %j", (source, expected) => {
  expect(renamePath(source, "title", "job")).toBe(expected);
});

test("preserves string literals and formatting when renaming in an equation", () => {
  expect(renamePath('{{ a.b }} = "{{a}}" AND {{ab}} gt {{a}}', "a", "c", "equation")).toBe(
    '{{ c.b }} = "{{a}}" AND {{ab}} gt {{c}}',
  );
});
