// What the shell does before its page is there.
import { expect } from "vitest";
import { binary, task, test } from "./harness";

test("the window is shown even if its page never asks for that", async ({ sandbox }) => {
  sandbox.write("broken-ui/index.html", "<p>No script</p>");
  const env = { ...sandbox.env, COUNTERSIGN_UI_DIR: "broken-ui" };
  await sandbox.processes.start(binary("countersign-desktop"), [], { cwd: sandbox.project, env });
  expect(await sandbox.screen.isShown(await sandbox.screen.find("Countersign"))).toBe(true);
});

test("a task gets none of the variables that the shell sets for WebKit", async ({ sandbox }) => {
  const command = 'Action: `echo "[$WEBKIT_DISABLE_DMABUF_RENDERER$WEBKIT_WEB_RENDER_DEVICE_FILE]"`';
  sandbox.write("tasks.md", task("T1.1", "It runs as in a terminal", command, 'Assert: Console is "[]"'));
  const window = await sandbox.open();
  await window.trustAndRun();
  await window.see("1 of 1 signed off");
});
