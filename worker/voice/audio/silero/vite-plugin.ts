import { Buffer } from "node:buffer";
import type { Plugin } from "vite";
import { readPackedWeights } from "./silero-weights.ts";

const WEIGHTS_MODULE = /\/silero\/silero-weights\.ts$/;
const LICENSE_COMMENT =
  "/*! Silero VAD weights. Copyright (c) 2020-present Silero Team. MIT License: see THIRD-PARTY-NOTICES.txt. */";

/** Replaces `silero-weights.ts`, which reads a file, with its result as base64. workerd loads only `.js` modules. */
export const sileroWeightsPlugin: Plugin = {
  name: "silero-weights",
  load: {
    filter: { id: WEIGHTS_MODULE },
    handler(): string {
      const base64 = Buffer.from(readPackedWeights()).toString("base64");
      return `export const readPackedWeights = () => Uint8Array.fromBase64("${base64}").buffer;`;
    },
  },
  // Runs after minification, which would strip the added comment.
  generateBundle(_options, bundle): void {
    for (const chunk of Object.values(bundle)) {
      if (chunk.type === "chunk" && chunk.moduleIds.some((id) => WEIGHTS_MODULE.test(id))) {
        chunk.code = `${LICENSE_COMMENT}\n${chunk.code}`;
      }
    }
  },
};
