import { useState } from "react";
import { isJsonEqual } from "../state/same-json.ts";

export type ParseResult<Value> = { value: Value; errorMessage?: string } | { errorMessage: string };

export interface WorkingCopy<Copy> {
  copy: Copy;
  errorMessage: string | undefined;
  setCopy(copy: Copy): void;
}

/**
 * Stores input state separately from the document, and calls `onChange` only with values that `parse` returns. Invalid
 * input, such as a partial number, remains visible without being saved. An external change to `value`, such as an undo,
 * replaces the input.
 */
export function useWorkingCopy<Value, Copy>(
  value: Value,
  onChange: (value: Value) => void,
  format: (value: Value) => Copy,
  parse: (copy: Copy) => ParseResult<Value>,
): WorkingCopy<Copy> {
  const [inputState, setInputState] = useState<{ copy: Copy; errorMessage?: string; of: Value }>();
  const current = inputState && isJsonEqual(inputState.of, value) ? inputState : undefined;
  return {
    copy: current ? current.copy : format(value),
    errorMessage: current?.errorMessage,
    setCopy(copy) {
      const result = parse(copy);
      const next = "value" in result ? result.value : value;
      setInputState({ copy, errorMessage: result.errorMessage, of: next });
      if (!isJsonEqual(next, value)) onChange(next);
    },
  };
}
