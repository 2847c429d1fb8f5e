import { expect, test } from "vitest";
import { pieces } from "./highlight";

const marked = (text: string, ...matches: string[]) =>
  pieces(text, matches)
    .map(({ text, isMatch }) => (isMatch ? `[${text}]` : text))
    .join("");

test("matches are marked whatever their order, and overlapping ones merge", () => {
  expect(marked("never push to main", "main", "never")).toBe("[never] push to [main]");
  expect(marked("never push to main", "never push", "push to")).toBe("[never push to] main");
});

test("an empty or absent match marks nothing", () => {
  expect(marked("all is well", "", "ill")).toBe("all is well");
});
