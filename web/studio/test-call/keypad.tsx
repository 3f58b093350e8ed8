import { type ReactElement, useState } from "react";
import { DTMF_KEYS } from "../../call-client/call-view.ts";
import { Button } from "../ui/button.tsx";

interface KeypadProps {
  /**
   * True for an audio call, which sends each digit when pressed. A text call buffers the digits and sends them
   * together.
   */
  sendsImmediately: boolean;
  onDigits(digits: string): void;
}

export function Keypad({ sendsImmediately, onDigits }: KeypadProps): ReactElement {
  const [entry, setEntry] = useState("");

  function submitDigits(digits: string): void {
    onDigits(digits);
    setEntry("");
  }

  function handleKeyPress(key: string): void {
    if (sendsImmediately) onDigits(key);
    else if (key === "#") submitDigits(entry || key);
    else setEntry(entry + key);
  }

  return (
    <fieldset aria-label="Keys" className="grid min-w-0 grid-cols-3 gap-1.5">
      {!sendsImmediately && (
        <>
          <output className="col-span-2 self-center truncate px-1 font-mono">
            {entry || <span className="font-sans text-muted">Press keys, then #</span>}
          </output>
          <Button disabled={!entry} onClick={() => submitDigits(entry)}>
            Send keys
          </Button>
        </>
      )}
      {DTMF_KEYS.map((key) => (
        <Button key={key} onClick={() => handleKeyPress(key)}>
          {key}
        </Button>
      ))}
    </fieldset>
  );
}
