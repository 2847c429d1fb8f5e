// Moving evidence between machines, and looking after the store.
import { useQuery } from "@tanstack/react-query";
import type { Checkup, Digest, Exported, Imported, Pruning, Purged, Verification } from "./bindings";
import { call } from "./ipc";

export const importBundles = (paths: string[]) => call<Imported[]>("import_bundles", { paths });
export const exportBundle = (path: string, everything: boolean, round: string | null) =>
  call<Exported>("export_bundle", { path, everything, round });
export const prune = (days: number) => call<Pruning>("prune", { days });
export const purgeText = (text: string) => call<Purged>("purge_text", { text });
export const purgeImage = (image: Digest) => call<Purged>("purge_image", { image });

/** These read the whole store or try the machine, so they run when shown, and not on every change. */
const ONCE_PER_LOOK = { staleTime: "static", gcTime: 0 } as const;

export function useVerification() {
  return useQuery({ queryKey: ["verify"], queryFn: () => call<Verification>("verify"), ...ONCE_PER_LOOK });
}

export function usePrunePreview(days: number) {
  const queryFn = () => call<Pruning>("preview_prune", { days });
  return useQuery({ queryKey: ["prune", days], queryFn, ...ONCE_PER_LOOK });
}

export function useCheckups() {
  return useQuery({ queryKey: ["doctor"], queryFn: () => call<Checkup[]>("doctor"), ...ONCE_PER_LOOK });
}
