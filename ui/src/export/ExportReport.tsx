// The ways into the export dialog: a button on a screen, and a command in the palette.
import { FileDown } from "lucide-react";
import { useState } from "react";
import { useCommand } from "../keys/commands";
import { Button } from "../parts/Button";
import { ExportDialog, type Subject } from "./ExportDialog";

/** While it is shown, the palette's command has the same subject. */
export function ExportButton(subject: Subject) {
  const { show, dialog } = useExportDialog(subject);
  return (
    <>
      <Button icon={FileDown} onClick={show}>
        Export report
      </Button>
      {dialog}
    </>
  );
}

/** Offers the whole project's report on every screen. */
export function ExportCommand() {
  return useExportDialog({}).dialog;
}

function useExportDialog(subject: Subject) {
  const [isOpen, setIsOpen] = useState(false);
  const show = () => setIsOpen(true);
  useCommand("Export report…", show);
  return { show, dialog: isOpen && <ExportDialog {...subject} onClose={() => setIsOpen(false)} /> };
}
