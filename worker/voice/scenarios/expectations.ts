import type { JsonObject } from "../../graph/json.ts";
import { isSameValue } from "../../graph/value.ts";
import { getOwnProperty } from "../engine/state.ts";
import type { TurnResult } from "./result.ts";
import type { Expectation, Scenario } from "./scenario.ts";

/** Returns `scenario` with expectations that match `turns`. Preserves `says` and `neverSays`. */
export function snapshotExpectations(scenario: Scenario, turns: TurnResult[]): Scenario {
  const getPhraseExpectations = ({ says, neverSays }: Expectation = {}): Expectation => ({
    ...(says && { says }),
    ...(neverSays && { neverSays }),
  });
  const buildExpectation = (index: number, previous: Expectation | undefined): Expectation => {
    const { path, lines, variables } = turns[index] as TurnResult;
    const changed = diffVariables(turns[index - 1]?.variables ?? {}, variables);
    const fixedTexts = lines.filter(({ generated }) => !generated).map(({ text }) => text);
    return {
      path,
      ...(Object.keys(changed).length > 0 && { variables: changed }),
      said: fixedTexts,
      ...getPhraseExpectations(previous),
    };
  };
  const { variables, outcome } = turns.at(-1) as TurnResult;
  return {
    ...scenario,
    opening: { ...scenario.opening, expect: buildExpectation(0, scenario.opening?.expect) },
    turns: scenario.turns
      .slice(0, turns.length - 1)
      .map((turn, index) => ({ ...turn, expect: buildExpectation(index + 1, turn.expect) })),
    expect: { variables, outcome, ...getPhraseExpectations(scenario.expect) },
  };
}

function diffVariables(before: JsonObject, after: JsonObject): JsonObject {
  const names = Object.keys({ ...before, ...after });
  const changed = names.filter((name) => !isSameValue(getOwnProperty(before, name), getOwnProperty(after, name)));
  return Object.fromEntries(changed.map((name) => [name, getOwnProperty(after, name) ?? null]));
}
