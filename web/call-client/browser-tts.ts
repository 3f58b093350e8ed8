/**
 * Timeout for an utterance's `start` event. A browser with no installed voices accepts an utterance and never fires
 * `start`.
 */
const START_TIMEOUT_MS = 1000;
/** Upper bound for the playback timeout, because some voices never fire `end`. */
const MAX_MS_PER_CHARACTER = 150;

export interface BrowserTts {
  enqueueText(text: string): void;
  /** Runs `callback` after all currently queued text has played. `clear` discards pending callbacks. */
  afterPlayed(callback: () => void): void;
  clear(): void;
}

/** Synthesizes lines that have no server audio with the browser's `speechSynthesis`. */
export function createBrowserTts(onSpeaking: (isSpeaking: boolean) => void): BrowserTts {
  let queue: (string | (() => void))[] = [];
  let utterance: SpeechSynthesisUtterance | undefined;
  let timeout: ReturnType<typeof setTimeout> | undefined;

  function cancelUtterance(): void {
    clearTimeout(timeout);
    if (!utterance) return;
    utterance.onstart = utterance.onend = utterance.onerror = null;
    utterance = undefined;
    speechSynthesis.cancel();
  }

  function processNextItem(): void {
    cancelUtterance();
    const item = queue.shift();
    if (typeof item === "string") startUtterance(item);
    else if (item) {
      item();
      processNextItem();
    } else onSpeaking(false);
  }

  function startUtterance(text: string): void {
    utterance = new SpeechSynthesisUtterance(text);
    utterance.onend = utterance.onerror = processNextItem;
    utterance.onstart = () => {
      onSpeaking(true);
      clearTimeout(timeout);
      timeout = setTimeout(processNextItem, START_TIMEOUT_MS + text.length * MAX_MS_PER_CHARACTER);
    };
    timeout = setTimeout(processNextItem, START_TIMEOUT_MS);
    speechSynthesis.speak(utterance);
  }

  return {
    enqueueText(text) {
      if (!text.trim() || !("speechSynthesis" in globalThis)) return;
      if (utterance) queue.push(text);
      else startUtterance(text);
    },
    afterPlayed(callback) {
      if (utterance) queue.push(callback);
      else callback();
    },
    clear() {
      queue = [];
      processNextItem();
    },
  };
}
