// The cache of queries. Every query is fetched again when the shell reports a change.
import { QueryClient, useMutation, type Query } from "@tanstack/react-query";
import { holdDraft } from "../keys/typing";
import { toastError } from "../parts/Toast";
import { onShellEvent } from "./ipc";

export const queryClient = new QueryClient({
  defaultOptions: {
    // A query whose answer can never change says `staleTime: "static"`, and is then left alone.
    queries: { staleTime: Infinity, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Call it before the first query, or else `refresh` after it, so that no change goes unnoticed. */
export function refreshOnChanges(): void {
  onShellEvent("changed", () => void refresh());
}

/** Fetches again all that is shown, and waits for all but the queries marked `meta: { slow: true }`. */
export async function refresh(): Promise<void> {
  const queries = queryClient.getQueryCache().getAll();
  const fetches = queries.map((query) => ({ slow: query.meta?.slow, done: refreshOne(query) }));
  await Promise.all(fetches.filter(({ slow }) => !slow).map(({ done }) => done));
}

async function refreshOne(query: Query): Promise<void> {
  // A fetch that is under way may have missed the change, even one that no screen waits for yet.
  // Cancelling it would starve a busy run's screen.
  if (query.state.fetchStatus === "fetching") await Promise.allSettled([query.promise]);
  await queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true }, { cancelRefetch: false });
}

/** A change that a person asks for. It is pending until the screen shows its result; a failure is toasted. */
export function useChange<Input = void, Output = unknown>(change: (input: Input) => Promise<Output>) {
  return useMutation<Output, Error, Input, () => void>({
    mutationFn: change,
    onMutate: holdDraft,
    onError: (error, _input, giveDraftBack) => {
      toastError(error);
      giveDraftBack?.();
    },
    onSettled: refresh,
  });
}
