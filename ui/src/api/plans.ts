// The code in a plan's prose.
import { useQuery } from "@tanstack/react-query";
import type { PlanOutput, PlanProse } from "./bindings";
import { call } from "./ipc";

const OUTPUT_INTERVAL_MS = 400;

export const runPlanCode = (prose: PlanProse, shown: string) => call("run_plan_code", { prose, shown });

/** The spans and blocks of `markdown` that get a Run button. */
export function useRunnableCode(markdown: string) {
  return useQuery({
    queryKey: ["runnable-code", markdown],
    queryFn: () => call<string[]>("runnable_code", { markdown }),
    staleTime: "static",
  });
}

/** Null unless the plan's shell is open. Not all of its output is stored, so no change announces it. */
export function usePlanOutput(prose: PlanProse) {
  return useQuery({
    queryKey: ["plan-output", prose.file, prose.attempt],
    queryFn: () => call<PlanOutput | null>("plan_output", { prose }),
    staleTime: 0,
    refetchInterval: ({ state }) => (state.data ? OUTPUT_INTERVAL_MS : false),
  });
}
