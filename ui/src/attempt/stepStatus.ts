// How one step of an attempt stands, from the machine's result and a person's answer.
import type { Answer, Attempt, AttemptView, Reply, StepResult } from "../api/bindings";
import { duration } from "../parts/wording";
import { who } from "../status/describe";

export type StepMark = "passed" | "failed" | "blocked" | "unchecked" | "open" | "running" | "ahead";

export interface StepStatus {
  mark: StepMark;
  /** The few words at the right of the step. */
  aside: string;
}

const REPLIES: Record<Reply, { mark: StepMark; verb: string }> = {
  done: { mark: "passed", verb: "done" },
  blocked: { mark: "blocked", verb: "blocked" },
  holds: { mark: "passed", verb: "judged" },
  does_not_hold: { mark: "failed", verb: "judged" },
  not_checked: { mark: "unchecked", verb: "passed over" },
};

export function stepStatus(view: AttemptView, step: number, me: string): StepStatus {
  const { attempt, summary } = view;
  const [result, answer] = [attempt.results[step], attempt.answers[step]];
  const written = attempt.check.steps[step];
  if (answer) return ofAnswer(answer, me);
  if (result && result.state !== "undetermined") return ofResult(result, attempt);
  if (view.answerable_steps.includes(step)) return { mark: "open", aside: "" };
  if (summary.ending === null)
    return { mark: attempt.current_step === step ? "running" : "ahead", aside: "" };
  if (written?.field === "cleanup" && written.body.kind === "manual")
    return { mark: "ahead", aside: "a reminder" };
  if (written?.field === "assert" && summary.ending === "completed") {
    const isCovered = summary.decision?.verdict === "approved";
    return { mark: "unchecked", aside: isCovered ? "not checked one by one" : "not judged" };
  }
  if (summary.started_at === null) return { mark: "ahead", aside: "" };
  // It may have been cut off half-way.
  const wasCutOff = summary.ending === "stopped" || summary.ending === "interrupted";
  return { mark: "ahead", aside: wasCutOff ? "not finished" : "not reached" };
}

function ofAnswer({ reply, reviewer }: Answer, me: string): StepStatus {
  const { mark, verb } = REPLIES[reply];
  return { mark, aside: `${verb} by ${who(reviewer, me)}` };
}

function ofResult({ state, exit_code, duration_ms }: StepResult, attempt: Attempt): StepStatus {
  if (state === "timed_out") return { mark: "failed", aside: "timed out" };
  if (state === "held_back") return { mark: "ahead", aside: "held back" };
  if (state === "started") {
    const isAlive = attempt.finish === null || (attempt.awaited && attempt.decisions.length === 0);
    return { mark: "passed", aside: isAlive ? "still running" : "in the background" };
  }
  const aside = exit_code ? `exit ${exit_code}` : duration_ms > 0 ? duration(duration_ms) : "";
  return { mark: state === "passed" ? "passed" : "failed", aside };
}
