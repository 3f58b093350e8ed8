import { acceptBrowserSocket } from "../../carriers/web/socket.ts";
import type { ChannelName } from "../../record.ts";
import { CHANNEL_FORMATS, isValidToken } from "../call-config.ts";
import { type Channel, type ChannelDefinition, type ChannelOptions, showTransferNumber } from "./channel.ts";
import { TelephonyController } from "./telephony-controller.ts";
import { TextChannel } from "./text-channel.ts";

export const CHANNELS: Record<ChannelName, ChannelDefinition> = {
  text: {
    isConnectionOriented: false,
    timeLimitOutcome: "abandoned",
    createChannel: (options) => new TextChannel(options),
  },
  web: {
    audio: { format: CHANNEL_FORMATS.web, isOptional: true },
    isConnectionOriented: true,
    timeLimitOutcome: "time-limit",
    createChannel: createWebChannel,
  },
  phone: {
    audio: { format: CHANNEL_FORMATS.phone, isOptional: false },
    isConnectionOriented: true,
    timeLimitOutcome: "time-limit",
    createChannel: (options) => new TelephonyController(options),
  },
};

/** Creates the channel for a browser call. */
function createWebChannel({ context: { config }, session, transportManager }: ChannelOptions): Channel {
  return {
    acceptSocket(socket, request) {
      if (!isValidToken(config, new URL(request.url).searchParams.get("token"))) return false;
      const call = { callId: config.id, audio: Boolean(session.audio), isAnonymous: Boolean(config.leaseId) };
      acceptBrowserSocket(socket, call, (transport) => transportManager.attach(transport));
      return true;
    },
    startTransfer: (transfer) => showTransferNumber(session, transfer),
  };
}
