// Offers the notes that were never sent and that no box shows, as after a crash or somebody else's decision.
import { Copy, PencilLine } from "lucide-react";
import type { UnsentNote } from "../api/bindings";
import { Button } from "../parts/Button";
import { InlineText } from "../parts/InlineText";
import { useSettled } from "../parts/settled";
import { toast, toastError } from "../parts/Toast";
import { navigate, useRoute } from "../route";
import { rewriteNote, useLeftNotes } from "./unsent";
import "./LeftNotes.css";

export function LeftNotes() {
  const left = useLeftNotes();
  // A box is also gone for the moment in which its attempt loads.
  const settled = useSettled(left.map(({ place }) => place).join("\n")).split("\n");
  const notes = left.filter(({ place }) => settled.includes(place));
  if (notes.length === 0) return null;
  return (
    <section className="left-notes" data-tone="warn" aria-label="Unsent notes">
      {notes.map((note) => (
        <LeftNote key={note.place} note={note} />
      ))}
    </section>
  );
}

function LeftNote({ note: { place, about, attempt, text } }: { note: UnsentNote }) {
  const open = useRoute().params.attempt;
  return (
    <div className="row">
      <PencilLine className="toned" aria-hidden />
      <strong className="toned truncate">
        Unsent note on <InlineText text={about} />
      </strong>
      <p className="grow truncate" title={text}>
        {text}
      </p>
      {attempt !== null && attempt !== open && (
        <Button size="small" onClick={() => navigate("review", { attempt })}>
          Go there
        </Button>
      )}
      <CopyText text={text} size="small" />
      <Button size="small" decides onClick={() => void rewriteNote(place, "")}>
        Discard
      </Button>
    </div>
  );
}

export function CopyText({ text, size }: { text: string; size?: "small" }) {
  const copy = () =>
    void navigator.clipboard.writeText(text).then(() => toast("Your text is copied"), toastError);
  return (
    <Button size={size} icon={Copy} disabled={text === ""} onClick={copy}>
      Copy
    </Button>
  );
}
