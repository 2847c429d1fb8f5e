// Follows the text box that she is writing in, so that losing it costs no text and makes no letter a shortcut.
import { actionFor } from "./table";

type TextBox = HTMLInputElement | HTMLTextAreaElement;

/** What was in a box that has gone. */
export interface Rescued {
  /** The box's own. */
  name: string;
  text: string;
}

interface Draft {
  box: TextBox;
  /** She has left it or sent it, so its going is no surprise. */
  isLeft: boolean;
  /** When she last clicked away from it, by the clock of events. */
  clickedAwayAt?: number;
}

/** Queued letters follow each other more closely than this. */
const PAUSE_MS = 150;

let lastLetterAt = -Infinity;
let isWaitingForPause = false;
let draft: Draft | null = null;
let rescue: (rescued: Rescued) => void = () => undefined;

export function isTextBox(target: unknown): target is TextBox {
  const boxes = "textarea, input:not([type=checkbox], [type=radio], [type=range])";
  return target instanceof HTMLElement && target.matches(boxes);
}

/** Calls `onTaken` with the text of a box that goes while she is in it. Returns the way to stop. */
export function watchTyping(onTaken: (rescued: Rescued) => void): () => void {
  rescue = onTaken;
  const end = new AbortController();
  const options = { capture: true, signal: end.signal };
  addEventListener("focusin", onFocus, options);
  addEventListener("input", onInput, options);
  addEventListener("pointerdown", onPointer, options);
  addEventListener("keydown", onKey, options);
  const removals = new MutationObserver(rescueIfTaken);
  removals.observe(document.body, { childList: true, subtree: true });
  return () => {
    end.abort();
    removals.disconnect();
  };
}

/** Says that what happens to the box next is her own doing. */
export function leaveBox(): void {
  if (draft) draft.isLeft = true;
}

/** Call it as a change is sent, and its result if the change is refused: what she wrote is then not spent. */
export function holdDraft(): () => void {
  const held = draft?.box.isConnected && draft.box.value !== "" ? draft.box : null;
  return () => {
    enter(held);
    rescueIfTaken();
  };
}

/** Runs at once, unless letters are still arriving. */
export function afterTyping(run: () => void): void {
  // The first of two quick clicks has yet to disable its button.
  if (isWaitingForPause) return;
  if (performance.now() - lastLetterAt > PAUSE_MS) {
    run();
    return;
  }
  const runIfPaused = (since: number): void =>
    void setTimeout(() => {
      if (lastLetterAt > since) {
        runIfPaused(lastLetterAt);
        return;
      }
      isWaitingForPause = false;
      leaveBox();
      run();
    }, PAUSE_MS);
  isWaitingForPause = true;
  runIfPaused(lastLetterAt);
}

function onInput({ target }: Event): void {
  if (isTextBox(target)) lastLetterAt = performance.now();
  enter(target);
}

function enter(target: EventTarget | null): void {
  if (isTextBox(target)) draft = { box: target, isLeft: false };
}

function onFocus({ target }: FocusEvent): void {
  // A dialog that is taken away hands the focus on before its removal is reported.
  rescueIfTaken();
  // A box gets the focus again whenever the window does.
  if (target === draft?.box) return;
  leaveBox();
  enter(target);
}

function onPointer({ target, timeStamp }: PointerEvent): void {
  if (isTextBox(target)) enter(target);
  else if (draft && !draft.isLeft) draft = { ...draft, isLeft: true, clickedAwayAt: timeStamp };
}

function onKey(event: KeyboardEvent): void {
  if (!draft) return;
  const { box, clickedAwayAt = -Infinity } = draft;
  if (event.timeStamp < clickedAwayAt && !isTextBox(event.target)) {
    // WebKit queues keys apart from clicks, so on a busy machine a click overtakes the last letters.
    event.stopImmediatePropagation();
    box.focus();
  } else if (event.key === "Escape") {
    draft = null;
  } else if (sends(event, box) || actionFor(event, true)) {
    // Keys come in order, so no letter is behind this one.
    lastLetterAt = -Infinity;
    leaveBox();
  }
}

function sends({ key, ctrlKey, metaKey }: KeyboardEvent, box: TextBox): boolean {
  return (
    key === "Enter" && !box.matches("[data-ignores-enter]") && (ctrlKey || metaKey || box.matches("input"))
  );
}

function rescueIfTaken(): void {
  if (!draft || draft.isLeft || draft.box.isConnected) return;
  const { box } = draft;
  draft = null;
  // A box with a name has its own note, and those beside it keep theirs.
  const boxes = box.name ? [box] : [...(box.closest("form")?.querySelectorAll("input, textarea") ?? [box])];
  const text = boxes.flatMap((box) => (isTextBox(box) && box.value ? box.value : [])).join("\n");
  rescue({ name: box.name, text });
}
