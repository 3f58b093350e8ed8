import type { Mock, Scenario, ScenarioConfig, ScenarioStep } from "./scenario.ts";

function mapTools(
  { tools }: ScenarioConfig,
  transform: (mocks: Mock | Mock[]) => Mock | Mock[],
): ScenarioConfig["tools"] {
  return tools && Object.fromEntries(Object.entries(tools).map(([name, mocks]) => [name, transform(mocks)]));
}

function removeRequestHash({ request: _request, ...mock }: Mock): Mock {
  return mock;
}

/** Returns a scenario's config for reuse in another call. Each tool's last recorded response matches any request. */
export function toReusableMocks(scenario: ScenarioConfig = {}): ScenarioConfig {
  const { variables, now, call, transfers } = scenario;
  const tools = mapTools(scenario, (mocks) => {
    const recorded = [mocks].flat().findLast(({ request }) => request !== undefined);
    return recorded ? removeRequestHash(recorded) : mocks;
  });
  return { variables, now, call, tools, transfers };
}

/** Removes the fingerprints of `turn` and of all tool mocks, so the recordings apply after a workflow change. */
export function removeFingerprints(scenario: Scenario, turn: number): Scenario {
  const removeStepFingerprints = <Step extends ScenarioStep>(step: Step): Step => ({
    ...step,
    answers: step.answers?.map(({ question: _question, ...answer }) => answer),
    replies: step.replies?.map(({ offered: _offered, ...reply }) => reply),
  });
  return {
    ...scenario,
    tools: mapTools(scenario, (mocks) =>
      Array.isArray(mocks) ? mocks.map(removeRequestHash) : removeRequestHash(mocks),
    ),
    opening: turn === 0 && scenario.opening ? removeStepFingerprints(scenario.opening) : scenario.opening,
    turns: scenario.turns.map((step, index) => (index === turn - 1 ? removeStepFingerprints(step) : step)),
  };
}
