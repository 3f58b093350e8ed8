interface Recognition {
  onresult: ((event: { results: SpeechRecognitionResultList }) => void) | null;
  onerror: ((event: { error: string }) => void) | null;
  onend: (() => void) | null;
  start(): void;
  abort(): void;
}

type RecognitionGlobals = { [Name in "SpeechRecognition" | "webkitSpeechRecognition"]?: new () => Recognition };

export interface BrowserStt {
  setEnabled(isEnabled: boolean): void;
}

/**
 * Transcribes one utterance at a time with the Web Speech API. Returns `undefined` if the browser does not support it.
 */
export function createBrowserStt(onTranscript: (text: string) => void, onError: () => void): BrowserStt | undefined {
  const Recognizer =
    (globalThis as RecognitionGlobals).SpeechRecognition ?? (globalThis as RecognitionGlobals).webkitSpeechRecognition;
  if (!Recognizer) return undefined;
  let recognition: Recognition | undefined;

  function stopRecognition(): void {
    if (!recognition) return;
    recognition.onresult = recognition.onerror = recognition.onend = null;
    recognition.abort();
    recognition = undefined;
  }

  const startRecognition = (): void => {
    recognition = new Recognizer();
    recognition.onresult = ({ results }) => onTranscript(results[0]?.[0]?.transcript ?? "");
    recognition.onerror = ({ error }) => {
      if (error === "no-speech") return;
      stopRecognition();
      onError();
    };
    recognition.onend = startRecognition;
    recognition.start();
  };

  return {
    setEnabled(isEnabled) {
      if (!isEnabled) stopRecognition();
      else if (!recognition) startRecognition();
    },
  };
}
