// The inbox, an attempt, and all that a reviewer can say about one.
import { useQuery } from "@tanstack/react-query";
import type { AttemptId, AttemptView, Inbox } from "./bindings";
import { call } from "./ipc";

export function useInbox() {
  const queryFn = () => call<Inbox>("inbox", { since: new Date().setHours(0, 0, 0, 0) });
  return useQuery({ queryKey: ["inbox"], queryFn });
}

export function useAttempt(attempt: AttemptId) {
  return useQuery({
    queryKey: ["attempt", attempt],
    queryFn: () => call<AttemptView>("attempt", { attempt }),
  });
}
