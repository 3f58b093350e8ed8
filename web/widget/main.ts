import { mountWidget } from "./mount-widget.ts";

// `currentScript` is set only during initial execution, and an async script can run before `document.body` exists.
const script = document.currentScript as HTMLScriptElement;

if (!script.dataset.workflow) {
  console.error('Callsheet: the script tag needs data-workflow="ID". Copy the tag from the workflow\'s Share panel.');
} else if (document.body) mountWidget(script);
else addEventListener("DOMContentLoaded", () => mountWidget(script));
