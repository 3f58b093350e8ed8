export const EVENT_TYPES = ["call.started", "call.ended", "run.blocked", "run.ended"] as const;

export type EventType = (typeof EVENT_TYPES)[number];
