import { Check, ChevronDown } from "lucide-react";
import { Select as Radix } from "radix-ui";
import type { ReactElement } from "react";
import { use } from "react";
import { joinClasses } from "./classes.ts";
import { useFieldControl } from "./field.tsx";
import { ReadOnly } from "./read-only.ts";

export interface SelectOption<Value extends string = string> {
  value: Value;
  label: string;
  description?: string;
}

interface SelectProps<Value extends string> {
  value: Value | undefined;
  onChange(value: NoInfer<Value>): void;
  options: readonly SelectOption<Value>[];
  placeholder?: string;
  disabled?: boolean;
  className?: string;
  "aria-label"?: string;
}

/**
 * A select control. Radix reserves the empty string for no selection, so items use their index as the Radix value, and
 * an option's value can be "".
 */
export function Select<Value extends string>(props: SelectProps<Value>): ReactElement {
  const { value, onChange, options, placeholder = "Choose…", disabled, className, ...rest } = props;
  const selectedIndex = options.findIndex((option) => option.value === value);
  const selectOption = (index: string): void => {
    const option = index === "" ? undefined : options[Number(index)];
    if (option) onChange(option.value);
  };
  return (
    <Radix.Root
      value={selectedIndex < 0 ? "" : String(selectedIndex)}
      onValueChange={selectOption}
      disabled={use(ReadOnly) || disabled}
    >
      <Radix.Trigger
        {...useFieldControl()}
        {...rest}
        className={joinClasses("control flex h-8 items-center justify-between gap-2 text-left", className)}
      >
        <span className={joinClasses("truncate", selectedIndex < 0 && !value && "text-muted")}>
          {options[selectedIndex]?.label ?? (value || placeholder)}
        </span>
        <ChevronDown aria-hidden className="size-3.5 shrink-0 text-muted" />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          position="popper"
          sideOffset={4}
          collisionPadding={8}
          className="floating max-h-(--radix-select-content-available-height) max-w-96 min-w-(--radix-select-trigger-width)"
        >
          <Radix.Viewport className="p-1">
            {options.length === 0 && <p className="px-2 py-1.5 text-muted">Nothing to choose from yet</p>}
            {options.map((option, index) => (
              <Radix.Item key={option.value} value={String(index)} className="menu-item">
                <div className="min-w-0 flex-1">
                  <Radix.ItemText>{option.label}</Radix.ItemText>
                  {option.description && <p className="text-xs text-muted">{option.description}</p>}
                </div>
                <Radix.ItemIndicator>
                  <Check aria-hidden className="size-3.5 text-accent" />
                </Radix.ItemIndicator>
              </Radix.Item>
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
