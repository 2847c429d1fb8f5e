// Where each category's bar lies on the time axis of its run.
import type { AttemptSummary, CategoryResult } from "../api/bindings";

export interface Timed {
  attempt: Pick<AttemptSummary, "started_at" | "ending" | "duration_ms">;
  result: Pick<CategoryResult, "execution_time"> | null;
}

/** In milliseconds since 1970. */
export interface Span {
  start: number;
  end: number;
}

/** Null until it starts. Its wait for the other categories is no part of it. */
export function spanOf({ attempt, result }: Timed, now: number): Span | null {
  const start = attempt.started_at;
  if (start === null) return null;
  if (result) return { start, end: start + result.execution_time * 1000 };
  return { start, end: attempt.ending === null ? Math.max(start, now) : start + (attempt.duration_ms ?? 0) };
}

/** From the first start to the last end. It is never empty, so that it can be divided by. */
export function axisOf(spans: Span[]): Span {
  const start = Math.min(...spans.map((span) => span.start));
  return { start, end: Math.max(start + 1, ...spans.map((span) => span.end)) };
}

/** The left edge and the width, as percentages of the axis. */
export function place(span: Span, axis: Span): { left: string; width: string } {
  const share = (ms: number) => `${(100 * ms) / (axis.end - axis.start)}%`;
  return { left: share(span.start - axis.start), width: share(span.end - span.start) };
}
