// Starts WebKitWebDriver, and through it the program.
import type { ChildProcess, SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { Capabilities, WebDriver } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http";
import { until, type Processes } from "./processes";

export async function startDriver(
  processes: Processes,
  program: { binary: string; args: string[] },
  options: SpawnOptions,
): Promise<{ server: ChildProcess; driver: WebDriver }> {
  for (let tries = 0; tries < 5; tries++) {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const server = await processes.start("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], options);
    await until("WebKitWebDriver", async () => server.exitCode !== null || (await fetch(`${url}/status`)).ok);
    // It ends at once if another program has taken the port meanwhile.
    if (server.exitCode !== null) continue;
    const wanted = new Capabilities({ "webkitgtk:browserOptions": program });
    const driver = WebDriver.createSession(new Executor(new HttpClient(url)), wanted);
    await driver.manage().setTimeouts({ script: 120_000 });
    return { server, driver };
  }
  throw new Error("WebKitWebDriver does not start");
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
