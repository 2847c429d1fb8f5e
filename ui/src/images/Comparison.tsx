// One image, or two compared in four ways. Every stage shares one zoom and pan.
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { useState, type CSSProperties, type ReactNode } from "react";
import type { Rect } from "../api/bindings";
import { differenceUrl, useDifference } from "../api/images";
import { imageUrl } from "../api/ipc";
import { Badge } from "../parts/Badge";
import { IconButton } from "../parts/Button";
import type { Size } from "../parts/size";
import { Tabs } from "../parts/Tabs";
import { count, dotted } from "../parts/wording";
import type { ShownImage } from "./shown";
import { Stage } from "./Stage";
import { boxStyle, FITTED, focusedOn, zoomed } from "./viewport";
import "./Images.css";

const MODES = [
  { value: "sideBySide", label: "Side by side", shortcut: "sideBySide" },
  { value: "slider", label: "Slider", shortcut: "slider" },
  { value: "overlay", label: "Overlay", shortcut: "overlay" },
  { value: "changes", label: "Changes", shortcut: "changes" },
] as const;
const ZOOM_STEP = 1.5;
/** More boxes than this would hide the image. The drawing in Changes still shows every pixel. */
const REGIONS_BOXED = 100;

interface Props {
  before: ShownImage | undefined;
  after: ShownImage;
  /** Takes the place of the earlier image's caption. */
  beforeCaption?: ReactNode;
  /** At the right of the tool bar. */
  actions?: ReactNode;
}

export function Comparison({ before, after, beforeCaption, actions }: Props) {
  const [chosenMode, setMode] = useState<(typeof MODES)[number]["value"]>("sideBySide");
  const [viewport, setViewport] = useState(FITTED);
  const [share, setShare] = useState(50);
  const [nextRegion, setNextRegion] = useState(0);
  const [showsMarks, setShowsMarks] = useState(true);
  const mode = before ? chosenMode : "sideBySide";
  const difference = useDifference(before?.digest, after.digest);
  const regions = difference.data?.regions ?? [];
  const sheet = {
    width: Math.max(before?.width ?? 0, after.width),
    height: Math.max(before?.height ?? 0, after.height),
  };
  const isMarked = Boolean(before?.markup ?? after.markup) && mode === "sideBySide";

  const stage = (label: string, content: ReactNode) => (
    <Stage label={label} sheet={sheet} viewport={viewport} onChange={setViewport}>
      {content}
    </Stage>
  );
  const layer = (image: ShownImage) => (
    <Layer key={image.digest} image={image} sheet={sheet} withMarks={isMarked && showsMarks} />
  );
  const boxes = regions
    .slice(0, REGIONS_BOXED)
    .map((region, index) => <span key={index} className="region" style={boxStyle(region, sheet)} />);
  const earlierCaption = before && (beforeCaption ?? <Caption image={before} />);

  function showRegion(region: Rect | undefined) {
    setViewport(region ? focusedOn(region, sheet) : FITTED);
    setNextRegion(region ? nextRegion + 1 : 0);
  }

  return (
    <div className="comparison pane">
      <div className="row wrap">
        {before ? (
          <Tabs label="Compare" tabs={MODES} value={mode} onChange={setMode} />
        ) : (
          <Caption image={after} />
        )}
        {regions.length > 0 && (
          <button type="button" title="Zoom to each in turn" onClick={() => showRegion(regions[nextRegion])}>
            <Badge tone="warn">{count(regions.length, "region")} changed</Badge>
          </button>
        )}
        {difference.data?.changed_pixels === 0 && <Badge tone="good">No change</Badge>}
        {difference.error && (
          <Badge tone="bad" title={difference.error.message}>
            Not compared
          </Badge>
        )}
        <div className="comparison-actions row">{actions}</div>
      </div>
      {before && (
        <div className="comparison-pair">
          {earlierCaption}
          <Caption image={after} />
        </div>
      )}
      <div className="comparison-stages">
        {before && mode === "sideBySide" && stage("The earlier image", layer(before))}
        {mode === "sideBySide" &&
          stage(
            "The image",
            <>
              {layer(after)}
              {!(after.markup && showsMarks) && boxes}
            </>,
          )}
        {before &&
          (mode === "slider" || mode === "overlay") &&
          stage(
            "Both images",
            <div className="blend" data-mode={mode} style={{ "--share": `${share}%` } as CSSProperties}>
              {layer(before)}
              <div className="blend-later">{layer(after)}</div>
            </div>,
          )}
        {before &&
          mode === "changes" &&
          stage(
            "The changes",
            <>
              <img
                className="layer"
                src={differenceUrl(before.digest, after.digest)}
                alt="The changed pixels, in red"
                draggable={false}
              />
              {boxes}
            </>,
          )}
      </div>
      <div className="comparison-foot row muted small">
        {(mode === "slider" || mode === "overlay") && (
          <input
            type="range"
            className="grow"
            aria-label={
              mode === "slider" ? "Where the earlier image ends" : "How strongly the later image shows"
            }
            value={share}
            onChange={(event) => setShare(event.target.valueAsNumber)}
          />
        )}
        {mode !== "slider" && mode !== "overlay" && (
          <span className="grow truncate">
            {dotted(
              before && (before.width !== after.width || before.height !== after.height)
                ? `The size changed from ${sizeOf(before)} to ${sizeOf(after)}`
                : sizeOf(after),
              regions.length > 0 && `${count(difference.data?.changed_pixels ?? 0, "pixel")} changed`,
            )}
          </span>
        )}
        {isMarked && (
          <label className="row">
            <input
              type="checkbox"
              checked={showsMarks}
              onChange={(event) => setShowsMarks(event.target.checked)}
            />
            Show marks
          </label>
        )}
        <IconButton
          label="Zoom out"
          icon={ZoomOut}
          size="small"
          shortcut="zoomOut"
          disabled={viewport.zoom === 1}
          onClick={() => setViewport(zoomed(viewport, 1 / ZOOM_STEP, sheet))}
        />
        <IconButton
          label="Zoom in"
          icon={ZoomIn}
          size="small"
          shortcut="zoomIn"
          onClick={() => setViewport(zoomed(viewport, ZOOM_STEP, sheet))}
        />
        <IconButton
          label="Fit the image"
          icon={Maximize}
          size="small"
          shortcut="zoomToFit"
          disabled={viewport.zoom === 1}
          onClick={() => showRegion(undefined)}
        />
      </div>
    </div>
  );
}

function sizeOf({ width, height }: Size): string {
  return `${width} × ${height}`;
}

function Caption({ image }: { image: ShownImage }) {
  return (
    <div className="row muted">
      <span className="truncate" title={dotted(image.caption, image.name)}>
        {image.caption}
      </span>
      {image.origin === "attached" && (
        <Badge title={`Countersign did not capture ${image.name} itself`}>attached</Badge>
      )}
    </div>
  );
}

function Layer({ image, sheet, withMarks }: { image: ShownImage; sheet: Size; withMarks: boolean }) {
  const [isGone, setIsGone] = useState(false);
  if (isGone) return <p className="layer layer-gone muted">This image has been removed from the store.</p>;
  const markup = withMarks ? image.markup : undefined;
  const notes = markup?.marks.flatMap((mark) => (mark.shape === "note" ? mark.text : [])) ?? [];
  return (
    <img
      className="layer"
      style={boxStyle({ x: 0, y: 0, ...image }, sheet)}
      src={imageUrl(markup?.rendered ?? image.digest)}
      alt={dotted(image.caption, image.name, ...notes)}
      draggable={false}
      onError={() => setIsGone(true)}
    />
  );
}
