// Verifying, pruning and purging from the window, and its doctor.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { lingering, REPOSITORY, REVIEWER, task, test } from "./harness";

const LEAK = task(
  "T1",
  "It signs in",
  "Action: `cat ../word; head -c 150000 /dev/urandom | base64`",
  "Assert: Exit code 0",
);

for (const theme of ["light", "dark"] as const) {
  test(`the Evidence dialog looks after the store, accessibly in the ${theme} theme`, async ({ sandbox }) => {
    sandbox.write("tasks.md", LEAK);
    sandbox.write("../word", "marmalade-mountain\n");
    for (let run = 0; run < 3; run++) await sandbox.cli("run", "tasks.md");
    const window = await sandbox.open({ theme, size: [1024, 640] });
    async function audit(name: string, text: string) {
      await window.see(text);
      expect.soft(await window.accessibilityProblems(), name).toEqual([]);
      await window.screenshot(join(REPOSITORY, "target/window-screens", `${theme} Evidence ${name}.png`));
    }
    await window.click("shop");
    await window.click("Evidence:");
    await audit("bundles", "Drop bundles");

    await window.click("Prune");
    await window.see("Nothing to prune");
    await window.choose("Age", "Of any age");
    await audit("prune", "attempt 2");
    await window.click("Prune 2 attempts");
    await window.see("Nothing to prune");

    await window.click("Purge");
    await window.fill("Text to purge", "marmalade-mountain");
    await window.click("Purge it for good");
    await audit("purge", "Purged from 1 attempt");
    expect((await sandbox.cli("search", "marmalade", "--json")).stdout.trim()).toBe("[]");

    await window.click("Verify");
    await audit("intact", "The evidence is intact");
    await window.click("Doctor");
    await audit("doctor", "Screen capture");
    rmSync(join(sandbox.project, ".git/countersign/blobs"), { recursive: true });
    await window.click("Verify");
    await audit("faults", "is lost");
  });
}

test("an image is purged from its menu, and the attempt says by whom", async ({ sandbox }) => {
  sandbox.write(
    "tasks.md",
    task("T1", "It draws", lingering("xlogo"), "Assert: It looks sharp", "Capture: screenshot"),
  );
  await sandbox.cli("run", "tasks.md");
  const window = await sandbox.open();
  await window.click("More about images");
  await window.click("Purge the image…");
  await window.click("Purge it for good");
  await window.see(`${REVIEWER} purged an image`);
  await expect
    .poll(() => window.driver.executeScript("return document.querySelector('main img')?.naturalWidth"))
    .toBe(480);
  expect((await sandbox.cli("verify")).code).toBe(0);
});
