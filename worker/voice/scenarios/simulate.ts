import type { JsonObject } from "../../graph/json.ts";
import { LIMITS } from "../../graph/limits.ts";
import type { HistoryEntry } from "../history.ts";
import type { LiveModelDriver, ScenarioModels } from "./live-model-driver.ts";
import { InconclusiveError } from "./result.ts";

export interface SimulatedUser {
  persona: string;
  goal: string;
  maxTurns: number;
  /** Once this signal is aborted, no new turn starts. */
  deadline: AbortSignal;
}

export interface SimulationEnd {
  stopped: "ended" | "hung-up" | "turn-limit" | "time-limit" | "unsettled";
  message?: string;
}

const HANG_UP = "[hangs up]";

function buildUserInstructions({ persona, goal }: SimulatedUser): string {
  return [
    "You are the caller on a phone call, and the other side is a business's voice agent.",
    `Who you are: ${persona}`,
    `What you want: ${goal}`,
    "Write only your next words, as you would say them: short, with no stage directions. Make up any detail you are asked for.",
    `When you have what you want, or have given up, write ${HANG_UP} and nothing else.`,
  ].join("\n");
}

/** Swaps the roles, since the simulated user's LLM is the assistant of its own conversation. Omits tool entries. */
function invertRoles(history: HistoryEntry[]): HistoryEntry[] {
  return history.flatMap((entry) =>
    entry.role === "tool" || !entry.text
      ? []
      : [{ role: entry.role === "agent" ? "caller" : "agent", text: entry.text }],
  );
}

/** Simulates the user with an LLM until either side ends the call or `maxTurns` is reached. */
export async function simulateCall(
  call: LiveModelDriver,
  inputs: JsonObject,
  caller: SimulatedUser,
  models: ScenarioModels,
): Promise<SimulationEnd> {
  const { runner } = call;
  const line = { instructions: buildUserInstructions(caller), tools: [] };
  try {
    await call.start(inputs);
    for (let turn = 0; turn < caller.maxTurns && runner.isAwaitingInput; turn++) {
      if (caller.deadline.aborted) return { stopped: "time-limit" };
      const { text: generatedText = "" } = await models.generateReply(line, invertRoles(runner.history));
      const text = generatedText.replace(HANG_UP, "").trim().slice(0, LIMITS.turnCharacters);
      if (text) await call.runTurn({ text });
      if (runner.isAwaitingInput && (!text || generatedText.includes(HANG_UP))) return { stopped: "hung-up" };
    }
    return { stopped: runner.isAwaitingInput ? "turn-limit" : "ended" };
  } catch (error) {
    if (error instanceof InconclusiveError) return { stopped: "unsettled", message: error.message };
    throw error;
  }
}
