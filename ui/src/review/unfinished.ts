// The checks that were begun, have no result and ask nothing of anybody: only running them again helps.
import type { Board, BoardRow } from "../api/bindings";
import { count } from "../parts/wording";

export function unfinishedRows(board: Board | undefined): BoardRow[] {
  const rows = board?.files.flatMap((file) => file.rows) ?? [];
  return rows.filter(({ state, next }) => state === "waiting" && next === "test");
}

export function describeUnfinished(rows: BoardRow[]): string {
  const how = rows.some((row) => row.frozen) ? "left unfinished" : "stopped";
  return `${count(rows.length, "check was", "checks were")} ${how}`;
}
