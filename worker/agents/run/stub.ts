import type { ObjectStub } from "../../durable/stub.ts";
import type { Env } from "../../env.ts";
import type { Run } from "./run-object.ts";
import type { RunHeader } from "./state.ts";

export type RunRequest = Omit<RunHeader, "startedAt" | "chatId">;

/** A serialized run, which a route returns without reparsing. */
export type RunJson = string;

/** The RPC stub of a `Run`. A method that reads or changes a run returns undefined if the run does not exist. */
export type RunStub = ObjectStub<Run>;

export function getRunStub(env: Env, id: string): RunStub {
  return env.RUN.getByName(id);
}
