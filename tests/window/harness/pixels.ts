// What an X window really shows. WebDriver never gives a picture under the renderer that we use with no GPU.
import { until } from "./processes";
import type { Sandbox } from "./sandbox";

function read(sandbox: Sandbox, id: string, filter: string): Promise<string> {
  const script = `xwd -silent -nobdrs -id "$0" | xwdtopnm | pamdepth 255 | ${filter}`;
  // It fails while the window is hidden, as it is during a capture.
  return until(`a picture of window ${id}`, () => sandbox.exec("bash", "-o", "pipefail", "-c", script, id));
}

/** A PNG in base64. */
export function pictureOf(sandbox: Sandbox, id: string): Promise<string> {
  return read(sandbox, id, "pnmtopng | base64 -w0");
}

/** Red, green and blue, from 0 to 255. */
export async function colourAt(sandbox: Sandbox, id: string, x: number, y: number): Promise<number[]> {
  const pixel = await read(sandbox, id, `pamcut ${Math.round(x)} ${Math.round(y)} 1 1 | pnmtoplainpnm`);
  return pixel.split(/\s+/).slice(-3).map(Number);
}
