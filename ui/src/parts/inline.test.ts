import { expect, test } from "vitest";
import { splitInline } from "./inline";

const styles = (text: string) => splitInline(text).map((piece) => [piece.style, piece.text]);

test("code spans and bold are told from prose", () => {
  expect(styles("Run `make **all**`, then **Save**")).toEqual([
    ["plain", "Run "],
    ["code", "make **all**"],
    ["plain", ", then "],
    ["bold", "Save"],
  ]);
});

test("a longer span may hold backticks", () => {
  expect(styles("`` echo `date` ``")).toEqual([["code", "echo `date`"]]);
});

test("a fence keeps its lines and drops its language", () => {
  expect(styles("```sh\ncd a\nls\n```")).toEqual([["fence", "cd a\nls"]]);
});

test("markup and a lone backtick stay as written", () => {
  const text = "<b>it`s</b> 2 ** 3";
  expect(styles(text)).toEqual([["plain", text]]);
});
