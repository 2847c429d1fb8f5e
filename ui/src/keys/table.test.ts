import { expect, test } from "vitest";
import { actionFor, KEYS, type KeyAction, type KeyPress } from "./table";

const press = (key: string, more: Partial<KeyPress> = {}): KeyPress => ({
  key,
  shiftKey: false,
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  repeat: false,
  ...more,
});

const deciding = (Object.keys(KEYS) as KeyAction[]).filter((it) => KEYS[it].group === "Answer and decide");

test("no two actions share a key", () => {
  const chords = Object.values(KEYS).map((entry) => entry.chord);
  expect(new Set(chords).size).toBe(chords.length);
});

test.each(deciding)("%s works on a fresh press, but not while held or typing", (action) => {
  const { chord } = KEYS[action];
  const fresh = press(chord.slice(-1), { shiftKey: chord.startsWith("Shift+") });
  expect(actionFor(fresh, false)).toBe(action);
  expect(actionFor({ ...fresh, repeat: true }, false)).toBeNull();
  expect(actionFor(fresh, true)).toBeNull();
});

test("Caps Lock does not turn an answer into an approval", () => {
  expect(actionFor(press("Y"), false)).toBe("yes");
});

test("a held J keeps moving", () => {
  expect(actionFor(press("j", { repeat: true }), false)).toBe("next");
});

test("a symbol or digit counts with or without Shift", () => {
  expect(actionFor(press("?", { shiftKey: true }), false)).toBe("help");
  expect(actionFor(press("1", { shiftKey: true }), false)).toBe("sideBySide");
});

test("a letter with Ctrl is not that letter", () => {
  expect(actionFor(press("y", { ctrlKey: true }), false)).toBeNull();
  expect(actionFor(press("k", { ctrlKey: true }), true)).toBe("palette");
});
