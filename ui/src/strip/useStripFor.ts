// Tells the shell which attempt the strip should show once the main window loses the focus.
import { useEffect } from "react";
import type { AttemptView } from "../api/bindings";
import { call } from "../api/ipc";
import { toastError } from "../parts/Toast";

export function useStripFor({ attempt, open_step, answerable_steps }: AttemptView): void {
  const isUnderWay = attempt.started_at !== null && attempt.finish === null && attempt.answers.some(Boolean);
  const hasWorkElsewhere = attempt.awaited || attempt.check.kind === "case";
  const isWanted = hasWorkElsewhere && (open_step !== null || (isUnderWay && answerable_steps.length === 0));
  const wanted = isWanted ? attempt.id : null;
  useEffect(() => {
    if (wanted === null) return;
    call("offer_strip", { attempt: wanted }).catch(toastError);
    return () => void call("withdraw_strip", { attempt: wanted }).catch(toastError);
  }, [wanted]);
}
