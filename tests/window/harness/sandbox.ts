// A scratch project, home and desktop, with the two real binaries to run in them.
import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { startDesktop } from "./desktop";
import { Processes } from "./processes";
import { Screen } from "./screen";
import { AppWindow, type WindowOptions } from "./window";

export const REPOSITORY = resolve(import.meta.dirname, "../../..");
export const REVIEWER = "QA reviewer";

export function binary(name: "countersign" | "countersign-desktop"): string {
  const path = resolve(REPOSITORY, process.env.CARGO_TARGET_DIR ?? "target", "debug", name);
  if (!existsSync(path)) throw new Error(`${path} is missing: run \`cargo build\` first`);
  return path;
}

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export class Sandbox {
  /** A git repository, whose user is `REVIEWER`. */
  readonly project: string;
  readonly home: string;
  readonly screen = new Screen(this);
  readonly windows: AppWindow[] = [];

  private constructor(
    readonly folder: string,
    readonly processes: Processes,
    readonly env: NodeJS.ProcessEnv,
  ) {
    this.project = join(folder, "shop");
    this.home = join(folder, "home");
  }

  static async create(): Promise<Sandbox> {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "countersign-window-")));
    const [home, runtime] = [join(folder, "home"), join(folder, "run")];
    for (const path of [home, runtime, join(folder, "shop")]) mkdirSync(path, { mode: 0o700 });
    writeFileSync(join(home, ".gitconfig"), `[user]\nname = ${REVIEWER}\nemail = rita@example.com\n`);

    const { PATH, COUNTERSIGN_UI_DIR } = process.env;
    const env = {
      PATH,
      COUNTERSIGN_UI_DIR,
      HOME: home,
      XDG_RUNTIME_DIR: runtime,
      LANG: "C.UTF-8",
      TERM: "xterm",
    };
    const sandbox = new Sandbox(folder, new Processes(), env);
    try {
      Object.assign(env, await startDesktop(sandbox.processes, folder, env));
      await sandbox.exec("git", "init", "--initial-branch=main");
      await sandbox.exec("git", "commit", "--allow-empty", "--message=Start");
    } catch (error) {
      await sandbox.dispose();
      throw error;
    }
    return sandbox;
  }

  write(file: string, content: string | Uint8Array): void {
    const path = resolve(this.project, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }

  read(file: string): string {
    return readFileSync(resolve(this.project, file), "utf8");
  }

  has(file: string): boolean {
    return existsSync(resolve(this.project, file));
  }

  /** Whether the process whose id is in the file `pid` is alive. */
  isLingering(): boolean {
    return this.has("pid") && existsSync(`/proc/${Number(this.read("pid"))}/cwd`);
  }

  /** The command lines of the processes that work in the sandbox, less those that the test itself started. */
  strayProcesses(): string[] {
    const pids = readdirSync("/proc").map(Number).filter(Boolean);
    return pids.flatMap((pid) => {
      try {
        const isStray = readlinkSync(`/proc/${pid}/cwd`).startsWith(this.folder) && !this.processes.has(pid);
        return isStray ? readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ") : [];
      } catch {
        // It has ended, or is another user's.
        return [];
      }
    });
  }

  /** Runs a tool, such as git or xdotool, in the project and on the sandbox's desktop. */
  async exec(program: string, ...args: string[]): Promise<string> {
    const { stdout } = await promisify(execFile)(program, args, { cwd: this.project, env: this.env });
    return stdout.trim();
  }

  /** Runs `countersign`. Do not await it at once if it waits for the window. */
  async cli(...args: string[]): Promise<Finished> {
    const options = { cwd: this.project, env: this.env };
    const child = await this.processes.start(binary("countersign"), args, {
      ...options,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const code = new Promise<number | null>((done) => child.once("exit", done));
    const [stdout = "", stderr = ""] = await Promise.all(
      [child.stdout, child.stderr].flatMap((it) => (it ? text(it) : [])),
    );
    return { code: await code, stdout, stderr };
  }

  /** Starts the window, on the project unless `args` say otherwise. */
  async open({ args = [this.project], ...options }: Partial<WindowOptions> = {}): Promise<AppWindow> {
    const window = await AppWindow.start(this, binary("countersign-desktop"), { args, ...options });
    this.windows.push(window);
    return window;
  }

  async dispose(): Promise<void> {
    await this.processes.stopAll();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
