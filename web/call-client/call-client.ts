import type { BrowserMessage, ServerMessage } from "../../worker/voice/carriers/web/messages.ts";
import type { CallEvent } from "../../worker/voice/record.ts";
import { createBrowserTts } from "./browser-tts.ts";
import { type CallView, type Caption, INITIAL_CALL_VIEW } from "./call-view.ts";
import { openCallerAudio } from "./caller-audio.ts";
import { type Connection, openConnection } from "./connection.ts";
import { createPlayer, SAMPLE_RATE } from "./player.ts";

export interface CallClient {
  sendText(text: string): void;
  sendDigits(digits: string): void;
  mute(muted: boolean): void;
  hangUp(): void;
}

export interface CallHandlers {
  onChange(view: CallView): void;
  /** Receives an authenticated call's events in order. After a reconnect, they are replayed from the first event. */
  onEvent?(event: CallEvent): void;
}

interface CallOptions extends CallHandlers {
  /** Creates the call on the server. */
  create(): Promise<{ socketUrl: string }>;
  workletUrl: string;
}

/** Starts a browser call. Must be called from a user gesture, because autoplay policies otherwise block audio. */
export function startCall({ create, workletUrl, onChange, onEvent }: CallOptions): CallClient {
  let view = INITIAL_CALL_VIEW;
  let connection: Connection | undefined;

  const context = new AudioContext({ sampleRate: SAMPLE_RATE });
  const player = createPlayer(context, setSpeaking);
  const tts = createBrowserTts(setSpeaking);
  const callerAudio = openCallerAudio(context, workletUrl, {
    onFrame: (pcm) => connection?.send(pcm),
    onTranscript: sendText,
    onChange: (hasAudioInput, audioInputError) => updateView({ hasAudioInput, audioInputError }),
  });

  function updateView(patch: Partial<CallView>): void {
    view = { ...view, ...patch };
    onChange(view);
    if ("muted" in patch || "agentSpeaking" in patch) callerAudio.setState(view);
  }

  function setSpeaking(agentSpeaking: boolean): void {
    if (agentSpeaking !== view.agentSpeaking) updateView({ agentSpeaking });
  }

  function clearPlayback(): void {
    player.clear();
    tts.clear();
  }

  function endCall(patch: Partial<CallView> = {}): void {
    if (view.status === "ended") return;
    removeEventListener("pagehide", hangUp);
    callerAudio.close();
    player.clear();
    void context.close();
    updateView({ status: "ended", ...patch });
  }

  function showCaption(caption: Caption): void {
    const existingCaption = view.captions.find(({ id }) => id === caption.id);
    if (caption.unvoiced && !existingCaption) tts.enqueueText(caption.text);
    const captions = existingCaption
      ? view.captions.with(view.captions.indexOf(existingCaption), caption)
      : [...view.captions, caption];
    updateView({ captions });
  }

  function handleMessage(message: ServerMessage): void {
    switch (message.type) {
      case "ready":
        player.clear();
        updateView({ status: "live", callId: message.callId, browserSpeech: !message.audio });
        if (!message.audio) callerAudio.enableBrowserStt();
        break;
      case "mark":
        player.afterPlayed(() => tts.afterPlayed(() => connection?.send(message)));
        break;
      case "clear":
        clearPlayback();
        break;
      case "caption":
        showCaption(message);
        break;
      case "transfer":
        updateView({ transfer: message.to });
        break;
      case "event":
        onEvent?.(message.event);
        break;
      case "error":
        updateView({ error: message.message });
        break;
      case "ended":
        endCall();
        break;
    }
  }

  async function connectCall(): Promise<void> {
    await callerAudio.ready;
    if (view.status === "ended") return;
    const { socketUrl } = await create();
    connection = openConnection(socketUrl, {
      onMessage: handleMessage,
      onAudio: player.play,
      onDropped: () => view.status === "live" && updateView({ status: "reconnecting" }),
      onLost: () => endCall({ error: "The connection was lost. Check your network and call again." }),
    });
    if (view.status !== "connecting") connection.hangUp();
  }

  const connectionSettled = connectCall().catch((error: Error) => endCall({ error: error.message }));

  /** Sends user input and clears browser TTS, because the server interrupts only its own audio. */
  function sendUserInput(message: BrowserMessage): void {
    if (view.browserSpeech) tts.clear();
    void connectionSettled.then(() => connection?.send(message));
  }

  function sendText(text: string): void {
    if (text.trim()) sendUserInput({ type: "text", text });
  }

  function hangUp(): void {
    connection?.hangUp();
    clearPlayback();
    endCall();
  }

  addEventListener("pagehide", hangUp);
  onChange(view);
  return {
    sendText,
    hangUp,
    sendDigits: (digits) => sendUserInput({ type: "digits", digits }),
    mute: (muted) => updateView({ muted }),
  };
}
