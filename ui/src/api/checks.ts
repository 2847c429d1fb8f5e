// The project's checks, and starting and stopping runs.
import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import type { AttemptId, Board, Check, CheckKey, Ruling, RunId, UntrustedCommands } from "./bindings";
import { queryClient } from "./cache";
import { call } from "./ipc";

export const openInEditor = (file: string) => call("open_in_editor", { file });
export const run = (keys: CheckKey[]) => call<AttemptId[]>("run", { keys });
export const trust = (shown: UntrustedCommands[]) => call("trust", { shown });
export const stop = (runs: RunId[]) => call("stop", { runs });
/** Answers and decides a checklist's row in one stroke. */
export const checkOff = (file: string, key: CheckKey, ruling: Ruling, note: string | null) =>
  call<AttemptId>("check_off", { file, key, ruling, note });

export const boardQuery = queryOptions({
  queryKey: ["board"],
  queryFn: () => call<Board>("board"),
  meta: { slow: true },
});
export const useBoard = () => useQuery(boardQuery);

/** Until the whole board arrives, it is the one that the shell prefetched, with only the first attempt's row. */
export function useBoardSoFar(): Board | undefined {
  const { data, isPending } = useBoard();
  return isPending ? queryClient.getQueryData<Board>(["board-at-launch"]) : data;
}

/** Whichever round the reviewer is in. */
export const wholeBoardQuery = queryOptions({
  queryKey: ["whole-board"],
  queryFn: () => call<Board>("whole_board"),
  meta: { slow: true },
});
export const useWholeBoard = () => useQuery(wholeBoardQuery);

/** As its file has it now. The last one is shown until it arrives, so that a pane does not blink. */
export function useCheck(file: string, key: CheckKey) {
  return useQuery({
    queryKey: ["check", key],
    queryFn: () => call<Check>("check", { file, key }),
    placeholderData: keepPreviousData,
    meta: { slow: true },
  });
}
