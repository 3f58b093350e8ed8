import { DEFAULT_SETTINGS, type VoiceDocument } from "../../../../worker/voice/document.ts";
import { isTimezone } from "../../../../worker/voice/validator/settings.ts";
import { WEEKDAYS } from "../../../../worker/voice/values/calendar.ts";
import { getLocalTime } from "../../../../worker/voice/values/clock.ts";
import type { Suggestion } from "../fields/suggestions.tsx";

const BUILT_IN_SUGGESTIONS: Suggestion[] = [
  { path: "call.from", type: "phone", description: "The caller's number" },
  { path: "call.to", type: "phone", description: "The number that was dialled" },
  { path: "call.channel", type: "string", description: "How the caller got through" },
  { path: "call.id", type: "string", description: "This call's ID" },
  { path: "error.status", type: "integer", description: "The HTTP status of the last failure" },
  { path: "error.reason", type: "string", description: "Such as timeout, busy or no-answer" },
];

export function getVoiceSuggestions({ variables = [], settings }: VoiceDocument): Suggestion[] {
  const timeZone = settings?.timezone;
  const now = getLocalTime(Date.now(), timeZone && isTimezone(timeZone) ? timeZone : DEFAULT_SETTINGS.timezone);
  const variableSuggestions = variables.map(({ name, type, description, options }) => ({
    path: name,
    type,
    description,
    options: Array.isArray(options) && options.every((option) => typeof option === "string") ? options : undefined,
    sample: type === "date" || type === "time" ? now[type] : undefined,
  }));
  return [
    ...variableSuggestions,
    { path: "now.date", type: "date", description: "Today", sample: now.date },
    { path: "now.time", type: "time", description: "The time of day", sample: now.time },
    { path: "now.weekday", type: "string", description: "The day of the week", options: WEEKDAYS, sample: now.weekday },
    ...BUILT_IN_SUGGESTIONS,
  ];
}
