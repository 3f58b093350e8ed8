import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import type { Script } from "../../../mocks/audio/utterance.ts";
import type { MockIntent } from "../../../mocks/llm/intents.ts";

const PAUSED_TURN_RATIO = 1 / 5;
const PAUSE_MS = { min: 250, max: 450 };

export interface Turn {
  words: string;
  /** `words` split around a pause, if the turn has one. */
  script?: Script;
  intent: MockIntent;
  /** The source and expected destination nodes. They are equal if there is no transition. */
  from: string;
  to: string;
  /** The reply's fixed text. Text in [brackets] is a wildcard. */
  line?: string;
  /** Whether the reply is, or ends with, one generated from the prompt of `to`. */
  isGenerated: boolean;
}

export interface Scenario {
  /** A key of the workload's `documents`. */
  flow: string;
  greeting: string;
  turns: Turn[];
}

export interface Workload {
  name: string;
  /** Builds the workload's workflow documents. `origin` is the origin of the deployment under test. */
  buildDocuments(origin: string): Record<string, VoiceDocument>;
  scenarios: Scenario[];
  /** Calls that populate the edge traversal counts during warm-up. */
  pastCalls: Scenario[];
}

export function getTurnKind(turn: Turn): "move" | "stay" {
  return turn.from === turn.to ? "stay" : "move";
}

export function shuffleItems<Item>(items: Item[], random: () => number): Item[] {
  const keyed = items.map((item) => ({ item, key: random() }));
  return keyed.sort((left, right) => left.key - right.key).map(({ item }) => item);
}

/** Inserts a mid-utterance pause into 20% of turns. Durations are evenly spaced over `PAUSE_MS`, longest first. */
export function insertPauses(scenarios: Scenario[], random: () => number): Scenario[] {
  const turns = scenarios.flatMap((scenario) => scenario.turns);
  const eligibleTurns = turns.filter(({ words }) => words.split(" ").length >= 4);
  const selectedTurns = shuffleItems(eligibleTurns, random).slice(0, Math.ceil(turns.length * PAUSED_TURN_RATIO));
  const step = (PAUSE_MS.max - PAUSE_MS.min) / Math.max(1, selectedTurns.length - 1);
  const insertPause = (turn: Turn): Turn => {
    if (!selectedTurns.includes(turn)) return turn;
    const words = turn.words.split(" ");
    const rest = words.splice(Math.ceil(words.length / 2));
    return { ...turn, script: [words.join(" "), PAUSE_MS.max - step * selectedTurns.indexOf(turn), rest.join(" ")] };
  };
  return scenarios.map((scenario) => ({ ...scenario, turns: scenario.turns.map(insertPause) }));
}
