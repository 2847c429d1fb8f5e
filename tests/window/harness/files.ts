// Handing files to the window as a person does: through the system's dialog, or by dragging them.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { until } from "./processes";
import type { Sandbox } from "./sandbox";
import type { AppWindow } from "./window";

const search = (sandbox: Sandbox, title: string) =>
  sandbox.exec("xdotool", "search", "--onlyvisible", "--name", `^${title}$`);
const findWindow = (sandbox: Sandbox, title: string) =>
  until(`the window "${title}"`, () => search(sandbox, title));

/** Types `path` into the file dialog that has this `title`, again if the dialog was not yet listening. */
export async function chooseFile(sandbox: Sandbox, title: string, path: string): Promise<void> {
  const dialog = await findWindow(sandbox, title);
  const isOpen = () => search(sandbox, title).then(Boolean, () => false);
  await until("the file dialog to close", async () => {
    if (!(await isOpen())) return true;
    await sandbox.exec("xdotool", "windowactivate", "--sync", dialog, "key", "ctrl+l", "ctrl+a");
    await sandbox.exec("xdotool", "type", path);
    await sandbox.exec("xdotool", "sleep", "0.5", "key", "Return", "sleep", "0.5");
  });
}

/** Drags the files from another program until the window shows `outcome`. It must leave the screen's right free. */
export async function dropFiles(
  sandbox: Sandbox,
  window: AppWindow,
  paths: string[],
  outcome: string,
): Promise<void> {
  const program = join(sandbox.folder, "drag-source");
  const gtk = (await sandbox.exec("pkg-config", "--cflags", "--libs", "gtk+-3.0")).split(/\s+/);
  await sandbox.exec("cc", join(import.meta.dirname, "drag-source.c"), "-o", program, ...gtk);
  const uris = paths.map((path) => pathToFileURL(path).href);
  const source = await sandbox.processes.start(program, uris, { env: sandbox.env });
  const [from, to] = [await findWindow(sandbox, "Files to drag"), await window.id()];

  // The two programs agree on a drop while the pointer moves, so one that comes too soon is refused.
  const glide = (id: string, x: number) =>
    [0, 20, 40, 60].flatMap((by) => ["mousemove", "--window", id, `${x + by}`, "80", "sleep", "0.4"]);
  await until("the drop", async () => {
    if ((await window.text("body")).includes(outcome)) return true;
    await sandbox.exec(
      "xdotool",
      ...glide(from, 10),
      "mousedown",
      "1",
      ...glide(from, 90),
      ...glide(to, 500),
    );
    await sandbox.exec("xdotool", "mouseup", "1", "sleep", "1");
  });
  await sandbox.processes.stop(source);
}
