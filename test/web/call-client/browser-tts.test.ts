import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createBrowserTts } from "../../../web/call-client/browser-tts.ts";

let utterances: any[];

beforeEach(() => {
  utterances = [];
  vi.useFakeTimers();
  vi.stubGlobal("SpeechSynthesisUtterance", class {});
  vi.stubGlobal("speechSynthesis", { speak: (utterance: unknown) => utterances.push(utterance), cancel() {} });
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("runs the afterPlayed callback after START_TIMEOUT_MS when an utterance never starts", () => {
  const tts = createBrowserTts(() => {});
  const onPlayed = vi.fn();
  tts.enqueueText("Hello");
  tts.afterPlayed(onPlayed);
  vi.advanceTimersByTime(1000);
  expect(onPlayed).toHaveBeenCalledOnce();
});

test("plays utterances in order and runs the afterPlayed callback after the last one ends", () => {
  const onSpeaking = vi.fn();
  const tts = createBrowserTts(onSpeaking);
  const onPlayed = vi.fn();
  tts.enqueueText("Thanks for calling the front desk.");
  tts.enqueueText("How old are you?");
  tts.afterPlayed(onPlayed);
  utterances[0].onstart();
  vi.advanceTimersByTime(2000);
  expect(utterances).toHaveLength(1);
  utterances[0].onend();
  expect(onPlayed).not.toHaveBeenCalled();
  utterances[1].onend();
  expect(onPlayed).toHaveBeenCalledOnce();
  expect(onSpeaking).toHaveBeenLastCalledWith(false);
});
