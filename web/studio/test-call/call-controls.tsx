import { ArrowUp, Grip, Keyboard, Mic, MicOff, PhoneOff } from "lucide-react";
import { type FormEvent, type ReactElement, useRef, useState } from "react";
import { LIMITS } from "../../../worker/graph/limits.ts";
import type { CallClient } from "../../call-client/call-client.ts";
import { describeStatus } from "../../call-client/call-view.ts";
import { Button } from "../ui/button.tsx";
import { joinClasses } from "../ui/classes.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Input } from "../ui/input.tsx";
import { Keypad } from "./keypad.tsx";
import type { CallMode, TestCall } from "./use-test-call.ts";

interface CallControlsProps {
  test: TestCall;
  onStart(mode: CallMode): CallClient;
}

export function CallControls({ test: { call, mode, view }, onStart }: CallControlsProps): ReactElement {
  const [text, setText] = useState("");
  const [keypadOpen, setKeypadOpen] = useState(false);
  const inputRef = useRef<HTMLInputElement>(null);
  const activeCall = view?.status === "ended" ? undefined : call;

  function handleStart(selectedMode: CallMode): void {
    onStart(selectedMode);
    inputRef.current?.focus();
  }

  function handleSubmit(event: FormEvent): void {
    event.preventDefault();
    if (!text.trim()) return;
    (activeCall ?? onStart("text")).sendText(text);
    setText("");
  }

  return (
    <div className="grid shrink-0 grid-cols-1 gap-2 border-t p-3">
      {activeCall && keypadOpen && <Keypad sendsImmediately={mode === "web"} onDigits={activeCall.sendDigits} />}
      {activeCall && view ? (
        <div className="flex items-center gap-1">
          <span
            className={joinClasses(
              "mx-1 size-2 rounded-full",
              view.status === "live" ? "bg-success" : "bg-warning",
              view.agentSpeaking && "motion-safe:animate-pulse",
            )}
          />
          <p className="flex-1 text-muted">{describeStatus(view)}</p>
          {view.hasAudioInput && (
            <IconButton
              icon={view.muted ? MicOff : Mic}
              label="Mute"
              aria-pressed={view.muted}
              onClick={() => activeCall.mute(!view.muted)}
            />
          )}
          <IconButton icon={Grip} label="Keypad" aria-pressed={keypadOpen} onClick={() => setKeypadOpen(!keypadOpen)} />
          <Button variant="danger" icon={PhoneOff} onClick={activeCall.hangUp}>
            Hang up
          </Button>
        </div>
      ) : (
        <div className="grid grid-cols-2 gap-2">
          <Button variant="primary" icon={Mic} onClick={() => handleStart("web")}>
            Call by voice
          </Button>
          <Button icon={Keyboard} onClick={() => handleStart("text")}>
            Call by typing
          </Button>
        </div>
      )}
      <form className="flex gap-2" onSubmit={handleSubmit}>
        <Input
          ref={inputRef}
          aria-label="Message"
          placeholder={activeCall ? "Type what the caller says" : "Or type to start a call"}
          maxLength={LIMITS.turnCharacters}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <IconButton type="submit" variant="secondary" icon={ArrowUp} label="Send" />
      </form>
    </div>
  );
}
