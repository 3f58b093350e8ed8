import { RadioGroup } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

interface ChoiceListProps {
  label: string;
  value: string | undefined;
  onChange(value: string): void;
  choices: readonly { value: string; title: ReactNode; detail?: string }[];
}

/** The list pane of a master-detail dialog. */
export function ChoiceList({ label, value, onChange, choices }: ChoiceListProps): ReactElement {
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value ?? ""}
      onValueChange={onChange}
      className="grid w-60 shrink-0 content-start gap-1 overflow-y-auto"
    >
      {choices.map((choice) => (
        <RadioGroup.Item
          key={choice.value}
          value={choice.value}
          className="rounded-lg px-3 py-2 text-left -outline-offset-2 hover:bg-sunken aria-checked:bg-accent-soft"
        >
          <span className="flex items-center justify-between gap-2 font-medium">{choice.title}</span>
          <span className="mt-0.5 block text-xs text-muted">{choice.detail}</span>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
