// The first launch, and moving between projects.
import { expect } from "vitest";
import { REVIEWER, test } from "./harness";

test("the demo opens from Welcome, and opening it runs nothing", async ({ sandbox }) => {
  const window = await sandbox.open({ args: [] });
  await expect.poll(async () => (await window.field("Your name")).getAttribute("value")).toBe(REVIEWER);
  await window.click("Try the demo");
  await window.see("never run");
  await window.press("Ctrl+1");
  await window.see("Nothing is waiting for you");
});
