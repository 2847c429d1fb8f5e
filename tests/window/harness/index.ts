// `test`, with a fresh sandbox for each. A failure leaves a picture of the window in target/window-failures.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test as base } from "vitest";
import { REPOSITORY, Sandbox } from "./sandbox";

export { chooseFile, dropFiles } from "./files";
export { colourAt } from "./pixels";
export { until } from "./processes";
export { binary, REPOSITORY, REVIEWER, type Sandbox } from "./sandbox";
export { StripWindow } from "./strip";
export * from "./tasks";
export { reviewInTerminal } from "./terminal";
export type { AppWindow } from "./window";

export const test = base.extend<{ sandbox: Sandbox }>({
  sandbox: async ({ task }, use) => {
    const sandbox = await Sandbox.create();
    await use(sandbox);
    if (task.result?.state === "fail") {
      const picture = join(REPOSITORY, "target/window-failures", `${task.name.replace(/\W+/g, "-")}.png`);
      const taken = sandbox.windows
        .at(-1)
        ?.screenshot(picture)
        .catch(() => null);
      await Promise.race([taken, sleep(20_000, null, { ref: false })]);
    }
    await sandbox.dispose();
  },
});
