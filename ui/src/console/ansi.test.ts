// How a console line is cut into styled text.
import { expect, test } from "vitest";
import { splitRuns } from "./ansi";
import { lastDrawn, splitPieces } from "./pieces";

const runsOf = (line: string) => splitRuns(line).runs;

test("colours and effects last until they are turned off", () => {
  expect(runsOf("\x1b[1;31mFAIL\x1b[22m 2\x1b[m of 9")).toMatchObject([
    { text: "FAIL", look: { bold: true, colour: 1 } },
    { text: " 2", look: { bold: false, colour: 1 } },
    { text: " of 9", look: {} },
  ]);
  expect(splitRuns("next", splitRuns("\x1b[92mfirst").look).runs[0]?.look).toEqual({ colour: 10 });
});

test("indexed and true colours take only their own numbers", () => {
  expect(runsOf("\x1b[38;5;196;1mx")[0]?.look).toEqual({ colour: [255, 0, 0], bold: true });
  expect(runsOf("\x1b[48;2;1;0;3;4mx")[0]?.look).toEqual({ background: [1, 0, 3], underline: true });
  expect(runsOf("\x1b[38:2::9:8:7mx")[0]?.look).toEqual({ colour: [9, 8, 7] });
});

test("other escapes are dropped, and none hides text", () => {
  const line = "\x1b[2K\x1b]8;;file:///a\x1b\\<b>link\x1b]8;;\x07\x1b[8m shown\x1b]never ended";
  expect(
    runsOf(line)
      .map(({ text }) => text)
      .join(""),
  ).toBe("<b>link shown]never ended");
});

test("a match is found across a colour code, and a mask is set apart", () => {
  const pieces = splitPieces(runsOf("got \x1b[32m2\x1b[0m.0 [redacted: KEY] 2x0"), ["2.0"]);
  expect(pieces.filter(({ role }) => role).map(({ text, role }) => [text, role])).toEqual([
    ["2", "match"],
    [".0", "match"],
    ["[redacted: KEY]", "mask"],
  ]);
});

test("a progress bar shows its last state", () => {
  expect(lastDrawn(runsOf("10%\r50%\r100%\r"))).toEqual([{ text: "100%", look: {} }]);
});
