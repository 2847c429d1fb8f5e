// A new image, to crop and black out before anything is stored.
import { useRef, useState } from "react";
import type { AttemptId, DraftView } from "../api/bindings";
import { useChange } from "../api/cache";
import { keepDraft } from "../api/images";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import type { Tab } from "../parts/Tabs";
import { blackoutsOf, type Shape } from "./sketch";
import { SketchBar, SketchHint } from "./SketchBar";
import { Sketchpad, type Tool } from "./Sketchpad";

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
      <SketchBar tools={TOOLS} tool={tool} onTool={setTool} shapes={shapes} onShapes={setShapes}>
        <span className="muted" role="status">
          {width} × {height}
        </span>
        <Button size="small" disabled={!crop} onClick={() => setCrop(null)}>
          Whole image
        </Button>
      </SketchBar>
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
