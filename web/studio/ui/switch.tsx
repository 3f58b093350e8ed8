import { Switch as Radix } from "radix-ui";
import type { ComponentProps, ReactElement } from "react";
import { use } from "react";
import { useFieldControl } from "./field.tsx";
import { ReadOnly } from "./read-only.ts";

interface SwitchProps extends Omit<ComponentProps<typeof Radix.Root>, "onChange" | "className"> {
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Switch({ onChange, ...rest }: SwitchProps): ReactElement {
  return (
    <Radix.Root
      {...useFieldControl()}
      {...rest}
      disabled={use(ReadOnly) || rest.disabled}
      onCheckedChange={onChange}
      className="inline-flex h-4.5 w-8 shrink-0 items-center rounded-full bg-faint/70 p-0.5 transition-colors disabled:opacity-50 aria-checked:bg-accent-solid"
    >
      <Radix.Thumb className="size-3.5 rounded-full bg-white shadow-card transition-transform data-[state=checked]:translate-x-3.5" />
    </Radix.Root>
  );
}
