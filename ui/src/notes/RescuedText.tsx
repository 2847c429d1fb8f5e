// Tells her that the box she was writing in has gone, and takes her text and her next letters.
import { useEffect, useState } from "react";
import { watchTyping, type Rescued } from "../keys/typing";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Field } from "../parts/Field";
import { CopyText } from "./LeftNotes";
import { rewriteNote } from "./unsent";

export function RescuedText() {
  const [rescued, setRescued] = useState<Rescued | null>(null);
  useEffect(() => watchTyping(setRescued), []);
  if (rescued === null) return null;

  const { name, text } = rescued;
  const close = () => setRescued(null);
  function goOn(text: string) {
    setRescued({ name, text });
    void rewriteNote(name, text);
  }
  return (
    <Dialog
      title="This changed while you were typing"
      description="Somebody else answered first, or the check moved on. Close this to see where it stands now."
      footer={
        <>
          <CopyText text={text} />
          <span className="grow" />
          <Button onClick={close}>Close</Button>
        </>
      }
      onClose={close}
    >
      <Field label="Your text" hint="It is not in the record. Copy it if you still need it.">
        <textarea rows={4} value={text} onChange={(event) => goOn(event.target.value)} />
      </Field>
    </Dialog>
  );
}
