// Running a hook playbook, and what its tests recorded.
import { useQuery } from "@tanstack/react-query";
import type { Digest, HookDetail, HookOptions } from "./bindings";
import { call } from "./ipc";
import { evidenceText } from "./review";

export const runPlaybook = (file: string, options: HookOptions, jobs: number) =>
  call("run_playbook", { file, options, jobs });

/** Null once it has been removed from the store. */
export function useHookDetail(blob: Digest) {
  return useQuery({
    queryKey: ["hook-detail", blob],
    queryFn: async () => JSON.parse((await evidenceText(blob)) ?? "null") as HookDetail | null,
    staleTime: "static",
  });
}
