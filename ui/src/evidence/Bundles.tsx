// Taking in other machines' evidence, and handing this one's on.
import { save } from "@tauri-apps/plugin-dialog";
import { FileDown, FileUp } from "lucide-react";
import { useState } from "react";
import { useChange } from "../api/cache";
import { exportBundle } from "../api/upkeep";
import { useProject } from "../frame/project";
import { Button } from "../parts/Button";
import { toast } from "../parts/Toast";
import { count, lastSegment } from "../parts/wording";
import { useImport } from "./useImport";

export function Bundles() {
  const project = useProject();
  const { chooseFiles, isPending } = useImport();
  const [everything, setEverything] = useState(false);

  const saving = useChange(async () => {
    const path = await save({
      title: "Save the bundle",
      defaultPath: `${project.root}/${project.name}-evidence.zip`,
      filters: [{ name: "Bundle", extensions: ["zip"] }],
    });
    if (path === null) return;
    const { attempts } = await exportBundle(path, everything);
    toast(`Saved ${lastSegment(path)} with ${count(attempts, "attempt")}`);
  });

  return (
    <>
      <section className="upkeep-card stack">
        <h3>Import</h3>
        <p className="muted">
          Drop bundles from CI or from another reviewer anywhere on the window. Nothing in them is run, and if
          one is damaged, none is imported.
        </p>
        <Button icon={FileUp} disabled={isPending} onClick={chooseFiles}>
          {isPending ? "Importing…" : "Import bundles…"}
        </Button>
      </section>
      <section className="upkeep-card stack">
        <h3>Export</h3>
        <p className="muted">
          The latest attempt of every check, with its console, images and decisions. Another machine that
          imports it can judge the gate.
        </p>
        <div className="row wrap">
          <Button icon={FileDown} disabled={saving.isPending} onClick={() => saving.mutate()}>
            Export a bundle…
          </Button>
          <label className="row">
            <input
              type="checkbox"
              checked={everything}
              onChange={(event) => setEverything(event.target.checked)}
            />
            With all earlier attempts too
          </label>
        </div>
      </section>
    </>
  );
}
