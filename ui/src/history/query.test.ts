// How a URL becomes a query.
import { expect, test } from "vitest";
import { queryOf } from "./query";

test("a range of dates takes in the whole of its last day", () => {
  const { since, until } = queryOf({ from: "2026-03-31", to: "2026-03-31" }).filter;
  expect([since, until]).toEqual([new Date(2026, 2, 31).getTime(), new Date(2026, 3, 1).getTime()]);
});

test("what makes no sense filters nothing", () => {
  const query = queryOf({ from: "soon", result: "purple", page: "-3" });
  expect(query).toEqual({ filter: {}, text: "", everything: false, page: 0 });
});
