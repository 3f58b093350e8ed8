import { Globe, X } from "lucide-react";
import { type FormEvent, type ReactElement, useState } from "react";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { Input } from "../ui/input.tsx";

interface OriginListProps {
  origins: string[];
  /** Disables edits during a save, because they would be based on a stale `origins`. */
  saving: boolean;
  onChange(origins: string[]): Promise<unknown>;
}

export function OriginList({ origins, saving, onChange }: OriginListProps): ReactElement {
  const [inputValue, setInputValue] = useState("");
  const [error, setError] = useState<string>();

  function saveOrigins(next: string[], onSaved?: () => void): void {
    setError(undefined);
    onChange(next).then(onSaved, ({ message }: Error) => setError(message));
  }

  function addOrigins(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    saveOrigins([...origins, ...inputValue.split(/[\s,]+/).filter(Boolean)], () => {
      // Resets the form, because an emptied required input would match `:user-invalid`.
      form.reset();
      setInputValue("");
    });
  }

  return (
    <form className="grid grid-cols-1 gap-2" onSubmit={addOrigins}>
      <Field
        label="Allowed sites"
        hint="Only pages on these sites can use it. Enter * to allow every site."
        error={error}
      >
        <div className="flex gap-2">
          <Input
            required
            placeholder="https://www.example.com"
            value={inputValue}
            onChange={(event) => setInputValue(event.target.value)}
          />
          <Button type="submit" disabled={saving}>
            Add
          </Button>
        </div>
      </Field>
      <ul className="flex flex-wrap gap-1.5 empty:hidden">
        {[...new Set(origins)].map((origin) => (
          <li key={origin} className="flex min-w-0 items-center gap-1.5 rounded-md border pl-2">
            <Globe aria-hidden className="size-3.5 shrink-0 text-muted" />
            <span className="truncate">{origin === "*" ? "Every site" : origin}</span>
            <IconButton
              size="sm"
              icon={X}
              disabled={saving}
              label={`Remove ${origin}`}
              onClick={() => saveOrigins(origins.filter((other) => other !== origin))}
            />
          </li>
        ))}
      </ul>
    </form>
  );
}
