import type { ReactElement } from "react";
import type { ScenarioTurn } from "../../../../worker/voice/scenarios/scenario.ts";
import { Input } from "../../ui/input.tsx";
import { Select } from "../../ui/select.tsx";

const KINDS = [
  { value: "text", label: "Says" },
  { value: "early", label: "Says early", description: "Before the question has been heard" },
  { value: "digits", label: "Presses" },
  { value: "silence", label: "Is silent" },
  { value: "repeat", label: "Reconnects", description: "The question is asked again" },
  { value: "failed", label: "Meets a fault", description: "The call ends with the error message" },
] as const;

type Kind = (typeof KINDS)[number]["value"];

interface TurnInputProps {
  name: string;
  turn: ScenarioTurn;
  onChange(turn: ScenarioTurn): void;
}

export function TurnInput({ name, turn, onChange }: TurnInputProps): ReactElement {
  const { text, digits, event, early, ...rest } = turn;
  const kind: Kind = event ?? (digits !== undefined ? "digits" : early ? "early" : "text");
  function changeKind(next: Kind): void {
    if (next === "digits") onChange({ ...rest, digits: digits ?? "1" });
    else if (next === "text" || next === "early")
      onChange({ ...rest, text: text ?? "", early: next === "early" || undefined });
    else onChange({ ...rest, event: next });
  }
  return (
    <>
      <Select
        aria-label={`Kind of ${name}`}
        className="w-32! shrink-0"
        value={kind}
        options={KINDS}
        onChange={changeKind}
      />
      {event ? (
        <span className="flex-1" />
      ) : (
        <Input
          aria-label={`Caller in ${name}`}
          autoFocus={text === ""}
          placeholder={digits === undefined ? "What the caller says" : "Keys"}
          value={text ?? digits}
          onChange={({ target: { value } }) =>
            onChange(
              digits === undefined ? { ...turn, text: value } : { ...turn, digits: value.replace(/[^0-9*#]/g, "") },
            )
          }
        />
      )}
    </>
  );
}
