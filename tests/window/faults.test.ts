// What the window does when things go wrong around it: kills, crowds, a rival reviewer and a lost display.
import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import {
  failing,
  passing,
  reviewInTerminal,
  subjective,
  task,
  test,
  until,
  type AppWindow,
  type Sandbox,
} from "./harness";

/** `make soak` sets it. */
const KILLS = Number(process.env.COUNTERSIGN_TEST_KILLS ?? 2);

/** It never ends, and one of its processes is out of reach of a signal to the group. */
const ENDLESS = task(
  "T9",
  "It serves",
  "Action: `setsid sleep 600` (background)",
  "Action: `touch serving; while sleep 0.05; do echo tick; done` (timeout 10m)",
  "Assert: Exit code 0",
);

interface Summary {
  attempt: string;
  task_id: string;
  state: string;
  ending: string | null;
  decision: { note: string | null } | null;
}

const numbered = (count: number, write: (id: string) => string) =>
  Array.from({ length: count }, (_, index) => write(`T${index + 1}`)).join("");

/** A number below `limit` that looks random, and is the same for the same `seed`. */
const chance = (seed: string, limit: number) =>
  createHash("sha256").update(seed).digest().readUInt32BE() % limit;

async function history(sandbox: Sandbox, ...options: string[]): Promise<Summary[]> {
  return JSON.parse((await sandbox.cli("history", "--json", ...options)).stdout) as Summary[];
}

async function expectIntact(sandbox: Sandbox): Promise<void> {
  expect(await sandbox.cli("verify")).toMatchObject({ code: 0 });
}

/** Approves whatever comes up until the window is gone, and adds to `shown` each task that it says is approved. */
async function approveWhileAlive(window: AppWindow, shown: Set<string>): Promise<void> {
  for (;;) {
    await window.press("Shift+Y");
    const id = /Approved (T\d+)/.exec(await window.text(".toasts"))?.[1];
    if (id) shown.add(id);
  }
}

/** Has the window run checks and approve them, and kills it meanwhile. Returns what it had shown as approved. */
async function killAtWork(sandbox: Sandbox, round: number): Promise<Set<string>> {
  const window = await sandbox.open();
  const [pid, shown] = [await window.pid(), new Set<string>()];
  await window.click("Checks");
  await (round === 0 ? window.trustAndRun() : window.click("Run what is not signed off"));
  // Until it knows of this run, Review would open what the last kill interrupted, and stay on it.
  await window.see("Stop");
  await window.click("Review");

  const approving = approveWhileAlive(window, shown).catch(() => null);
  // Counting approvals and not time, the kills are spread alike on a quick machine and on a busy one.
  await until("approvals", () => shown.size >= (round === 0 ? 2 : chance(`approvals ${round}`, 4)));
  await sleep(chance(`delay ${round}`, 300));
  process.kill(pid, "SIGKILL");

  await expect.poll(() => sandbox.strayProcesses()).toEqual([]);
  await window.kill();
  await approving;
  return shown;
}

test(
  "a kill at any moment loses no decision that was shown, and leaves no process",
  { timeout: (KILLS + 1) * 150_000 },
  async ({ sandbox }) => {
    let earlier: string[] = [];
    for (let round = 0; round < KILLS; round++) {
      // Under a new title, the last round's approvals are stale and the tasks run again.
      sandbox.write("tasks.md", numbered(8, (id) => subjective(id, `Round ${round}`)) + ENDLESS);
      const shown = [...(await killAtWork(sandbox, round))];

      const attempts = await history(sandbox);
      const approved = attempts.filter((it) => it.state === "approved");
      const added = approved.filter((it) => !earlier.includes(it.attempt)).map((it) => it.task_id);
      expect(added).toEqual(expect.arrayContaining(shown));
      expect(approved).toHaveLength(earlier.length + added.length);
      earlier = approved.map((it) => it.attempt);
      expect(attempts.filter((it) => it.ending === null)).toEqual([]);
      expect(attempts.find((it) => it.task_id === "T9")).toMatchObject({
        ending: "interrupted",
        state: "waiting",
      });
      console.info(`Kill ${round + 1}: ${shown.length} decisions shown, ${added.length} stored`);
    }
    await expectIntact(sandbox);
  },
);

test("the window takes decisions while sixteen runs write", async ({ sandbox }) => {
  sandbox.write("decided.md", numbered(3, subjective));
  await sandbox.cli("run", "decided.md");
  const window = await sandbox.open();
  const writes =
    "Action: `touch started-$$; until test -e decided; do echo tick; sleep 0.2; done` (timeout 10m)";
  sandbox.write("crowd.md", task("W1", "It writes", writes, "Assert: Exit code 0") + passing("W2"));

  const runs = Array.from({ length: 16 }, () => sandbox.cli("run", "crowd.md"));
  await until("the runs", async () => (await sandbox.exec("ls")).match(/started-/g)?.length === 16);
  for (const id of ["T1", "T2", "T3"]) {
    await window.see(id, "h1");
    await window.pressFor("Approve", "Shift+Y");
    await window.seeToast(`Approved ${id}`);
  }
  sandbox.write("decided", "");

  for (const run of await Promise.all(runs)) expect(run).toMatchObject({ code: 0 });
  expect(await history(sandbox, "--state", "approved")).toHaveLength(3 + 16 * 2);
  await window.see("Nothing is waiting");
  await expectIntact(sandbox);
});

test("of the window and a terminal, the first to decide wins and the other is told", async ({ sandbox }) => {
  sandbox.write("tasks.md", failing("T1") + failing("T2"));
  await sandbox.cli("run", "tasks.md");
  const [window, terminal] = [await sandbox.open(), await reviewInTerminal(sandbox)];

  await window.fill("Note", "From the window");
  await window.click("Reject");
  await window.see("T2", "h1");
  terminal.type("approve Too late");
  await terminal.see("has already rejected it");

  await window.click("Approve as a waiver");
  await window.fill("Why is it acceptable?", "Half written");
  terminal.type("reject From the terminal");
  await window.see(/Rejected by you.*From the terminal/, ".decision-bar");

  const notes = (await history(sandbox)).map((it) => [it.state, it.decision?.note]);
  expect(notes).toEqual([
    ["rejected", "From the terminal"],
    ["rejected", "From the window"],
  ]);
});

test("a display that goes away interrupts the window's run, and leaves no process", async ({ sandbox }) => {
  sandbox.write("tasks.md", subjective("T1") + ENDLESS);
  const window = await sandbox.open();
  await window.trustAndRun();
  await window.click("Review");
  await window.click("Approve");
  await window.seeToast("Approved T1");
  await until("the server", () => sandbox.has("serving"));

  await sandbox.processes.stopProgram("Xvfb");
  await expect.poll(() => sandbox.strayProcesses()).toEqual([]);
  expect(await history(sandbox)).toMatchObject([{ ending: "interrupted" }, { state: "approved" }]);
  expect(await sandbox.cli("gate")).toMatchObject({ code: 3 });
  await expectIntact(sandbox);
});

test("a decision is refused, and not lost, once the store has been deleted", async ({ sandbox }) => {
  sandbox.write("tasks.md", subjective("T1"));
  await sandbox.cli("run", "tasks.md");
  const window = await sandbox.open();
  await window.control("Approve");
  rmSync(join(sandbox.project, ".git/countersign"), { recursive: true });
  await window.click("Approve");
  await window.see("was moved or deleted");
});
