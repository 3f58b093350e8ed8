import { type CallClient, startCall } from "../call-client/call-client.ts";
import { createCallPanel } from "./call-panel.ts";
import { createCall } from "./create-call.ts";
import { createButton, createElement, createIcon } from "./markup.ts";
import styles from "./widget.css?inline";

export function mountWidget(script: HTMLScriptElement): void {
  const { label = "Talk to us", theme = "auto", position = "right", color } = script.dataset;
  let call: CallClient | undefined;

  function openPanel(): void {
    call?.hangUp();
    launcher.hidden = true;
    panel.root.hidden = false;
    call = startCall({
      create: () => createCall(script),
      workletUrl: new URL("/capture-worklet.js", script.src).href,
      onChange: panel.render,
    });
  }

  function closePanel(): void {
    call?.hangUp();
    panel.root.hidden = true;
    launcher.hidden = false;
    launcher.focus();
  }

  const launcher = createButton({ class: "primary launcher" }, openPanel, createIcon("phone"), label);
  const panel = createCallPanel(label, { getCall: () => call, restartCall: openPanel, close: closePanel });
  panel.root.hidden = true;

  const container = createElement(
    "div",
    { class: "frame", "data-theme": theme, "data-position": position },
    launcher,
    panel.root,
  );
  if (color) container.style.setProperty("--accent", color);
  // Shadow DOM retargets key events, so the host page's shortcut handlers cannot detect that a text input has focus.
  container.onkeydown = (event) => event.stopPropagation();

  // A constructed stylesheet does not require `style-src` permission in the host page's content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  const shadow = document.body.appendChild(document.createElement("callsheet-widget")).attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(container);
}
