// A new image, to crop and black out before anything is stored.
import { Undo2 } from "lucide-react";
import { useRef, useState } from "react";
import type { AttemptId, DraftView } from "../api/bindings";
import { useChange } from "../api/cache";
import { keepDraft } from "../api/images";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import type { Tab } from "../parts/Tabs";
import { blackoutsOf, type Shape } from "./sketch";
import { SketchHint, Sketchpad, ToolPicker, type Tool } from "./Sketchpad";

const TOOLS: Tab<Tool>[] = [
  { value: "crop", label: "Crop" },
  { value: "blackout", label: "Black out" },
];

export function CropDialog({
  attempt,
  draft,
  onClose,
}: {
  attempt: AttemptId;
  draft: DraftView;
  onClose: () => void;
}) {
  const pad = useRef<HTMLDivElement>(null);
  const [tool, setTool] = useState<Tool>("crop");
  const [crop, setCrop] = useState(draft.crop);
  const [shapes, setShapes] = useState<Shape[]>([]);
  const keep = useChange(() => keepDraft(attempt, draft.image, crop, blackoutsOf(shapes)));
  const isCaptured = draft.origin === "captured";
  const { width, height } = crop ?? draft;
  return (
    <Dialog
      title={isCaptured ? "Crop the screenshot" : "Attach an image"}
      description={`Nothing is stored until you keep it. ${isCaptured ? "The crop is remembered for this check." : "It will be labelled as attached."}`}
      size="full"
      confirm={{
        label: "Keep",
        disabled: keep.isPending,
        run: () => keep.mutate(undefined, { onSuccess: onClose }),
      }}
      footer={<SketchHint />}
      onClose={onClose}
    >
      <div className="row">
        <ToolPicker tools={TOOLS} tool={tool} onChange={setTool} />
        <span className="grow" />
        <span className="muted" role="status">
          {width} × {height}
        </span>
        <Button size="small" disabled={!crop} onClick={() => setCrop(null)}>
          Whole image
        </Button>
        <Button
          size="small"
          icon={Undo2}
          shortcut="undo"
          disabled={shapes.length === 0}
          onClick={() => setShapes(shapes.slice(0, -1))}
        >
          Undo blackout
        </Button>
      </div>
      <Sketchpad
        ref={pad}
        image={draft.image}
        size={draft}
        tool={tool}
        shapes={shapes}
        onDraw={(shape) => setShapes([...shapes, shape])}
        crop={crop}
        onCrop={setCrop}
      />
    </Dialog>
  );
}
