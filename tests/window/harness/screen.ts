// The X windows on a test's desktop. A call to xdotool fails if any window goes meanwhile, so each is repeated.
import { until } from "./processes";
import type { Sandbox } from "./sandbox";

export class Screen {
  constructor(private readonly sandbox: Sandbox) {}

  /** The id of the window that has this title, once it is shown. */
  find(title: string): Promise<string> {
    return until(`the window "${title}"`, () =>
      this.sandbox.exec("xdotool", "search", "--limit", "1", "--onlyvisible", "--name", `^${title}$`),
    );
  }

  isShown(id: string): Promise<boolean> {
    return this.sandbox.exec("xwininfo", "-id", id).then(
      (facts) => facts.includes("IsViewable"),
      () => false,
    );
  }

  /** The window that has the keyboard. */
  active(): Promise<string> {
    return until("an active window", () => this.sandbox.exec("xdotool", "getactivewindow"));
  }

  async activate(id: string): Promise<void> {
    await until(`window ${id} to get the keyboard`, async () => {
      await this.sandbox.exec("xdotool", "windowactivate", id);
      return (await this.sandbox.exec("xdotool", "getactivewindow")) === id;
    });
  }

  async bottomToTop(): Promise<string[]> {
    const stacking = await this.sandbox.exec("xprop", "-root", "_NET_CLIENT_LIST_STACKING");
    return stacking.match(/0x\w+/g)?.map((id) => String(Number(id))) ?? [];
  }

  /** Starts another program for her to work in, and gives it the keyboard. */
  async openEditor(): Promise<string> {
    await this.sandbox.processes.start("xedit", [], { env: this.sandbox.env });
    const editor = await this.find("xedit");
    await this.activate(editor);
    return editor;
  }
}
