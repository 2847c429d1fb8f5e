// A round's checks by environment. Each column shows its progress, and starts the testing that is left.
import { Fragment } from "react";
import type { CheckKey, GateState, RoundCell, RoundRow, RoundView } from "../api/bindings";
import { useChange } from "../api/cache";
import { run } from "../api/checks";
import { useWorkingScope, workIn } from "../api/rounds";
import { nameOf } from "../attempt/describe";
import { StateBar } from "../checks/GateBar";
import { Badge } from "../parts/Badge";
import { Button } from "../parts/Button";
import { InlineText } from "../parts/InlineText";
import { STATES, StateIcon } from "../parts/StateIcon";
import { count, dotted } from "../parts/wording";
import { href, navigate } from "../route";
import { useLaunch } from "../runs/RunProvider";
import { environmentsOf } from "./places";

const UNTESTED: GateState[] = ["never_run", "stale"];
const REJECTED: GateState[] = ["rejected", "failed"];

type Test = (environment: string | null, keys: CheckKey[]) => void;

export function RoundMatrix({ round, onlyOpen }: { round: RoundView; onlyOpen: boolean }) {
  const launch = useLaunch();
  const testing = useChange(
    async ({ environment, keys }: { environment: string | null; keys: CheckKey[] }) => {
      await workIn(round.name, environment);
      if (await launch(() => run(keys))) navigate("review");
    },
  );
  const test: Test | undefined = round.signature
    ? undefined
    : (environment, keys) => {
        if (!testing.isPending) testing.mutate({ environment, keys });
      };
  const open = new Set(round.open.map(({ key }) => key));
  const rows = round.rows.filter((row) => !onlyOpen || open.has(row.check.key));

  return (
    <div className="scroll" tabIndex={0}>
      <table className="list-table check-table round-matrix" aria-label="Checks by environment">
        <thead>
          <tr>
            <th className="column-item eyebrow">Check</th>
            {environmentsOf(round.plan).map((environment, column) => (
              <ColumnHead key={environment} {...{ round, environment, column, test }} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <Fragment key={row.check.key}>
              {row.check.file !== rows[index - 1]?.check.file && (
                <tr className="check-group">
                  <td colSpan={row.cells.length + 1} className="muted small">
                    {row.check.file}
                  </td>
                </tr>
              )}
              <tr className="check-row">
                <td className="column-item">
                  <span
                    className="check-name truncate"
                    title={[row.check.file, ...row.check.headings].join(" › ")}
                  >
                    <InlineText text={nameOf(row.check.id, row.check.title)} />
                  </span>
                </td>
                {row.cells.map((cell) => (
                  <td key={cell.environment}>
                    <Cell row={row} cell={cell} test={test} />
                  </td>
                ))}
              </tr>
            </Fragment>
          ))}
        </tbody>
      </table>
      {rows.length === 0 && onlyOpen && <p className="round-empty muted">Every check is signed off.</p>}
    </div>
  );
}

interface HeadProps {
  round: RoundView;
  environment: string | null;
  column: number;
  test: Test | undefined;
}

function ColumnHead({ round, environment, column, test }: HeadProps) {
  const working = useWorkingScope().data;
  const states = round.rows.flatMap((row) => row.cells[column]?.state ?? []);
  const open = round.open.filter((item) => item.environment === environment).length;
  const where = environment === null ? "" : ` in ${environment}`;

  function offer(verb: string, noun: string, wanted: GateState[]) {
    const keys = round.rows.filter((row) => wanted.some((state) => state === row.cells[column]?.state));
    const label = `${verb} ${keys.length} ${noun}`;
    return (
      test &&
      keys.length > 0 && (
        <Button
          size="small"
          aria-label={label + where}
          onClick={() =>
            test(
              environment,
              keys.map((row) => row.check.key),
            )
          }
        >
          {label}
        </Button>
      )
    );
  }

  return (
    <th className="column-environment">
      <div className="row">
        <span className="eyebrow truncate">{environment ?? "Result"}</span>
        {environment !== null && working?.round === round.name && working.environment === environment && (
          <Badge tone="accent">you are here</Badge>
        )}
        <span className="grow" />
        <span className="muted small">
          {states.length - open} of {states.length}
        </span>
      </div>
      <StateBar states={states} />
      <div className="row wrap">
        {offer("Test", "untested", UNTESTED)}
        {offer("Retest", states.includes("rejected") ? "rejected" : "failed", REJECTED)}
      </div>
    </th>
  );
}

function Cell({ row, cell, test }: { row: RoundRow; cell: RoundCell; test: Test | undefined }) {
  const { state, attempt, note, reviewer, build, rejections } = cell;
  const { label, tone } = STATES[state];
  const plain = state === "approved" && reviewer === null ? "automatic" : label;
  const words = note && state !== "approved" && state !== "stale" ? `${label}: ${note}` : plain;
  const content = (
    <>
      <StateIcon state={state} />
      <span className="truncate">{words}</span>
    </>
  );
  const look = {
    className: "row toned round-cell",
    "data-tone": tone,
    title: dotted(words, reviewer, build !== null && `build ${build}`),
  };
  const lastRejection = rejections.at(-1);
  return (
    <span className="row">
      {test && UNTESTED.includes(state) ? (
        <button
          type="button"
          {...look}
          title="Test it now"
          aria-label={dotted(`Test ${row.check.title}`, cell.environment, label)}
          onClick={() => test(cell.environment, [row.check.key])}
        >
          {content}
        </button>
      ) : attempt ? (
        <a {...look} href={href("review", { attempt })}>
          {content}
        </a>
      ) : (
        <span {...look}>{content}</span>
      )}
      {lastRejection && (
        <a className="round-cell" href={href("review", { attempt: lastRejection })}>
          <Badge title="Open the last earlier rejection">after {count(rejections.length, "rejection")}</Badge>
        </a>
      )}
    </span>
  );
}
