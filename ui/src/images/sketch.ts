// What a reviewer draws on an image, and how it is painted.
import type { Mark, Point, Rect } from "../api/bindings";
import type { Size } from "../parts/size";
import { clamp } from "./viewport";

/** A mark is kept beside the image. A blackout changes its pixels. */
export type Shape = Mark | { shape: "blackout"; rect: Rect };

export const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const INK = "#cc2431";
const PAPER = "#ffffff";

/** Null if the corners enclose nothing. */
export function rectBetween(one: Point, other: Point): Rect | null {
  const [width, height] = [Math.abs(one.x - other.x), Math.abs(one.y - other.y)];
  return width > 0 && height > 0
    ? { x: Math.min(one.x, other.x), y: Math.min(one.y, other.y), width, height }
    : null;
}

/** A box whose line leaves `area` itself in view. Null if the image has none of it. */
export function boxAround({ x, y, width, height }: Rect, image: Size): Rect | null {
  const gap = Math.round(5 * unitOf(image));
  const corner = (x: number, y: number) => ({ x: clamp(x, 0, image.width), y: clamp(y, 0, image.height) });
  return rectBetween(corner(x - gap, y - gap), corner(x + width + gap, y + height + gap));
}

/** Marks grow with the image, so that they can still be read when it is scaled to fit. */
function unitOf({ width, height }: Size): number {
  return Math.max(1, width / 700, height / 700);
}

export function blackoutsOf(shapes: Shape[]): Rect[] {
  return shapes.flatMap((shape) => (shape.shape === "blackout" ? shape.rect : []));
}

/** Clears the canvas, which has the image's size, and paints `shapes` on it. */
export function paint(canvas: HTMLCanvasElement, shapes: Shape[]): void {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "black";
  for (const { x, y, width, height } of blackoutsOf(shapes)) pen.fillRect(x, y, width, height);
  const unit = unitOf(canvas);
  for (const shape of shapes)
    if (shape.shape === "box" || shape.shape === "arrow") paintLines(pen, shape, unit);
  const notes = shapes.filter((shape) => shape.shape === "note");
  notes.forEach(({ at, text }, index) =>
    paintNote(pen, at, text ? `${index + 1} · ${text}` : `${index + 1}`, unit),
  );
}

/** A PNG of the marks alone, for the engine to lay over the image. */
export async function layerOf(marks: Mark[], { width, height }: Size): Promise<Uint8Array> {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  paint(canvas, marks);
  const png = await new Promise<Blob | null>((done) => canvas.toBlob(done));
  if (!png) throw new Error("this image is too large to mark up\nattach a smaller part of it");
  return new Uint8Array(await png.arrayBuffer());
}

function paintLines(
  pen: CanvasRenderingContext2D,
  mark: Exclude<Mark, { shape: "note" }>,
  unit: number,
): void {
  const path = new Path2D();
  if (mark.shape === "box") {
    path.rect(mark.rect.x, mark.rect.y, mark.rect.width, mark.rect.height);
  } else {
    const { from, to } = mark;
    const back = Math.atan2(from.y - to.y, from.x - to.x);
    const barb = (turn: number) => ({
      x: to.x + 14 * unit * Math.cos(back + turn),
      y: to.y + 14 * unit * Math.sin(back + turn),
    });
    for (const end of [from, barb(0.5), barb(-0.5)]) {
      path.moveTo(to.x, to.y);
      path.lineTo(end.x, end.y);
    }
  }
  // The pale rim keeps it visible on red.
  Object.assign(pen, { lineCap: "round", lineJoin: "round", strokeStyle: PAPER, lineWidth: 5 * unit }).stroke(
    path,
  );
  Object.assign(pen, { strokeStyle: INK, lineWidth: 3 * unit }).stroke(path);
}

/** A label whose top left corner is `at`, unless that would take it off the image. */
function paintNote(pen: CanvasRenderingContext2D, at: Point, text: string, unit: number): void {
  const [padding, lineHeight] = [7 * unit, 19 * unit];
  pen.font = `600 ${14 * unit}px ${getComputedStyle(document.body).fontFamily}`;
  const widest = Math.min(320 * unit, pen.canvas.width - 2 * padding);
  const lines = wrapped(text, (line) => pen.measureText(line).width <= widest);
  const width = Math.min(widest, Math.max(...lines.map((line) => pen.measureText(line).width))) + 2 * padding;
  const height = lines.length * lineHeight + padding;
  const [x, y] = [
    Math.max(0, Math.min(at.x, pen.canvas.width - width)),
    Math.max(0, Math.min(at.y, pen.canvas.height - height)),
  ];

  const label = new Path2D();
  label.roundRect(x, y, width, height, 5 * unit);
  Object.assign(pen, { strokeStyle: PAPER, lineWidth: 2 * unit }).stroke(label);
  Object.assign(pen, { fillStyle: INK }).fill(label);
  Object.assign(pen, { fillStyle: PAPER, textBaseline: "middle" });
  lines.forEach((line, index) =>
    pen.fillText(line, x + padding, y + padding / 2 + (index + 0.5) * lineHeight, widest),
  );
}

function wrapped(text: string, fits: (line: string) => boolean): string[] {
  return text.split(" ").reduce<string[]>((lines, word) => {
    const longer = `${lines.at(-1) ?? ""} ${word}`;
    return lines.length > 0 && fits(longer) ? lines.with(-1, longer) : [...lines, word];
  }, []);
}
