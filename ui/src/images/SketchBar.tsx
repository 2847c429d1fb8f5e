// What stands around a sketchpad: its tools and Undo above it, and a hint beneath.
import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useKey } from "../keys/commands";
import { KeyHint } from "../keys/KeyHint";
import { Button } from "../parts/Button";
import { Tabs, type Tab } from "../parts/Tabs";
import type { Shape } from "./sketch";
import type { Tool } from "./Sketchpad";

interface Props {
  tools: Tab<Tool>[];
  tool: Tool;
  onTool: (tool: Tool) => void;
  shapes: Shape[];
  onShapes: (shapes: Shape[]) => void;
  /** Other buttons, before Undo. */
  children: ReactNode;
}

export function SketchBar({ tools, tool, onTool, shapes, onShapes, children }: Props) {
  const next = tools[(tools.findIndex(({ value }) => value === tool) + 1) % tools.length];
  useKey("nextTool", () => next && onTool(next.value));
  return (
    <div className="row">
      <Tabs label="Tool" tabs={tools} value={tool} onChange={onTool} />
      <KeyHint action="nextTool" />
      <span className="grow" />
      {children}
      <Button
        size="small"
        icon={Undo2}
        shortcut="undo"
        disabled={shapes.length === 0}
        onClick={() => onShapes(shapes.slice(0, -1))}
      >
        Undo
      </Button>
    </div>
  );
}

export function SketchHint() {
  return (
    <p className="muted small">
      Drag on the image, or move with the arrow keys (Shift for single pixels) and press Space at each end.
    </p>
  );
}
