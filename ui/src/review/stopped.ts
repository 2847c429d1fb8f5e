// Words for the checks that only running them again can help.
import type { StoppedCheck } from "../api/bindings";
import { count } from "../parts/wording";

export function describeStopped(checks: StoppedCheck[]): string {
  const how = checks.some(({ frozen }) => frozen) ? "left unfinished" : "stopped";
  return `${count(checks.length, "check was", "checks were")} ${how}`;
}
