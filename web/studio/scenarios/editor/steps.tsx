import { Plus, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { formatTurnName } from "../../../../worker/voice/scenarios/result.ts";
import type { Scenario, ScenarioTurn } from "../../../../worker/voice/scenarios/scenario.ts";
import { Button } from "../../ui/button.tsx";
import { IconButton } from "../../ui/icon-button.tsx";
import type { ResultRow } from "../report-overlay.ts";
import { DecisionForm } from "./decision-form.tsx";
import { Collapsible, StepCard } from "./step-card.tsx";
import { TurnInput } from "./turn-input.tsx";

export function Steps({
  scenario,
  row,
  onChange,
}: {
  scenario: Scenario;
  row?: ResultRow;
  onChange(patch: Partial<Scenario>): void;
}): ReactElement {
  const { opening, turns } = scenario;
  const getStepProps = (turn: number) => ({
    title: formatTurnName(turn),
    turnResult: row?.turns?.[turn],
    differences: row?.differences.filter((difference) => difference.turn === turn),
  });
  // Turns have no ids, so keys include `removalCount`. A removal remounts every card and resets its form state.
  const [removalCount, setRemovalCount] = useState(0);
  function removeTurn(index: number): void {
    setRemovalCount(removalCount + 1);
    onChange({ turns: turns.toSpliced(index, 1) });
  }
  return (
    <>
      <StepCard
        {...getStepProps(0)}
        expectation={opening?.expect}
        onExpect={(expect) => onChange({ opening: { ...opening, expect } })}
      />
      {turns.map((turn, index) => {
        const name = `turn ${index + 1}`;
        const updateTurn = (next: ScenarioTurn): void => onChange({ turns: turns.with(index, next) });
        const decision = turn.answers?.find(({ internal }) => !internal);
        const otherDecisions = turn.answers?.filter((other) => other !== decision) ?? [];
        const heading = (
          <>
            <TurnInput name={name} turn={turn} onChange={updateTurn} />
            <IconButton size="sm" icon={X} label={`Remove ${name}`} onClick={() => removeTurn(index)} />
          </>
        );
        return (
          <StepCard
            key={`${removalCount} ${name}`}
            {...getStepProps(index + 1)}
            heading={heading}
            expectation={turn.expect}
            onExpect={(expect) => updateTurn({ ...turn, expect })}
          >
            {turn.text !== undefined && (decision || scenario.model !== false) && (
              <Collapsible title={decision ? "The Director's answer" : "Give the Director's answer"}>
                <DecisionForm
                  nodeId={row?.turns?.[index]?.node}
                  value={decision}
                  onChange={(next) =>
                    updateTurn({ ...turn, answers: next ? [next, ...otherDecisions] : otherDecisions })
                  }
                />
              </Collapsible>
            )}
          </StepCard>
        );
      })}
      <Button icon={Plus} className="justify-self-start" onClick={() => onChange({ turns: [...turns, { text: "" }] })}>
        Add turn
      </Button>
      <StepCard title="The whole call" expectation={scenario.expect} onExpect={(expect) => onChange({ expect })} />
    </>
  );
}
