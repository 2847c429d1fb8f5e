// The Checks screen: what it lists, and running and stopping from it.
import { expect } from "vitest";
import { failing, lingering, passing, subjective, task, test, until } from "./harness";

const touching = (file: string) =>
  task("T1.1", "It writes", `Action: \`touch ${file}\``, "Assert: Exit code 0");
const ENDLESS = task(
  "T1.1",
  "It serves",
  lingering("sleep 600"),
  "Action: `echo under way; sleep 600` (timeout 10m)",
  "Assert: Exit code 0",
);

test("commands are shown before their first run, and again when they change", async ({ sandbox }) => {
  sandbox.write("tasks.md", touching("first"));
  const window = await sandbox.open();
  await window.click("Run T1.1");
  await window.see("touch first");
  await window.click("Cancel");
  await window.see("1 never run");
  expect(sandbox.has("first")).toBe(false);

  await window.trustAndRun();
  await window.see("1 approved");
  await window.click("Run T1.1");
  await window.control("Run T1.1");
  await expect
    .poll(async () => (JSON.parse((await sandbox.cli("history", "--json")).stdout) as unknown[]).length)
    .toBe(2);

  sandbox.write("tasks.md", touching("second"));
  await window.see("out of date: its text changed");
  await window.click("Run T1.1");
  await window.see("Run 1 new or changed command?");
  await window.see("touch second");
  expect(sandbox.has("second")).toBe(false);
});

test("an invalid task shows its file and line until it is mended", async ({ sandbox }) => {
  const window = await sandbox.open();
  await window.see("No checks in this project yet");
  sandbox.write("specs/tasks.md", passing("T1.1") + task("T1.2", "It is half written", "Action: `true`"));
  await window.see("T1.2 has no Assert · specs/tasks.md:4");
  sandbox.write("specs/tasks.md", passing("T1.1") + passing("T1.2"));
  await window.see("2 never run");
  await window.seeNo("has no Assert");
});

test("an approval goes out of date on screen as soon as a watched file is saved", async ({ sandbox }) => {
  sandbox.write("till.sh", "echo 8");
  sandbox.write(
    "tasks.md",
    task("T1", "It adds", "Watches: `*.sh`", "Action: `sh till.sh`", "Assert: Exit code 0"),
  );
  await sandbox.cli("run", "tasks.md");
  const window = await sandbox.open();
  await window.see("1 approved");
  sandbox.write("till.sh", "echo 10");
  await window.see("1 out of date");
});

test("an error is shown until its screen is left", async ({ sandbox }) => {
  sandbox.write("tasks.md", Buffer.from(passing("T1", "The café opens"), "latin1"));
  const window = await sandbox.open();
  await window.click("Add a task…");
  await window.see("not in UTF-8", ".toast");
  await window.click("History");
  await window.seeNo("not in UTF-8", ".toasts");
});

test("a cycle, a selection and the failed can each be run alone", async ({ sandbox }) => {
  sandbox.write(
    "tasks.md",
    [passing("T1.1"), passing("T1.2"), failing("T2.1"), passing("T2.2"), passing("T2.3")].join(""),
  );
  const window = await sandbox.open();
  await window.click("Run cycle");
  await window.click("Trust and run");
  await window.see("2 approved · 3 never run");
  await window.see("All signed off");

  await window.press("J", "J", "J", "X", "J", "X", "F5");
  await window.click("Trust and run");
  await window.see("3 approved · 1 failed · 1 never run");

  await window.click("More");
  await window.click("Run the rejected and failed (1)");
  // Review stays on the item that it opened with, which may be the first attempt.
  await until("the second attempt", async () => {
    await window.click("Checks");
    await window.click("Review");
    await window.see("tasks.md:7");
    return /T2\.1 It adds up.*attempt 2/.test(await window.text());
  });
});

test("the console is live, and Stop ends every process", async ({ sandbox }) => {
  sandbox.write("tasks.md", ENDLESS);
  const window = await sandbox.open();
  await window.trustAndRun();
  await window.see("step 2 of 3");
  await window.see(/under way(?!;)/);
  await expect.poll(() => sandbox.isLingering()).toBe(true);
  await window.pressFor("Stop", "Shift+F5");
  await window.see("stopped");
  await expect.poll(() => sandbox.isLingering()).toBe(false);
  await window.click("History");
  await window.click("T1.1 It serves");
  await window.see("not finished");
});

test("closing with a run alive asks first, then leaves no process", async ({ sandbox }) => {
  sandbox.write("tasks.md", ENDLESS);
  const window = await sandbox.open();
  await window.trustAndRun();
  await expect.poll(() => sandbox.isLingering()).toBe(true);
  const id = await window.id();
  await window.activate();
  await sandbox.exec("xdotool", "key", "alt+F4");
  await window.see("Stop the runs and close?");
  await window.seeFocusOn("[role=dialog] *");
  expect(sandbox.isLingering()).toBe(true);

  // WebDriver would wait for an answer from a window that has gone.
  await sandbox.exec("xdotool", "key", "ctrl+Return");
  await expect.poll(() => sandbox.screen.isShown(id)).toBe(false);
  await expect.poll(() => sandbox.isLingering()).toBe(false);
});

test("with the setting on, an approval ticks the task's box", async ({ sandbox }) => {
  const text = subjective("T1.1") + subjective("T1.2");
  sandbox.write("tasks.md", text);
  await sandbox.cli("run", "tasks.md");
  const window = await sandbox.open();
  await window.click("Approve");
  await window.see("T1.2 It reads well", "h1");
  await window.click("shop");
  await window.click("Tick a task's checkbox when it is approved");
  await expect
    .poll(() => sandbox.read(`${sandbox.home}/.config/countersign/preferences.json`))
    .toContain('"tick": true');
  await window.click("Approve");
  await expect.poll(() => sandbox.read("tasks.md")).toBe(text.replace("[ ] **T1.2", "[x] **T1.2"));
});

test("the filter and the palette find a check in a long file, and Back returns", async ({ sandbox }) => {
  const numbers = Array.from({ length: 232 }, (_, index) => index + 1);
  sandbox.write(
    "tasks.md",
    numbers.map((number) => passing(`T1.${number}`, `Shelf ${number} is stocked`)).join(""),
  );
  const window = await sandbox.open();
  await window.see("232 never run");
  await window.press("/");
  await window.type("stocked 117");
  await window.see("T1.117", "table");
  await window.seeNo("T1.2 ", "table");

  await window.press("Ctrl+K");
  await window.type("shelf 230");
  await window.see("T1.230");
  await window.press("Enter");
  await window.see("T1.230", "tr[aria-current=true]");
  await window.see("echo hello from T1.230");

  await window.press("Escape", "Alt+ArrowLeft");
  await window.see("T1.117", "table");
});
