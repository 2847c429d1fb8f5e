// Removing a text or an image that should never have been stored.
import { Eraser } from "lucide-react";
import { useState } from "react";
import type { Digest, Purged } from "../api/bindings";
import { useChange } from "../api/cache";
import { purgeImage, purgeText } from "../api/upkeep";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Field } from "../parts/Field";
import { Notice } from "../parts/Notice";
import { toast } from "../parts/Toast";
import { count } from "../parts/wording";

export function PurgeText() {
  const [text, setText] = useState("");
  const purging = useChange(async () => {
    const purged = await purgeText(text);
    setText("");
    return purged;
  });

  return (
    <>
      <p className="muted">
        Replaces a text with <code>[purged]</code> in every console, note and stored check, and in every
        bundle that is imported later. The record says that you did it, but not what the text was. It cannot
        be undone.
      </p>
      <Field
        label="Text to purge"
        hint="To purge an image, open its attempt and use the menu beside the image."
      >
        <textarea
          className="mono"
          rows={2}
          spellCheck={false}
          autoComplete="off"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <Button
        tone="bad"
        icon={Eraser}
        disabled={!text.trim() || purging.isPending}
        onClick={() => purging.mutate()}
      >
        Purge it for good
      </Button>
      <div role="status">{purging.data && <Outcome {...purging.data} />}</div>
    </>
  );
}

function Outcome({ records, attempts, kept_in_names }: Purged) {
  if (kept_in_names > 0) {
    return (
      <Notice
        tone="warn"
        title={`It is still in an id, a path or a name in ${count(kept_in_names, "record")}`}
      >
        Those cannot be rewritten. To be rid of it, start a new store.
      </Notice>
    );
  }
  if (records === 0) return <Notice title="The store does not hold that text" />;
  return (
    <Notice tone="good" title={`Purged from ${count(attempts.length, "attempt")}`}>
      Bundles and reports made earlier still hold it, so change the secret too.
    </Notice>
  );
}

export function PurgeImageDialog({ image, onClose }: { image: Digest; onClose: () => void }) {
  const purging = useChange(async () => {
    toast(`Purged the image from ${count((await purgeImage(image)).attempts.length, "attempt")}`);
    onClose();
  });
  return (
    <Dialog
      title="Purge this image?"
      description="It goes from every attempt that has it, with its marked-up copies. The record says that you did it. It cannot be undone."
      confirm={{
        label: "Purge it for good",
        tone: "bad",
        disabled: purging.isPending,
        run: () => purging.mutate(),
      }}
      onClose={onClose}
    />
  );
}
