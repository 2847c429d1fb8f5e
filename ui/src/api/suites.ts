// Planning and running a suite, and what a run of its categories found.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { AttemptId, SuitePlanView, SuiteRequest, SuiteView } from "./bindings";
import { call } from "./ipc";

export const runSuite = (request: SuiteRequest) => call("run_suite", { request });

/** What `request` would run. The last answer stays while the next is worked out. */
export function useSuitePlan(request: SuiteRequest) {
  return useQuery({
    queryKey: ["suite-plan", request],
    queryFn: () => call<SuitePlanView>("plan_suite", { request }),
    placeholderData: keepPreviousData,
    gcTime: 0,
    meta: { slow: true },
  });
}

/** The whole run that `attempt` belongs to. */
export function useSuiteRun(attempt: AttemptId) {
  return useQuery({ queryKey: ["suite", attempt], queryFn: () => call<SuiteView>("suite", { attempt }) });
}

/** Null until a category has been run. */
export function useLatestSuite() {
  return useQuery({ queryKey: ["latest-suite"], queryFn: () => call<SuiteView | null>("latest_suite") });
}
