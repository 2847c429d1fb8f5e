// What she types is never lost and never taken for a shortcut, whatever happens to its box.
import { join } from "node:path";
import { expect } from "vitest";
import { binary, REPOSITORY, task, test, until, type AppWindow, type Sandbox } from "./harness";

async function openQuestion(sandbox: Sandbox) {
  sandbox.write("tasks.md", task("T1", "It reads well", "Action: `echo receipt`", "Assert: It looks tidy"));
  await sandbox.cli("run", "tasks.md");
  const window = await sandbox.open();
  await window.pressFor("Holds", "Y");
  await window.see("Change answer");
  return window;
}

async function approveInTerminal(sandbox: Sandbox) {
  const review = await sandbox.processes.start("script", ["-qec", '"$COUNTERSIGN" review', "/dev/null"], {
    cwd: sandbox.project,
    env: { ...sandbox.env, COUNTERSIGN: binary("countersign") },
    stdio: "pipe",
  });
  let shown = "";
  review.stdout?.on("data", (chunk) => (shown += String(chunk)));
  await until("the terminal's question", () => /retry/i.test(shown));
  review.stdin?.write("approve\n");
}

const textOf = async (window: AppWindow, label: string) => (await window.field(label)).getAttribute("value");

for (const [place, key, label] of [
  ["a dialog", "Shift+N", "What is wrong?"],
  ["the footer", "C", "Note"],
] as const) {
  test(`a note in ${place} is kept, and goes on, when somebody else answers first`, async ({ sandbox }) => {
    const window = await openQuestion(sandbox);
    await window.pressFor("Reject", key);
    await window.field(label);
    await window.type("The total is ");
    await approveInTerminal(sandbox);

    await window.see("This changed while you were typing");
    await window.press("U", "S");
    expect(await textOf(window, "Your text")).toBe("The total is us");
    await window.screenshot(join(REPOSITORY, "target/window-screens", "rescued text.png"));
    await window.press("Escape");
    await window.see("Approved by", "[aria-label=Decision]");
    expect((await sandbox.cli("gate")).code).toBe(0);
  });
}

test("a letter that a click overtook is no shortcut, and a dialog goes on from the end of the note", async ({
  sandbox,
}) => {
  const window = await openQuestion(sandbox);
  await window.fill("Note", "No printer");
  // An event is stamped with the time when it is made.
  await window.driver.executeScript(
    "window.late = new KeyboardEvent('keydown', { key: 'r', bubbles: true })",
  );
  await window.click("Console");
  await window.driver.executeScript("document.activeElement.dispatchEvent(late)");
  await window.type(" here");

  await window.click("Not applicable");
  await window.field("Why does it not apply?");
  await window.press("Space", "X");
  expect(await textOf(window, "Why does it not apply?")).toBe("No printer here x");
});

test("Enter in the palette opens evidence that was found after her last letter", async ({ sandbox }) => {
  const window = await openQuestion(sandbox);
  await window.press("Ctrl+K");
  await window.see("Go to History");
  await window.type("receipt");
  await window.see("attempt 1", "[role=option][aria-selected=true]");
  await window.press("Enter");
  await window.see("All attempts");
});

test("a click on Reject waits for the letters that it overtook", async ({ sandbox }) => {
  const window = await openQuestion(sandbox);
  await window.fill("Note", "It is co");
  await window.driver.executeScript(
    `document.execCommand("insertText", false, "b");
     arguments[0].click();
     document.execCommand("insertText", false, "alt");`,
    await window.control("Reject"),
  );
  await window.see("Nothing is waiting");
  expect((await sandbox.cli("gate")).stdout).toContain("(It is cobalt)");
});
