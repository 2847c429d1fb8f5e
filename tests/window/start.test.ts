// What the shell does before its page is there.
import { expect } from "vitest";
import { binary, task, test } from "./harness";

test("the window is shown even if its page never asks for that", async ({ sandbox }) => {
  sandbox.write("broken-ui/index.html", "<p>No script</p>");
  const env = { ...sandbox.env, COUNTERSIGN_UI_DIR: "broken-ui" };
  await sandbox.processes.start(binary("countersign-desktop"), [], { cwd: sandbox.project, env });
  expect(await sandbox.screen.isShown(await sandbox.screen.find("Countersign"))).toBe(true);
});

test("a task does not get the variable that the shell sets for WebKit", async ({ sandbox }) => {
  const asserts = ['Console contains "PATH="', 'Console does not contain "WEBKIT_DISABLE_DMABUF_RENDERER"'];
  const fields = ["Action: `env`", ...asserts.map((assert) => `Assert: ${assert}`)];
  sandbox.write("tasks.md", task("T1.1", "It runs as in a terminal", ...fields));
  const window = await sandbox.open();
  await window.trustAndRun();
  await window.see("1 of 1 signed off");
});
