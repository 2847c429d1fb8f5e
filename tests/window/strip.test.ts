// The strip, which answers steps while the reviewer works in another program.
import { join } from "node:path";
import { expect } from "vitest";
import {
  lingering,
  REPOSITORY,
  StripWindow,
  task,
  test,
  until,
  type AppWindow,
  type Sandbox,
} from "./harness";

const GUIDED = task(
  "T1.1",
  "The drawer opens",
  lingering("sleep 600"),
  "Action: Unlock the drawer",
  "Action: Pull the drawer",
  "Action: Count the coins",
  "Assert: They add up",
);

const seeOpenStep = (window: AppWindow, text: string) => window.see(text, "[aria-current=step]");
const activate = (sandbox: Sandbox, id: string) => sandbox.exec("xdotool", "windowactivate", "--sync", id);
const activeWindow = (sandbox: Sandbox) => sandbox.exec("xdotool", "getactivewindow");
const findEditor = (sandbox: Sandbox) =>
  sandbox.exec("xdotool", "search", "--sync", "--onlyvisible", "--class", "xedit");

async function startInReview(window: AppWindow): Promise<void> {
  await window.trustAndRun();
  await window.click("Review");
}

test("the strip answers each time that it is shown, where it was left, and never takes the keyboard", async ({
  sandbox,
}) => {
  sandbox.write("tasks.md", GUIDED);
  const [window, strip] = [await sandbox.open(), new StripWindow(sandbox)];
  await startInReview(window);
  await seeOpenStep(window, "Unlock the drawer");
  await sandbox.processes.start("xedit", [], { env: sandbox.env });
  const editor = await findEditor(sandbox);
  await activate(sandbox, editor);
  await sandbox.exec("xdotool", "windowmove", "--sync", await strip.id(), "700", "40");
  const place = await strip.geometry();
  expect(place).toContain("680x84");

  for (const next of ["Pull the drawer", "Count the coins", "They add up"]) {
    await activate(sandbox, editor);
    await expect.poll(() => strip.geometry()).toBe(place);
    await strip.click("Done");
    await seeOpenStep(window, next);
    expect(await sandbox.exec("xdotool", "getwindowfocus")).toBe(editor);
    await activate(sandbox, await window.id());
    await expect.poll(() => strip.find()).toBeNull();
  }
});

test("the strip comes when a task's program covers Checks, and stays until the decision", async ({
  sandbox,
}) => {
  sandbox.write(
    "tasks.md",
    task("T1", "It edits", lingering("xedit"), "Action: Type a word", "Assert: File exists: tasks.md"),
  );
  const [window, strip] = [await sandbox.open(), new StripWindow(sandbox)];
  await window.trustAndRun();
  await activate(sandbox, await findEditor(sandbox));
  await seeOpenStep(window, "Type a word");
  await strip.click("Done");
  await strip.click("Go and decide");
  await expect.poll(() => activeWindow(sandbox)).toBe(await window.id());
  await window.control("Approve");
});

test("a task's screenshot leaves the program under test in front, with the keyboard", async ({ sandbox }) => {
  const steps = [lingering("xedit"), "Action: Type a word", "Assert: It is shown", "Capture: screenshot"];
  sandbox.write("tasks.md", task("T1", "It edits", ...steps));
  const [window, strip] = [await sandbox.open(), new StripWindow(sandbox)];
  await startInReview(window);
  await seeOpenStep(window, "Type a word");
  const editor = await findEditor(sandbox);
  await activate(sandbox, editor);
  await strip.click("Done");
  await window.see("Screenshots · 1");

  const [main, onTop] = [await window.id(), await strip.id()];
  const bottomToTop = async () => {
    const stacking = await sandbox.exec("xprop", "-root", "_NET_CLIENT_LIST_STACKING");
    return stacking.match(/0x\w+/g)?.map((id) => String(Number(id)));
  };
  await expect.poll(bottomToTop).toEqual([main, editor, onTop]);
  expect(await activeWindow(sandbox)).toBe(editor);
});

for (const theme of ["light", "dark"] as const) {
  test(`the strip has no serious problem in the ${theme} theme`, async ({ sandbox }) => {
    sandbox.write("tasks.md", GUIDED);
    const window = await sandbox.open({ theme });
    await startInReview(window);
    await seeOpenStep(window, "Unlock the drawer");

    await sandbox.processes.start("xedit", [], { env: sandbox.env });
    await activate(sandbox, await findEditor(sandbox));
    const strip = new StripWindow(sandbox);
    await strip.see("Done");
    await strip.screenshot(join(REPOSITORY, "target/window-screens", `${theme} strip.png`));

    // WebDriver reaches only the main window, so the strip's page is shown there. It may not ask for its attempt there.
    const attempt = new URLSearchParams((await window.driver.getCurrentUrl()).split("?")[1]).get("attempt");
    await window.driver.get("tauri://localhost/strip.html");
    await window.driver.executeScript(answerCommand, "strip_attempt", attempt);
    await until("the strip's step", async () => {
      sandbox.write("changed", String(Date.now()));
      return (await window.text()).includes("Unlock the drawer");
    });
    expect(await window.accessibilityProblems()).toEqual([]);
  });
}

/** Runs in the page. */
function answerCommand(command: string, answer: unknown): void {
  const ask = fetch;
  const headers = { "Tauri-Response": "ok", "Content-Type": "application/json" };
  globalThis.fetch = async (url, options) =>
    url === `ipc://localhost/${command}`
      ? new Response(JSON.stringify(answer), { headers })
      : ask(url, options);
}

test("the Running list names the environment, and a round's task gets the strip", async ({ sandbox }) => {
  sandbox.write(
    "tasks.md",
    GUIDED + task("T1.2", "It is slow", "Action: `sleep 600` (timeout 10m)", "Assert: Exit code 0"),
  );
  await sandbox.cli("round", "start", "2.4.0", "--environment=Docker");
  const [window, strip] = [await sandbox.open(), new StripWindow(sandbox)];
  await window.click("Round 2.4.0", "nav[aria-label=Files]");
  await window.click("Test 2 untested");
  await window.click("Trust and run");
  await seeOpenStep(window, "Unlock the drawer");
  await window.see(/It is slow Docker · (queued|step)/);
  await sandbox.processes.start("xedit", [], { env: sandbox.env });
  await activate(sandbox, await findEditor(sandbox));
  await strip.see("Done");
  await strip.screenshot(join(REPOSITORY, "target/window-screens", "strip in a round.png"));
});
