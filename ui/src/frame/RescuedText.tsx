// Tells her that the box she was writing in has gone, and takes her text and her next letters.
import { Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { watchTyping } from "../keys/typing";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Field } from "../parts/Field";
import { toast, toastError } from "../parts/Toast";

export function RescuedText() {
  const [text, setText] = useState<string | null>(null);
  useEffect(() => watchTyping(setText), []);
  if (text === null) return null;

  const close = () => setText(null);
  const copy = () =>
    void navigator.clipboard.writeText(text).then(() => toast("Your text is copied"), toastError);
  return (
    <Dialog
      title="This changed while you were typing"
      description="Somebody else answered first, or the check moved on. Close this to see where it stands now."
      footer={
        <>
          <Button icon={Copy} disabled={text === ""} onClick={copy}>
            Copy
          </Button>
          <span className="grow" />
          <Button onClick={close}>Close</Button>
        </>
      }
      onClose={close}
    >
      <Field label="Your text" hint="It is not in the record. Copy it if you still need it.">
        <textarea rows={4} value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
    </Dialog>
  );
}
