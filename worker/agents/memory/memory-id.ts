import type { JsonObject } from "../../graph/json.ts";
import { renderWithFormatter } from "../../graph/template/render.ts";
import { toText } from "../../graph/value.ts";

/**
 * Renders a memory id template. Returns undefined if any interpolated value is empty. Otherwise `user-{{ start.user }}`
 * would be shared by all runs with no `user`.
 */
export function renderMemoryId(template: string, scope: JsonObject): string | undefined {
  let isComplete = true;
  const id = renderWithFormatter(template, scope, (value, _output, isMissing) => {
    const text = toText(value);
    if (isMissing || !text.trim()) isComplete = false;
    return text;
  });
  return isComplete && id.trim() ? id : undefined;
}
