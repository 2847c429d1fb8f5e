import { expect, test } from "vitest";
import { parseVariables } from "./variables";

test("a value keeps its spaces and equals signs, and may be empty", () => {
  expect(parseVariables("URL=http://h/?a=b c\n\nEMPTY=").variables).toEqual({
    URL: "http://h/?a=b c",
    EMPTY: "",
  });
});

test("a line that sets nothing is named", () => {
  expect(parseVariables("A=1\nport 80").problem).toBe("Line 2 is not NAME=value.");
});
