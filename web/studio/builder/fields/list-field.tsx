import type { KeyboardEvent, ReactElement } from "react";
import { use } from "react";
import { Field, useFieldControl } from "../../ui/field.tsx";
import { ReadOnly } from "../../ui/read-only.ts";
import { omitIfEmpty } from "../state/patch.ts";
import { Chip } from "./chip.tsx";
import type { FieldProps } from "./field-props.ts";
import { useWorkingCopy, type WorkingCopy } from "./use-working-copy.ts";

interface ListFieldProps extends FieldProps<string[]> {
  /** If true, a comma separates items. Use it when items cannot contain commas. */
  splitsAtCommas?: boolean;
  /** Returns a message if `items` must not be saved. */
  getError?(items: string[]): string | undefined;
}

type ListInputProps = Pick<ListFieldProps, "placeholder" | "splitsAtCommas"> &
  Omit<WorkingCopy<{ items: string[]; inputText: string }>, "errorMessage">;

/** Edits a string array as chips. Uncommitted input is included in the value, so that it is not lost. */
export function ListField(props: ListFieldProps): ReactElement {
  const { label, hint, value, onChange, splitsAtCommas, getError } = props;
  const { copy, errorMessage, setCopy } = useWorkingCopy(
    value,
    onChange,
    (items = []) => ({ items: [...new Set(items)], inputText: "" }),
    ({ items, inputText }) => {
      const allItems = appendItems(items, inputText, splitsAtCommas);
      const error = getError?.(allItems);
      return error ? { errorMessage: error } : { value: omitIfEmpty(allItems) };
    },
  );
  return (
    <Field label={label} hint={hint} error={errorMessage}>
      <ListInput copy={copy} setCopy={setCopy} placeholder={props.placeholder} splitsAtCommas={splitsAtCommas} />
    </Field>
  );
}

function appendItems(items: string[], inputText: string, splitsAtCommas: boolean | undefined): string[] {
  const added = inputText.split(splitsAtCommas ? /[,\n]/ : "\n").map((item) => item.trim());
  return [...new Set([...items, ...added.filter(Boolean)])];
}

function ListInput({ copy, setCopy, placeholder, splitsAtCommas }: ListInputProps): ReactElement {
  const { items, inputText } = copy;
  const commitInput = (text: string): void =>
    setCopy({ items: appendItems(items, text, splitsAtCommas), inputText: "" });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter" || (splitsAtCommas && event.key === ",")) {
      event.preventDefault();
      commitInput(inputText);
    }
    if (event.key === "Backspace" && !inputText && !event.repeat) setCopy({ items: items.slice(0, -1), inputText });
  }

  return (
    <div className="control flex min-h-8 flex-wrap items-center gap-1 px-1! py-0.75">
      {items.map((item) => (
        <Chip
          key={item}
          text={item}
          onRemove={() => setCopy({ items: items.filter((other) => other !== item), inputText })}
        />
      ))}
      <input
        {...useFieldControl()}
        disabled={use(ReadOnly)}
        autoComplete="off"
        className="h-6 min-w-24 flex-1 px-1.5 outline-none placeholder:text-faint disabled:invisible"
        placeholder={items.length > 0 ? "Add another" : (placeholder ?? "Type, then press Enter")}
        value={inputText}
        onChange={(event) => setCopy({ items, inputText: event.target.value })}
        onKeyDown={onKeyDown}
        onPaste={(event) => {
          const text = event.clipboardData.getData("text").replaceAll("\r", "");
          if (!text.includes("\n")) return;
          event.preventDefault();
          commitInput(inputText + text);
        }}
      />
    </div>
  );
}
