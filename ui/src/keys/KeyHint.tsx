// A key of the table, drawn as a key cap.
import { KEYS, type KeyAction } from "./table";
import "./keys.css";

export function KeyHint({ action }: { action: KeyAction }) {
  const cap = KEYS[action].chord
    .replace("Shift+", "⇧ ")
    .replace("ArrowLeft", "←")
    .replace("ArrowRight", "→")
    .replace(/\+(?=.)/g, " ");
  // Drawn by CSS, so that a button's name and text stay "Approve" and not "Approve ⇧ Y".
  return <kbd className="key-hint" data-cap={cap} aria-hidden />;
}
