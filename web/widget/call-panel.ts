import { LIMITS } from "../../worker/graph/limits.ts";
import type { CallClient } from "../call-client/call-client.ts";
import { BROWSER_SPEECH_NOTICE, type CallView, DTMF_KEYS, describeStatus } from "../call-client/call-view.ts";
import { createButton, createElement, createIcon } from "./markup.ts";

interface CallPanelActions {
  getCall(): CallClient | undefined;
  restartCall(): void;
  close(): void;
}

export interface CallPanel {
  root: HTMLElement;
  render(view: CallView): void;
}

/** Sets `target`'s text only if it differs, because screen readers announce a live region on every write. */
function setTextIfChanged(target: Node, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

function renderCaptions(log: HTMLElement, { captions }: CallView): void {
  const shouldAutoScroll = log.scrollHeight - log.scrollTop - log.clientHeight < 48;
  if (captions.length === 0) log.replaceChildren();
  captions.forEach(({ role, text }, index) => {
    const speaker = createElement("span", { class: "unseen" }, role === "agent" ? "Agent: " : "You: ");
    const line =
      log.children[index] ?? log.appendChild(createElement("p", { class: role }, speaker, createElement("span", {})));
    setTextIfChanged(line.lastChild as Node, text);
    line.toggleAttribute("hidden", !text);
  });
  if (shouldAutoScroll) log.scrollTop = log.scrollHeight;
}

export function createCallPanel(title: string, { getCall, restartCall, close }: CallPanelActions): CallPanel {
  let previousView: CallView | undefined;

  const status = createElement("p", { class: "status" });
  const log = createElement("div", { class: "log", role: "log", "aria-label": "Captions", tabindex: "0" });
  const note = createElement("p", { class: "note", role: "status" });
  const error = createElement("p", { class: "note error", role: "alert" });
  const transferLink = createElement("a", {});
  const transfer = createElement("p", { class: "note" }, "Please call ", transferLink);
  const keyButtons = DTMF_KEYS.map((key) => createButton({}, () => getCall()?.sendDigits(key), key));
  const keypad = createElement(
    "div",
    { class: "keypad", role: "group", "aria-label": "Keys", hidden: "" },
    ...keyButtons,
  );
  const textInput = createElement("input", {
    "aria-label": "Message",
    placeholder: "Type a message",
    maxlength: String(LIMITS.turnCharacters),
    autocomplete: "off",
  });
  const form = createElement(
    "form",
    {},
    textInput,
    createElement("button", { "aria-label": "Send" }, createIcon("send")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    getCall()?.sendText(textInput.value);
    textInput.value = "";
  };

  function setKeypadOpen(isOpen: boolean): void {
    keypad.hidden = !isOpen;
    keypadToggle.ariaExpanded = String(isOpen);
    log.scrollTop = log.scrollHeight;
  }

  const muteButton = createButton({}, () => getCall()?.mute(!previousView?.muted), createIcon("microphone"), "Mute");
  const keypadToggle = createButton(
    { "aria-expanded": "false" },
    () => setKeypadOpen(!!keypad.hidden),
    createIcon("keypad"),
    "Keypad",
  );
  const hangUpButton = createButton({ class: "hang-up" }, () => getCall()?.hangUp(), createIcon("phone"), "Hang up");
  const activeControls = createElement(
    "div",
    { class: "controls" },
    keypad,
    form,
    createElement("div", { class: "row" }, muteButton, keypadToggle, hangUpButton),
  );
  const restartButton = createButton({ class: "primary" }, restartCall, createIcon("phone"), "Call again");
  const endedControls = createElement("div", { class: "controls" }, restartButton);
  const header = createElement(
    "div",
    { class: "header" },
    createElement("span", { class: "orb" }, createIcon("phone")),
    createElement("div", { class: "heading" }, createElement("strong", {}, title), status),
    createButton({ class: "close", "aria-label": "End the call and close" }, close, createIcon("close")),
  );
  const root = createElement(
    "section",
    { role: "dialog", "aria-label": title },
    header,
    log,
    note,
    error,
    transfer,
    activeControls,
    endedControls,
  );

  function renderView(view: CallView): void {
    const hasEnded = view.status === "ended";
    const hasFocus = root.matches(":focus-within");
    root.className = `panel ${view.status}${view.agentSpeaking ? " speaking" : ""}`;
    setTextIfChanged(status, describeStatus(view));
    setTextIfChanged(note, hasEnded ? "" : (view.audioInputError ?? (view.browserSpeech ? BROWSER_SPEECH_NOTICE : "")));
    setTextIfChanged(error, view.error ?? "");
    setTextIfChanged(transferLink, view.transfer ?? "");
    transferLink.href = `tel:${view.transfer?.replace(/[^+\d]/g, "")}`;
    transfer.hidden = !view.transfer;
    muteButton.ariaPressed = String(view.muted);
    muteButton.disabled = !view.hasAudioInput;
    activeControls.hidden = hasEnded;
    endedControls.hidden = !hasEnded;
    renderCaptions(log, view);
    if (view.status !== previousView?.status) {
      if (hasEnded && hasFocus) restartButton.focus();
      // Focuses the log, because focusing the text input would open a mobile keyboard during an audio call.
      if (view.status === "connecting") log.focus();
    }
    if (view.audioInputError && !previousView?.audioInputError && hasFocus) textInput.focus();
    previousView = view;
  }

  return { root, render: renderView };
}
