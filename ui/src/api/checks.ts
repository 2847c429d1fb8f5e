// The project's checks, and running them.
import { useQuery } from "@tanstack/react-query";
import type { Board } from "./bindings";
import { call } from "./ipc";

export function useBoard() {
  return useQuery({ queryKey: ["board"], queryFn: () => call<Board>("board") });
}
