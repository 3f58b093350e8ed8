import { buildIndexTerms } from "../../store/calls/search-terms.ts";
import type { CallEntry } from "../../store/calls/writes.ts";
import type { CallRecord } from "../record.ts";
import { computeCallCounters } from "./count-call.ts";

/** Length limits for a D1 row and a spreadsheet cell. The log in R2 is not truncated. */
const MAX_PREVIEW_LENGTH = 160;
const MAX_CELL_LENGTH = 32_000;
const MAX_SEARCH_TEXT_LENGTH = 200_000;

function serializeVariables({ variables }: CallRecord): string {
  let remainingLength = MAX_CELL_LENGTH;
  const includedEntries = Object.entries(variables).filter((entry) => {
    const { length } = JSON.stringify(entry);
    if (length > remainingLength) return false;
    remainingLength -= length;
    return true;
  });
  return JSON.stringify(Object.fromEntries(includedEntries));
}

/** Builds a finished call's summary row, search terms and daily rollup increments. */
export function buildCallEntry(record: CallRecord): CallEntry {
  const { id, workflowId, ran, version, channel, from, to, outcome, startedAt, transcript } = record;
  const { totals, paths } = computeCallCounters(record);
  const source = ran === "version" ? String(version) : ran;
  const replyLatencies = record.timings.map(({ replyMs }) => Math.round(replyMs)).sort((left, right) => left - right);
  const firstUserText = transcript.find(({ role }) => role === "caller")?.text ?? "";
  const values = Object.values(record.variables).filter((value) => typeof value !== "object");
  const searchText = [id, outcome, ...values, ...transcript.map(({ text }) => text)].join(" ");
  const facets = { workflowId, version: source, outcome: outcome ?? "", channel };
  return {
    row: {
      id,
      workflowId,
      ran,
      version,
      channel,
      from,
      to,
      outcome,
      startedAt,
      durationMs: totals.get("durationMs"),
      turns: totals.get("turns"),
      replyMs: replyLatencies[Math.ceil(replyLatencies.length / 2) - 1] ?? null,
      costUsd: Number(totals.get("costUsd").toFixed(6)),
      preview: firstUserText.slice(0, MAX_PREVIEW_LENGTH).toWellFormed(),
      variables: serializeVariables(record),
    },
    terms: buildIndexTerms(facets, searchText.slice(0, MAX_SEARCH_TEXT_LENGTH), [from ?? "", to ?? ""]),
    rollup: {
      workflowId,
      day: startedAt.slice(0, 10),
      version: source,
      totals: totals.toRecord(),
      paths: paths.toRecord(),
    },
  };
}
