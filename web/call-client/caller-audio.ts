import { type BrowserStt, createBrowserStt } from "./browser-stt.ts";
import { getMicrophoneError, type Microphone, openMicrophone } from "./microphone.ts";

/** Maximum wait for the microphone permission prompt. Permission granted after the timeout still takes effect. */
const PERMISSION_TIMEOUT_MS = 10_000;

const STT_UNAVAILABLE_MESSAGE = "This browser's speech recognition is not available. You can type below.";

interface CallerAudioHandlers {
  onFrame(pcm: ArrayBuffer): void;
  onTranscript(text: string): void;
  /** Reports whether audio input is available, with `errorMessage` if it is not. */
  onChange(hasAudioInput: boolean, errorMessage?: string): void;
}

export interface CallerAudio {
  /** Resolves when the microphone opens or fails to open, or after `PERMISSION_TIMEOUT_MS`. */
  ready: Promise<void>;
  /** Switches to browser STT. Used when the server does not accept audio. */
  enableBrowserStt(): void;
  setState(state: { muted: boolean; agentSpeaking: boolean }): void;
  close(): void;
}

/** Opens the audio input, which emits PCM frames for the server or transcripts from browser STT. */
export function openCallerAudio(context: AudioContext, workletUrl: string, handlers: CallerAudioHandlers): CallerAudio {
  let microphone: Microphone | undefined;
  let stt: BrowserStt | undefined;
  let usesBrowserStt = false;
  let isClosed = false;
  let state = { muted: false, agentSpeaking: false };

  function handleSttFailure(): void {
    stt = undefined;
    handlers.onChange(false, STT_UNAVAILABLE_MESSAGE);
  }

  function applyState(): void {
    if (microphone && (isClosed || usesBrowserStt)) {
      microphone.close();
      microphone = undefined;
      if (isClosed) return;
      stt = createBrowserStt(handlers.onTranscript, handleSttFailure);
      if (!stt) handleSttFailure();
    }
    microphone?.mute(state.muted);
    // Browser STT has no echo cancellation, so it would transcribe agent audio as user input.
    stt?.setEnabled(!isClosed && !state.muted && !state.agentSpeaking);
  }

  const microphoneSettled = openMicrophone(context, workletUrl, (pcm) => microphone && handlers.onFrame(pcm)).then(
    (openedMicrophone) => {
      microphone = openedMicrophone;
      if (!isClosed) handlers.onChange(true);
      applyState();
    },
    (error) => {
      if (!isClosed) handlers.onChange(false, getMicrophoneError(error));
    },
  );

  return {
    ready: Promise.race([
      microphoneSettled,
      new Promise<void>((resolve) => setTimeout(resolve, PERMISSION_TIMEOUT_MS)),
    ]),
    enableBrowserStt() {
      usesBrowserStt = true;
      applyState();
    },
    setState(nextState) {
      state = nextState;
      applyState();
    },
    close() {
      isClosed = true;
      applyState();
    },
  };
}
