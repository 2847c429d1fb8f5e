// Lets the gate go on without a check that has left its file, once the reviewer has said why.
import { useState } from "react";
import { useChange } from "../api/cache";
import { nameOf } from "../attempt/describe";
import { RulingDialog } from "../attempt/RulingDialog";
import { Button } from "../parts/Button";

interface Props {
  id: string;
  title: string;
  retire: (note: string) => Promise<unknown>;
}

export function RetireButton({ id, title, retire }: Props) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  const retiring = useChange((note: string) => retire(note).then(close));
  return (
    <>
      <Button size="small" aria-label={`Retire ${id}`} onClick={() => setOpen(true)}>
        Retire…
      </Button>
      {isOpen && (
        <RulingDialog
          ruling="retire"
          subject={nameOf(id, title)}
          isPending={retiring.isPending}
          onConfirm={(note) => retiring.mutate(note)}
          onClose={close}
        />
      )}
    </>
  );
}
