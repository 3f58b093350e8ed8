import { getMinPosition } from "../../../worker/store/schema/calls.ts";
import { buildCallEntry } from "../../../worker/voice/analytics/call-entry.ts";
import { Counters } from "../../../worker/voice/analytics/counters.ts";
import type { CallEventData } from "../../../worker/voice/record.ts";
import { createCallerEvent, createCallRecord, createDecisionEvent, createTimingEvent } from "../../support/samples.ts";

export const CALLS_PER_DAY = 500;
const BATCH_SIZE = 1_000;
const COMMON_WORDS = "yes please I would like to book an appointment for the morning thanks what is your price".split(
  " ",
);
const OUTCOMES = ["completed", "completed", "booked", "hang-up", "transferred"];

let randomState = 1;
function generateRandomInt(upperBound: number) {
  randomState = (randomState * 48_271) % 2_147_483_647;
  return randomState % upperBound;
}

function generateTurnEvents(index: number): CallEventData[] {
  const words = Array.from({ length: 10 }, () =>
    generateRandomInt(3) ? COMMON_WORDS[generateRandomInt(COMMON_WORDS.length)] : `w${generateRandomInt(20_000)}x`,
  );
  const entered = {
    type: "entered",
    via: "edge",
    nodeId: `n${index}_${generateRandomInt(4)}`,
    edgeId: `e${index}_${generateRandomInt(8)}`,
  } as const;
  return [
    createCallerEvent(words.join(" ")),
    createDecisionEvent(generateRandomInt(4) ? "rules" : "model"),
    entered,
    createTimingEvent(200 + generateRandomInt(400) * (1 + generateRandomInt(4))),
  ];
}

/**
 * Generates a call whose start time decreases from `now` with `index`, so that the call rate is independent of the
 * table size.
 */
function generateCall(index: number, now: number) {
  const fields = {
    workflowId: `workflow-${generateRandomInt(10)}`,
    version: 1 + generateRandomInt(2),
    channel: generateRandomInt(4) ? ("phone" as const) : ("web" as const),
    outcome: index === 9_000 ? "rare" : OUTCOMES[generateRandomInt(OUTCOMES.length)]!,
    from: `+1415${5_000_000 + index}`,
    to: "+18005550100",
    startedAt: new Date(now - index * (86_400_000 / CALLS_PER_DAY)).toISOString(),
  };
  return createCallRecord(
    fields,
    Array.from({ length: 6 }, (_, turnIndex) => generateTurnEvents(turnIndex)),
  );
}

/**
 * Returns a function that grows the table to `size` rows. It writes the same rows as archiving, in batches of
 * `BATCH_SIZE`.
 */
export function createSeeder(db: D1Database) {
  const now = Date.now();
  const days = new Map<string, { key: unknown[]; totals: Counters; paths: Counters }>();
  let storedCount = 0;

  function prepareInsert(table: string, rows: unknown[][]) {
    const columns = rows[0]!.map((_, index) => `value ->> ${index}`);
    return db.prepare(`insert or replace into ${table} select ${columns} from json_each(?)`).bind(JSON.stringify(rows));
  }

  return async (size: number) => {
    for (; storedCount < size; storedCount += BATCH_SIZE) {
      const entries = Array.from({ length: BATCH_SIZE }, (_, index) =>
        buildCallEntry(generateCall(storedCount + BATCH_SIZE - 1 - index, now)),
      );
      const updatedDays = entries.map(({ rollup }) => {
        const key = [rollup.workflowId, rollup.day, rollup.version];
        const day = days.get(String(key)) ?? { key, totals: new Counters(), paths: new Counters() };
        days.set(String(key), day);
        day.totals.addAll(rollup.totals);
        day.paths.addAll(rollup.paths);
        return day;
      });
      const positions = entries.map(({ row }) => getMinPosition(Date.parse(row.startedAt)));
      await db.batch([
        prepareInsert(
          "calls",
          entries.map(({ row }, index) => [positions[index], ...Object.values(row)]),
        ),
        prepareInsert(
          "call_index (rowid, terms)",
          entries.map(({ terms }, index) => [positions[index], terms]),
        ),
        prepareInsert(
          "call_rollups",
          [...new Set(updatedDays)].map(({ key, totals, paths }) => [...key, totals.toRecord(), paths.toRecord()]),
        ),
      ]);
    }
  };
}
