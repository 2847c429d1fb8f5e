// What only a person can do for the gate: carry an approval over, and retire a check.
import { expect } from "vitest";
import { test } from "./harness";

function task(id: string, command: string, assert: string): string {
  return `- [ ] ${id} **TEST:** Task ${id}\n  - **Action**: \`${command}\`\n  - **Assert**: ${assert}\n`;
}

test("attempts with the same text and evidence are confirmed together, and no others", async ({
  sandbox,
}) => {
  const commands = { T1: "echo Welcome", T2: "echo Goodbye", T3: "cat greeting", T4: "true" };
  const tasks = Object.entries(commands).map(([id, command]) => task(id, command, "It feels warm"));
  sandbox.write("tasks.md", tasks.join(""));
  sandbox.write("greeting", "Hello");
  await sandbox.cli("run", "tasks.md");
  const window = await sandbox.open();
  for (const id of Object.keys(commands)) {
    await window.see(`Task ${id}`, "h1");
    await window.click("Approve");
  }
  await window.see("Nothing is waiting for you");

  // T3 now prints something else, and T4 has no evidence to compare.
  sandbox.write("greeting", "Go away");
  expect((await sandbox.cli("run", "tasks.md")).code).toBe(3);
  await window.click("Confirm 2 unchanged…");
  expect(await window.accessibilityProblems()).toEqual([]);
  await window.click("Confirm 2 checks");
  await window.seeToast("2 approvals carried over");

  const history = JSON.parse((await sandbox.cli("history", "--json")).stdout) as {
    attempt: string;
    state: string;
    decision: { carried_from: string | null } | null;
  }[];
  expect(history.slice(0, 4).map(({ state }) => state)).toEqual([
    "waiting",
    "waiting",
    "approved",
    "approved",
  ]);
  expect(history[3]?.decision?.carried_from).toBe(history[7]?.attempt);
});

test("a failing task that was deleted keeps the gate closed until it is retired", async ({ sandbox }) => {
  const kept = task("T1", "true", "Exit code 0");
  sandbox.write("tasks.md", kept + task("T2", "false", "Exit code 0"));
  await sandbox.cli("run", "tasks.md");
  sandbox.write("tasks.md", kept);

  const window = await sandbox.open();
  await window.see("Gate closed: 1 of 2 signed off");
  await window.click("Checks");
  await window.click("1 failing check", "nav[aria-label=Files]");
  expect(await window.accessibilityProblems()).toEqual([]);
  await window.click("Retire T2");
  await window.fill("Why is it no longer needed?", "The feature was dropped");
  await window.click("Retire");
  await window.see("Gate open: 1 of 1 signed off");
  expect((await sandbox.cli("gate")).code).toBe(0);
});
