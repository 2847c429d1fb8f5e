import { expect, test } from "vitest";
import { age, duration, sentence, when } from "./wording";

test("a duration is rounded before its unit is chosen", () => {
  const shown = [12, 2140, 9990, 59_700, 124_000].map(duration);
  expect(shown).toEqual(["12 ms", "2.1 s", "10 s", "1:00", "2:04"]);
});

test("another machine's clock may be ahead of ours", () => {
  expect(age(90_000, 0)).toBe("just now");
});

test("a time shows only as much of its date as differs from today's", () => {
  const now = new Date(2026, 11, 25, 15).getTime();
  const times = [new Date(2026, 11, 25, 9, 41), new Date(2026, 11, 18), new Date(2025, 11, 18)];
  expect(times.map((time) => when(time.getTime(), now))).toEqual(["09:41", "18 Dec", "18 Dec 2025"]);
});

test("a message gets capitals, and the path that leads it does not", () => {
  expect(sentence("qa/plan.md: it is empty\nadd a case")).toBe("qa/plan.md: it is empty\nAdd a case");
});
