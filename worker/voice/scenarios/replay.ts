import type { VoiceDocument } from "../document.ts";
import type { Flow } from "../engine/flow.ts";
import type { CallRecord } from "../record.ts";
import { createScenarioFromCall } from "./from-call.ts";
import type { ReplayResult } from "./result.ts";
import { runScenario } from "./run.ts";

/** Replays a call recorded on `document` against `flow`, and reports the first difference. */
export async function replayCall(flow: Flow, record: CallRecord, document: VoiceDocument): Promise<ReplayResult> {
  const call = { callId: record.id, startedAt: record.startedAt, version: record.version };
  const conversion = await createScenarioFromCall(record, document);
  if ("refusal" in conversion) return { ...call, verdict: "skipped", reason: conversion.refusal };
  const { differences } = await runScenario(flow, conversion.scenario, { now: 0 });
  const difference = differences.find(({ kind }) => kind !== "line") ?? differences[0];
  if (!difference) return { ...call, verdict: "same" };
  const { kind } = difference;
  const { text, digits } = conversion.scenario.turns[difference.turn - 1] ?? {};
  const verdict = kind === "line" ? "reworded" : kind === "unsettled" ? kind : "different";
  return { ...call, verdict, difference, words: text ?? digits };
}
