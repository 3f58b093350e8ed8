import { RadioGroup } from "radix-ui";
import type { ReactElement } from "react";
import { use } from "react";
import { joinClasses } from "../../ui/classes.ts";
import { ReadOnly } from "../../ui/read-only.ts";

interface SegmentedControlProps<Value extends string> {
  label: string;
  value: Value;
  onChange(value: NoInfer<Value>): void;
  options: readonly { value: Value; label: string; disabled?: boolean }[];
  small?: boolean;
}

/** A radio group rendered as a row of buttons. */
export function SegmentedControl<Value extends string>(props: SegmentedControlProps<Value>): ReactElement {
  const { label, value, onChange, options, small } = props;
  return (
    <RadioGroup.Root
      aria-label={label}
      disabled={use(ReadOnly)}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
      className="flex rounded-md bg-sunken p-0.5"
    >
      {options.map((option) => (
        <RadioGroup.Item
          key={option.value}
          value={option.value}
          disabled={option.disabled}
          className={joinClasses(
            "flex-auto rounded-[5px] px-2 font-medium whitespace-nowrap text-muted disabled:opacity-45",
            "aria-checked:bg-surface aria-checked:text-ink aria-checked:shadow-card",
            small ? "h-5 text-xs" : "h-7",
          )}
        >
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
