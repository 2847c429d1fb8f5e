// A second reviewer, who answers in `countersign review`.
import { until } from "./processes";
import { binary, type Sandbox } from "./sandbox";

/** Starts it on a terminal of its own, and waits for its first checkpoint. */
export async function reviewInTerminal(sandbox: Sandbox) {
  const terminal = await sandbox.processes.start("script", ["-qc", '"$PROGRAM" review', "/dev/null"], {
    cwd: sandbox.project,
    env: { ...sandbox.env, PROGRAM: binary("countersign") },
    stdio: "pipe",
  });
  let screen = "";
  terminal.stdout?.setEncoding("utf8").on("data", (chunk: string) => (screen += chunk));
  const see = (text: string) => until(`"${text}" in the terminal`, () => screen.includes(text));
  await see("quit> ");
  return { see, type: (line: string) => terminal.stdin?.write(`${line}\n`) };
}
