import { DAY_MS } from "../../primitives/days.ts";
import type { Check } from "./report.ts";

const WARNING_DAYS = 90;
const RETIRED = "gone";

/** OpenAI's announced shutdown dates. Dates from its `/models` endpoint take precedence. */
const ANNOUNCED_SHUTDOWNS: [date: string, models: string, successor: string][] = [
  [RETIRED, "gpt-4o-realtime-preview", "gpt-realtime-2.1"],
  [RETIRED, "gpt-5 gpt-5-mini gpt-5-nano gpt-4.1-nano o4-mini", "gpt-6-luna"],
  ["2027-01-06", "tts-1 tts-1-hd gpt-4o-mini-tts", "gpt-realtime-2.1-mini"],
  ["2027-01-14", "gpt-4o gpt-4o-mini gpt-4.1 gpt-4.1-mini", "gpt-6-luna"],
  ["2027-01-20", "gpt-realtime gpt-realtime-mini gpt-audio-mini", "gpt-realtime-2.1"],
  ["2027-02-26", "whisper-1 gpt-4o-transcribe gpt-4o-mini-transcribe gpt-4o-transcribe-diarize", "gpt-transcribe"],
  ["2027-04-01", "gpt-5.4-nano gpt-5.1", "gpt-6-luna"],
  ["2027-06-01", "gpt-realtime-2", "gpt-realtime-2.1"],
  ["2027-06-01", "gpt-live-1", "gpt-live-1.1"],
];

/** `workflowsByModel` is keyed by `provider/name`. `shutdownDates` contains OpenAI's `/models` dates, keyed by name. */
export function checkDeprecations(
  workflowsByModel: Map<string, string[]>,
  shutdownDates: Map<string, string | null | undefined>,
  now: number,
): Check[] {
  return [...workflowsByModel].flatMap(([model, workflowNames]): Check[] => {
    const name = model.match(/^(?:openrouter\/)?openai\/(.+)$/)?.[1];
    if (!name) return [];
    const family = name.replace(/-\d{4}-\d\d-\d\d$/, "");
    const [announcedDate, , successor] =
      ANNOUNCED_SHUTDOWNS.find(([, models]) => models.split(" ").includes(family)) ?? [];
    const date = shutdownDates.get(name)?.slice(0, 10) ?? announcedDate;
    const remainingDays = date === RETIRED ? 0 : Math.ceil((Date.parse(date ?? "") - now) / DAY_MS);
    if (!(remainingDays <= WARNING_DAYS)) return [];
    const summary =
      remainingDays > 0
        ? `It stops on ${date}, in ${remainingDays === 1 ? "a day" : `${remainingDays} days`}.`
        : "It has been shut down.";
    const detail = [summary, successor && `Use ${successor}.`, `Referenced by: ${workflowNames.join(", ")}.`]
      .filter(Boolean)
      .join(" ");
    return [{ group: "shutdowns", name: model, status: remainingDays > 0 ? "warning" : "failed", detail }];
  });
}
