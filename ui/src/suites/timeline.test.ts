import { expect, test } from "vitest";
import { axisOf, place, spanOf, type Timed } from "./timeline";

const startedAt = (started_at: number | null): Timed["attempt"] => ({
  started_at,
  ending: null,
  duration_ms: null,
});

test("a running category grows with the clock, and one that waits for the others does not", () => {
  expect(spanOf({ attempt: startedAt(null), result: null }, 9000)).toBeNull();
  expect(spanOf({ attempt: startedAt(1000), result: null }, 9000)).toEqual({ start: 1000, end: 9000 });
  expect(spanOf({ attempt: startedAt(1000), result: { execution_time: 2 } }, 9000)?.end).toBe(3000);
});

test("a category that took its turn later starts further along the axis", () => {
  const later = { start: 4000, end: 5000 };
  expect(place(later, axisOf([{ start: 1000, end: 4000 }, later]))).toEqual({ left: "75%", width: "25%" });
});
