import type { ReactElement } from "react";
import type { Json } from "../../../../worker/graph/json.ts";
import { Textarea } from "../../ui/textarea.tsx";
import { type ParseResult, useWorkingCopy } from "./use-working-copy.ts";

interface JsonTextProps {
  label: string;
  value: Json | undefined;
  onChange(value: Json | undefined): void;
  check?(value: Json): string | undefined;
}

/** A raw JSON textarea, as an alternative to the row editor. */
export function JsonText({ label, value, onChange, check }: JsonTextProps): ReactElement {
  function parseJson(text: string): ParseResult<Json | undefined> {
    if (!text.trim()) return { value: undefined };
    try {
      const parsed: Json = JSON.parse(text);
      const errorMessage = check?.(parsed);
      return errorMessage ? { errorMessage } : { value: parsed };
    } catch (error) {
      return { errorMessage: `This is not JSON yet, so it is not saved. ${(error as SyntaxError).message}` };
    }
  }
  const { copy, errorMessage, setCopy } = useWorkingCopy(
    value,
    onChange,
    (json) => JSON.stringify(json, null, 2) ?? "",
    parseJson,
  );
  return (
    <>
      <Textarea
        aria-label={label}
        aria-invalid={Boolean(errorMessage)}
        className="font-mono text-xs!"
        spellCheck={false}
        value={copy}
        onChange={(event) => setCopy(event.target.value)}
      />
      {errorMessage && <p className="text-xs text-danger">{errorMessage}</p>}
    </>
  );
}
