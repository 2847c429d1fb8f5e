// How many of a file's checks are in each state, as a bar and in words.
import type { ReactNode } from "react";
import type { BoardFile } from "../api/bindings";
import { STATES } from "../parts/StateIcon";
import { dotted } from "../parts/wording";
import { stateOf } from "./rows";

/** `children` stand at the right of the words. */
export function GateBar({ file, children }: { file: BoardFile; children?: ReactNode }) {
  const shares = Object.entries(STATES)
    .map(([state, { label, tone }]) => {
      const number = file.rows.filter((row) => stateOf(row) === state).length;
      return { state, label, tone, number };
    })
    .concat({ state: "invalid", label: "invalid", tone: "bad", number: file.problems.length })
    .filter(({ number }) => number > 0);
  const words = dotted(...shares.map(({ number, label }) => `${number} ${label}`), file.reading);
  return (
    <>
      <div className="gate-bar" aria-hidden>
        {shares.map(({ state, tone, number }) => (
          <span key={state} data-state={state} data-tone={tone} style={{ flexGrow: number }} />
        ))}
      </div>
      <div className="row">
        <p className="grow muted">{words}</p>
        {children}
      </div>
    </>
  );
}
