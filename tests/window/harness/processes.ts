// The processes that a test starts. Each leads a group of its own, which is ended with it.
import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

/** Generous, since the machine may be busy. No test depends on how long anything takes. */
const PATIENCE_MS = 60_000;
/** Has the system end a program when this process ends, which may be by a signal that nothing can catch. */
const UNTIL_WE_END = ["--pdeathsig", "TERM"];

// A signal to Vitest does not reach this worker, which would go on alone. Vitest traps `process.exit`.
process.once("disconnect", () => process.kill(process.pid, "SIGKILL"));

export class Processes {
  private readonly started: ChildProcess[] = [];

  async start(program: string, args: string[], options: SpawnOptions): Promise<ChildProcess> {
    const command = [...UNTIL_WE_END, program, ...args];
    const child = spawn("setpriv", command, { stdio: "ignore", ...options, detached: true });
    await once(child, "spawn");
    this.started.push(child);
    return child;
  }

  async stop(child: ChildProcess, signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    const isRunning = child.exitCode === null && child.signalCode === null;
    const exited = isRunning ? once(child, "exit") : null;
    signalGroup(child, signal);
    await Promise.race([exited, sleep(10_000, null, { ref: false })]);
    signalGroup(child, "SIGKILL");
    this.started.splice(this.started.indexOf(child), 1);
  }

  /** The latest first, so that the display outlives its clients. */
  async stopAll(): Promise<void> {
    for (const child of this.started.toReversed()) await this.stop(child);
  }

  async stopProgram(program: string): Promise<void> {
    for (const child of this.started.filter((it) => it.spawnargs.includes(program))) await this.stop(child);
  }

  has(pid: number): boolean {
    return this.started.some((child) => child.pid === pid);
  }
}

function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(-pid, signal);
  } catch {
    // The group has ended already.
  }
}

/** Tries `find` until it gives something. An error counts as "not yet", and is the cause if time runs out. */
export async function until<Found>(
  what: string,
  find: () => Promise<Found> | Found,
  patience = PATIENCE_MS,
): Promise<Exclude<NonNullable<Found>, false>> {
  const deadline = Date.now() + patience;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const found = await find();
      if (found) return found as Exclude<NonNullable<Found>, false>;
    } catch (error) {
      cause = error;
    }
    await sleep(100);
  }
  throw new Error(`gave up waiting for ${what}`, { cause });
}
