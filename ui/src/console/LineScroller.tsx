// Scrolls through any number of lines. Past the height that an element may have, the scroll bar is scaled down.
import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  type KeyboardEvent,
  type ReactNode,
} from "react";
import { useSize } from "../parts/size";

const LINE_HEIGHT = 19;
/** WebKit lays out no more than 33 million pixels, and scrolls by whole ones only up to 16 million. */
const TALLEST = 8_000_000;

/** A line to keep at the top or in the middle of the view, or the end, which is followed as it grows. */
export type Position = { anchor: "top" | "middle"; line: number } | { anchor: "end" };

interface Props {
  total: number;
  position: Position;
  onMove: (position: Position) => void;
  row: (line: number) => ReactNode;
}

export function LineScroller({ total, position, onMove, row }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const linesInView = height / LINE_HEIGHT;
  const lastTop = Math.max(0, total - linesInView);
  const top = Math.max(0, Math.min(lastTop, topOf(position, linesInView)));
  const isScaled = lastTop * LINE_HEIGHT > TALLEST;
  const pixelsPerLine = isScaled ? TALLEST / lastTop : LINE_HEIGHT;
  const isOff = (element: Element) => Math.abs(element.scrollTop - top * pixelsPerLine) > 1;
  const moveTo = (line: number) =>
    onMove(line >= lastTop - 0.5 ? { anchor: "end" } : { anchor: "top", line });

  const placeScrollBar = useEffectEvent((element: Element) => {
    if (isOff(element)) element.scrollTop = top * pixelsPerLine;
  });
  useLayoutEffect(() => {
    if (scroller.current) placeScrollBar(scroller.current);
  }, [top, pixelsPerLine, height]);

  // On a scaled bar, the browser's own turn of the wheel would skip lines.
  const turnWheel = useEffectEvent((event: WheelEvent) => {
    if (Math.abs(event.deltaY) <= Math.abs(event.deltaX)) return;
    event.preventDefault();
    moveTo(top + event.deltaY / LINE_HEIGHT);
  });
  useEffect(() => {
    const element = scroller.current;
    if (!isScaled || !element) return;
    const listener = (event: WheelEvent) => turnWheel(event);
    element.addEventListener("wheel", listener, { passive: false });
    return () => element.removeEventListener("wheel", listener);
  }, [isScaled]);

  function moveByKey(event: KeyboardEvent) {
    const page = Math.max(1, Math.floor(linesInView) - 1);
    const steps: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -total,
      End: total,
    };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    moveTo(Math.max(0, top + step));
  }

  const first = Math.floor(top);
  const shown = Math.min(total - first, Math.ceil(linesInView) + 1);
  return (
    <div
      ref={scroller}
      className="console-scroller scroll mono"
      role="group"
      aria-label="Console output"
      tabIndex={0}
      onKeyDown={moveByKey}
      onScroll={({ currentTarget }) => {
        // A resize moves the bar too, before the new height is known here.
        const isResizing = currentTarget.clientHeight !== height;
        if (isOff(currentTarget) && !isResizing) moveTo(currentTarget.scrollTop / pixelsPerLine);
      }}
    >
      <div className="console-track" style={{ height: lastTop * pixelsPerLine + height }}>
        <div className="console-view" style={{ height, lineHeight: `${LINE_HEIGHT}px` }}>
          <div style={{ marginTop: Math.round((first - top) * LINE_HEIGHT) }}>
            {Array.from({ length: shown }, (_, index) => row(first + index))}
          </div>
        </div>
      </div>
    </div>
  );
}

function topOf(position: Position, linesInView: number): number {
  if (position.anchor === "end") return Infinity;
  return position.anchor === "top" ? position.line : position.line - Math.floor((linesInView - 1) / 2);
}
