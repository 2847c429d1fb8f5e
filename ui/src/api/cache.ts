// The cache of queries. Nothing polls: every query is fetched again when the shell reports a change.
import { QueryClient, useMutation } from "@tanstack/react-query";
import { toastError } from "../parts/Toast";

export const queryClient = new QueryClient({
  defaultOptions: {
    // A query whose answer can never change says `staleTime: "static"`, and is then left alone.
    queries: { staleTime: Infinity, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Fetches again all that is shown. A fetch that is under way ends first, so a busy run cannot starve it. */
export async function refresh(): Promise<void> {
  const queries = queryClient.getQueryCache().getAll();
  await Promise.all(queries.map(({ queryKey }) => refreshOne(queryKey)));
}

async function refreshOne(queryKey: readonly unknown[]): Promise<void> {
  const only = { queryKey, exact: true };
  // That fetch may have read the store before the change, so it is followed by another.
  if (queryClient.isFetching(only) > 0) await queryClient.refetchQueries(only, { cancelRefetch: false });
  await queryClient.invalidateQueries(only, { cancelRefetch: false });
}

/** A change that a person asks for. It is pending until the screen shows its result; a failure is toasted. */
export function useChange<Input = void, Output = unknown>(change: (input: Input) => Promise<Output>) {
  return useMutation({ mutationFn: change, onError: toastError, onSettled: refresh });
}
