// Review with nothing to decide. It says "nothing is waiting" only if nothing is on its way or was left half done.
import { CheckCheck, Hourglass, Play, Square } from "lucide-react";
import { useEffect, useState } from "react";
import type { BoardRow, Inbox } from "../api/bindings";
import { useBoard } from "../api/checks";
import { undoLastDecision } from "../attempt/undo";
import { useKey } from "../keys/commands";
import { Button } from "../parts/Button";
import { Empty } from "../parts/Placeholder";
import { count } from "../parts/wording";
import { navigate } from "../route";
import { useRun } from "../runs/RunProvider";
import { describeUnfinished, unfinishedRows } from "./unfinished";

export function EmptyInbox({ inbox: { running } }: { inbox: Inbox }) {
  useKey("undo", undoLastDecision);

  if (running.length > 0) {
    return (
      <Empty
        icon={Hourglass}
        tone="accent"
        title={`${count(running.length, "check")} to run`}
        actions={<ToChecks />}
      >
        Whatever needs you will open here.
      </Empty>
    );
  }
  return <Idle />;
}

function Idle() {
  const { data: board, refetch } = useBoard();
  // The board in hand may be from before the run ended, and so not know what was stopped.
  const [isCurrent, setCurrent] = useState(false);
  useEffect(() => {
    void refetch().then(() => setCurrent(true));
  }, [refetch]);

  const stopped = unfinishedRows(board);
  if (stopped.length > 0) return <Stopped rows={stopped} />;
  if (!isCurrent) return null;
  return (
    <Empty icon={CheckCheck} tone="good" title="Nothing is waiting for you" actions={<ToChecks />}>
      Run some checks. Whatever needs a person arrives here, also from a terminal or an agent.
    </Empty>
  );
}

function Stopped({ rows }: { rows: BoardRow[] }) {
  const run = useRun();
  const start = () => run.mutate(rows.map(({ key }) => key));
  const actions = (
    <>
      <Button look="solid" icon={Play} shortcut="run" disabled={run.isPending} onClick={start}>
        Run {rows.length === 1 ? "it" : "them"} again
      </Button>
      <ToChecks />
    </>
  );
  return (
    <Empty icon={Square} tone="warn" title={describeUnfinished(rows)} actions={actions}>
      The gate stays closed until every check has a result.
    </Empty>
  );
}

function ToChecks() {
  return <Button onClick={() => navigate("checks")}>Go to Checks</Button>;
}
