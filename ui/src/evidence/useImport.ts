// Importing bundles, and saying what they added.
import type { Imported } from "../api/bindings";
import { useChange } from "../api/cache";
import { chooseToOpen } from "../api/files";
import { importBundles } from "../api/upkeep";
import { toast, toastError } from "../parts/Toast";
import { count } from "../parts/wording";

export function useImport() {
  const { mutate, isPending } = useChange(async (paths: string[]) =>
    toast(describe(await importBundles(paths))),
  );

  function importFiles(paths: string[] | null) {
    if (paths?.length) mutate(paths);
  }
  const chooseFiles = () =>
    void chooseToOpen({ title: "Import bundles", multiple: true }).then(importFiles, toastError);
  return { importFiles, chooseFiles, isPending };
}

function describe(bundles: Imported[]): string {
  const total = (field: "records" | "attempts" | "decisions") =>
    bundles.reduce((sum, bundle) => sum + bundle[field], 0);
  const source = count(bundles.length, "bundle");
  if (total("records") === 0) return `Nothing new in ${source}`;
  const decisions = total("decisions") > 0 ? ` and ${count(total("decisions"), "decision")}` : "";
  return `Imported ${count(total("attempts"), "attempt")}${decisions} from ${source}`;
}
