// The real window, driven through WebKitWebDriver. Things are found by the text that a reviewer sees.
import axe, { type AxeResults } from "axe-core";
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { dirname } from "node:path";
import { Capabilities, Key, WebDriver, type WebElement } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http";
import { aimAt, findControl, findField, hasLanded, isLoaded, painted, visibleText } from "./page";
import { pictureOf } from "./pixels";
import { until } from "./processes";
import type { Sandbox } from "./sandbox";

export interface WindowOptions {
  args: string[];
  theme?: "light" | "dark";
  size?: [width: number, height: number];
  /** Added to the sandbox's. Undefined removes one. */
  env?: NodeJS.ProcessEnv;
}

const NAMED_KEYS: Record<string, string> = {
  Ctrl: Key.CONTROL,
  Shift: Key.SHIFT,
  Alt: Key.ALT,
  Enter: Key.RETURN,
  Escape: Key.ESCAPE,
  Tab: Key.TAB,
  Space: Key.SPACE,
  Backspace: Key.BACK_SPACE,
  F5: Key.F5,
  ArrowLeft: Key.ARROW_LEFT,
  ArrowRight: Key.ARROW_RIGHT,
  ArrowUp: Key.ARROW_UP,
  ArrowDown: Key.ARROW_DOWN,
};

export class AppWindow {
  private constructor(
    private readonly sandbox: Sandbox,
    private readonly server: ChildProcess,
    readonly driver: WebDriver,
  ) {}

  static async start(
    sandbox: Sandbox,
    binary: string,
    { args, theme, size, env }: WindowOptions,
  ): Promise<AppWindow> {
    const port = await freePort();
    const server = await sandbox.processes.start("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], {
      cwd: sandbox.folder,
      env: {
        ...sandbox.env,
        TAURI_WEBVIEW_AUTOMATION: "true",
        GTK_THEME: theme === "dark" ? "Adwaita:dark" : "Adwaita",
        ...env,
      },
    });
    const url = `http://127.0.0.1:${port}`;
    await until("WebKitWebDriver", () => fetch(`${url}/status`));
    const wanted = new Capabilities({ "webkitgtk:browserOptions": { binary, args } });
    const window = new AppWindow(
      sandbox,
      server,
      WebDriver.createSession(new Executor(new HttpClient(url)), wanted),
    );
    await window.driver.manage().setTimeouts({ script: 120_000 });
    await until("the first screen", () => window.driver.executeScript<boolean>(isLoaded));
    if (size) await window.resize(...size);
    return window;
  }

  /** The text of the open dialog, or else of the window. `within` is a CSS selector. */
  text(within?: string): Promise<string> {
    return this.driver.executeScript<string>(visibleText, within);
  }

  async see(text: string | RegExp, within?: string): Promise<void> {
    await this.waitFor(`"${String(text)}"`, async () => has(await this.text(within), text));
  }

  async seeNo(text: string | RegExp, within?: string): Promise<void> {
    await this.waitFor(`"${String(text)}" to go`, async () => !has(await this.text(within), text));
  }

  /** The enabled button, link, tab or menu item with that name, or else the first whose name starts so. */
  control(name: string, within?: string): Promise<WebElement> {
    return this.waitFor(`a control named "${name}"`, () =>
      this.driver.executeScript<WebElement | null>(findControl, name, within),
    );
  }

  async click(name: string, within?: string): Promise<void> {
    await until(`"${name}" to take a click`, async () => {
      const control = await this.control(name, within);
      await this.driver.executeScript(aimAt, control);
      await control.click();
      return this.driver.executeScript<boolean>(hasLanded);
    });
  }

  /** The box whose label starts with `label`. */
  field(label: string): Promise<WebElement> {
    return this.waitFor(`a box labelled "${label}"`, () =>
      this.driver.executeScript<WebElement | null>(findField, label),
    );
  }

  async fill(label: string, text: string): Promise<void> {
    // A click could miss, since a dialog moves when a message appears in it.
    await this.driver.executeScript("arguments[0].focus()", await this.field(label));
    await this.press("Ctrl+A", "Backspace");
    await this.type(text);
  }

  /** Picks from the list whose label starts with `label`. */
  async choose(label: string, option: string): Promise<void> {
    const list = await this.field(label);
    await (await until(option, () => list.findElement({ xpath: `option[.="${option}"]` }))).click();
  }

  /** Chords as the ? sheet writes them: "J", "Shift+Y", "Ctrl+Enter". */
  async press(...chords: string[]): Promise<void> {
    for (const chord of chords) {
      const keys = chord.split("+").map((name) => NAMED_KEYS[name] ?? name.toLowerCase());
      const actions = this.driver.actions({ async: true });
      keys.forEach((key) => actions.keyDown(key));
      keys.toReversed().forEach((key) => actions.keyUp(key));
      await actions.perform();
    }
  }

  /** Waits until the button is there and enabled, and then uses its key. */
  async pressFor(button: string, chord: string): Promise<void> {
    await this.control(button);
    await this.press(chord);
  }

  /** Runs the file's checks that are not signed off, and agrees to their commands. */
  async trustAndRun(): Promise<void> {
    await this.click("Run what is not signed off");
    await this.click("Trust and run");
    await this.seeNo("Trust and run");
  }

  /** Types into whatever has the focus. */
  async type(text: string): Promise<void> {
    await this.driver.switchTo().activeElement().sendKeys(text);
  }

  /** The X window's id, for xdotool. */
  id(): Promise<string> {
    return until("the X window", () =>
      this.sandbox.exec("xdotool", "search", "--onlyvisible", "--name", "^Countersign$"),
    );
  }

  async pid(): Promise<number> {
    return Number(await this.sandbox.exec("xdotool", "getwindowpid", await this.id()));
  }

  async resize(width: number, height: number): Promise<void> {
    const id = await this.id();
    await this.sandbox.exec("xdotool", "windowmove", id, "0", "0", "windowsize", id, `${width}`, `${height}`);
    await until("the new size", () =>
      this.driver.executeScript<boolean>(`return innerWidth === ${width} && innerHeight === ${height}`),
    );
  }

  /** A PNG in base64. */
  async picture(): Promise<string> {
    await this.driver.executeScript(painted);
    return pictureOf(this.sandbox, await this.id());
  }

  async screenshot(path: string): Promise<void> {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, await this.picture(), "base64");
  }

  /** The serious and critical problems that axe-core finds on the screen as it is now. */
  async accessibilityProblems(): Promise<string[]> {
    if (await this.driver.executeScript<boolean>("return !window.axe"))
      await this.driver.executeScript(axe.source);
    const violations = await this.driver.executeScript<AxeResults["violations"]>(
      "return axe.run({ preload: false, resultTypes: ['violations'] }).then((results) => results.violations)",
    );
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary ?? ""}`),
      );
  }

  /** Ends the process without warning, as a power cut would. */
  async kill(): Promise<void> {
    await this.sandbox.processes.stop(this.server, "SIGKILL");
    this.sandbox.windows.splice(this.sandbox.windows.indexOf(this), 1);
  }

  private async waitFor<Found>(what: string, find: () => Promise<Found>) {
    try {
      return await until(what, find);
    } catch (cause) {
      throw new Error(`gave up waiting for ${what}. The window says:\n${await this.text("body")}`, { cause });
    }
  }
}

function has(text: string, wanted: string | RegExp): boolean {
  return typeof wanted === "string" ? text.includes(wanted) : wanted.test(text);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
