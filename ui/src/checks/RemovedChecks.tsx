// Checks that had failed and then left their files. Each keeps the gate closed until a person retires it.
import { useState } from "react";
import type { AttemptSummary } from "../api/bindings";
import { useChange } from "../api/cache";
import { retire } from "../api/review";
import { nameOf } from "../attempt/describe";
import { RulingDialog } from "../attempt/RulingDialog";
import { Button } from "../parts/Button";
import { InlineText } from "../parts/InlineText";
import { STATES } from "../parts/StateIcon";
import { dotted, when } from "../parts/wording";
import { href } from "../route";

export function RemovedChecks({ removed }: { removed: AttemptSummary[] }) {
  const [chosen, setChosen] = useState<AttemptSummary | null>(null);
  const retiring = useChange(async ({ attempt, note }: { attempt: string; note: string }) => {
    await retire(attempt, note);
    setChosen(null);
  });
  return (
    <>
      <header className="pane-header">
        <h1>Checks that failed and were removed</h1>
        <p className="muted">
          {removed.length > 0
            ? "Deleting a failing check does not open the gate. Have it put back, or retire it."
            : "None is left."}
        </p>
      </header>
      <ul className="scroll removed-checks">
        {removed.map((it) => (
          <li key={it.attempt} className="row">
            <div className="grow">
              <a className="check-name link truncate" href={href("review", { attempt: it.attempt })}>
                <InlineText text={nameOf(it.task_id, it.title)} />
              </a>
              <p className="muted small truncate">
                {dotted(it.file, `${STATES[it.state].label} ${when(it.queued_at)}`, it.decision?.note)}
              </p>
            </div>
            <Button aria-label={`Retire ${it.task_id}`} onClick={() => setChosen(it)}>
              Retire…
            </Button>
          </li>
        ))}
      </ul>
      {chosen && (
        <RulingDialog
          ruling="retire"
          subject={nameOf(chosen.task_id, chosen.title)}
          isPending={retiring.isPending}
          onConfirm={(note) => retiring.mutate({ attempt: chosen.attempt, note })}
          onClose={() => setChosen(null)}
        />
      )}
    </>
  );
}
