import { Search } from "lucide-react";
import { type ReactElement, useEffect, useEffectEvent, useState } from "react";
import { Input } from "./input.tsx";

const DEBOUNCE_MS = 200;

interface SearchBoxProps {
  label: string;
  value: string;
  /** Called with the search text, debounced by `DEBOUNCE_MS`. */
  onChange(value: string): void;
}

export function SearchBox({ label, value, onChange }: SearchBoxProps): ReactElement {
  const [pendingValue, setPendingValue] = useState<string>();
  const emitChange = useEffectEvent(onChange);
  if (pendingValue === value) setPendingValue(undefined);
  useEffect(() => {
    if (pendingValue === undefined) return;
    const timer = setTimeout(() => emitChange(pendingValue), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [pendingValue]);
  return (
    <div className="relative min-w-48 flex-1 md:max-w-80">
      <Search aria-hidden className="pointer-events-none absolute top-2 left-2.5 size-4 text-faint" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        className="pl-8"
        value={pendingValue ?? value}
        onChange={(event) => setPendingValue(event.target.value)}
      />
    </div>
  );
}
