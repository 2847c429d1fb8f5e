// The ways into the Evidence dialog, and bundles that are dropped on the window.
import { useState } from "react";
import { useDrop } from "../api/drops";
import { useCommand } from "../keys/commands";
import { deferred } from "../parts/deferred";
import { isImageFile } from "../parts/imageFiles";
import type { Topic } from "./EvidenceDialog";
import { useImport } from "./useImport";

const EvidenceDialog = deferred(async () => (await import("./EvidenceDialog")).EvidenceDialog);

export function useEvidenceDialog() {
  const [topic, setTopic] = useState<Topic | null>(null);
  const { importFiles, chooseFiles } = useImport();

  useDrop("window", (paths) => {
    importFiles(paths.filter((path) => !isImageFile(path)));
    return [];
  });
  useCommand("Import bundles of evidence…", chooseFiles);
  useCommand("Export a bundle of evidence…", () => setTopic("bundles"));
  useCommand("Verify the evidence", () => setTopic("verify"));
  useCommand("Prune old evidence…", () => setTopic("prune"));
  useCommand("Purge a secret from the evidence…", () => setTopic("purge"));
  useCommand("Doctor: check this machine", () => setTopic("doctor"));

  return {
    show: () => setTopic("bundles"),
    dialog: topic && <EvidenceDialog topic={topic} onTopic={setTopic} onClose={() => setTopic(null)} />,
  };
}
