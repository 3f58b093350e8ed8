import { type ReactElement, useEffect, useRef, useState } from "react";
import { Field } from "../../ui/field.tsx";
import { Input } from "../../ui/input.tsx";

interface NameFieldProps {
  label: string;
  hint?: string;
  value: string;
  check(name: string): string | undefined;
  onRename(name: string): void;
}

/**
 * Edits a referenced identifier. Commits on blur, Enter or unmount, because partial input could match another
 * identifier.
 */
export function NameField({ label, hint, value, check, onRename }: NameFieldProps): ReactElement {
  const [inputText, setInputText] = useState<string>();
  const name = inputText?.trim() ?? value;
  const errorMessage = name === value ? undefined : check(name);
  const pendingRename = useRef<() => void>(undefined);
  pendingRename.current = name === value || errorMessage ? undefined : () => onRename(name);
  useEffect(() => () => pendingRename.current?.(), []);

  function commitRename(): void {
    if (errorMessage) return;
    const rename = pendingRename.current;
    pendingRename.current = undefined;
    setInputText(undefined);
    rename?.();
  }

  return (
    <Field label={label} hint={hint} error={errorMessage}>
      <Input
        className="font-mono"
        spellCheck={false}
        value={inputText ?? value}
        onChange={(event) => setInputText(event.target.value)}
        onBlur={commitRename}
        onKeyDown={(event) => event.key === "Enter" && commitRename()}
      />
    </Field>
  );
}
