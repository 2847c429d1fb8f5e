import { expect, test } from "vitest";
import { href, parseRoute } from "./route";

test("a check's key survives the URL", () => {
  const params = { check: "task:specs/é a&b?.md#T2.4", filter: "100% = done" };
  expect(parseRoute(href("checks", params))).toEqual({ screen: "checks", params });
});

test("empty parameters are left out", () => {
  expect(href("review", { attempt: null, filter: "" })).toBe("#/review");
});

test("an unknown address chooses no screen", () => {
  expect(parseRoute("#/nowhere").screen).toBeNull();
  expect(parseRoute("").screen).toBeNull();
});
