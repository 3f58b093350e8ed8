export interface Microphone {
  /** Sets the mute state. A muted microphone emits silent frames, so that the server can detect the end of the turn. */
  mute(muted: boolean): void;
  close(): void;
}

const ERROR_MESSAGES: Record<string, string> = {
  NotAllowedError: "The microphone is blocked. Allow it in the address bar and call again, or type below.",
  NotFoundError: "No microphone was found. You can type below.",
};

export function getMicrophoneError(error: unknown): string {
  if (!isSecureContext) return "A microphone needs a page served over HTTPS. You can type below.";
  return ERROR_MESSAGES[(error as Error).name] ?? "The microphone could not be started. You can type below.";
}

export async function openMicrophone(
  context: AudioContext,
  workletUrl: string,
  onFrame: (pcm: ArrayBuffer) => void,
): Promise<Microphone> {
  await context.audioWorklet.addModule(workletUrl);
  const stream = await navigator.mediaDevices.getUserMedia({
    audio: { channelCount: 1, echoCancellation: true, noiseSuppression: true, autoGainControl: true },
  });
  const tracks = stream.getTracks();
  const stopTracks = (): void => {
    for (const track of tracks) track.stop();
  };
  try {
    const captureNode = new AudioWorkletNode(context, "capture", {
      numberOfOutputs: 0,
      channelCount: 1,
      channelCountMode: "explicit",
    });
    captureNode.port.onmessage = (message) => onFrame(message.data);
    context.createMediaStreamSource(stream).connect(captureNode);
  } catch (error) {
    stopTracks();
    throw error;
  }
  return {
    close: stopTracks,
    mute(muted) {
      for (const track of tracks) track.enabled = !muted;
    },
  };
}
