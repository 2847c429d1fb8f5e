// The inbox, an attempt, and all that a reviewer can say about one.
import { queryOptions, useQuery } from "@tanstack/react-query";
import type {
  Adjustment,
  AnswerRequest,
  AttemptId,
  AttemptView,
  CarryOffer,
  ChangeId,
  CheckChange,
  Digest,
  Fingerprint,
  Inbox,
  RecordingRequest,
  Repeat,
  RetryPreview,
  Ruling,
  SnippetRequest,
  SourceChanges,
} from "./bindings";
import { call } from "./ipc";

export const answer = (attempt: AttemptId, request: AnswerRequest) => call("answer", { attempt, request });
export const doneUpTo = (attempt: AttemptId, step: number) => call("done_up_to", { attempt, step });
export const withdrawAnswer = (attempt: AttemptId, step: number) =>
  call("withdraw_answer", { attempt, step });
export const giveVariables = (attempt: AttemptId, values: Record<string, string>) =>
  call("give_variables", { attempt, values });
export const editRecording = (attempt: AttemptId, request: RecordingRequest) =>
  call("edit_recording", { attempt, request });
export const runSnippet = (attempt: AttemptId, request: SnippetRequest) =>
  call("run_snippet", { attempt, request });
export const decide = (attempt: AttemptId, ruling: Ruling, note: string) =>
  call("decide", { attempt, ruling, note });
export const undo = (attempt: AttemptId) => call("undo", { attempt });
export const retire = (attempt: AttemptId, note: string) => call("retire", { attempt, note });
export const carry = (attempt: AttemptId) => call("carry", { attempt });
export const acceptChanges = (shown: ChangeId[], note: string) => call("accept_changes", { shown, note });
export const carryForward = (approvals: AttemptId[], source: Fingerprint) =>
  call("carry_forward", { approvals, source });
export const retry = (attempt: AttemptId, note: string, adjustment: Partial<Adjustment>) =>
  call("retry", { attempt, note, adjustment });
export const previewRetry = (attempt: AttemptId) => call<RetryPreview>("preview_retry", { attempt });
/** A text or a detail. Null once it has been pruned or purged. */
export const evidenceText = (blob: Digest) => call<string | null>("evidence_text", { blob });

export const inboxQuery = queryOptions({
  queryKey: ["inbox"],
  queryFn: () => call<Inbox>("inbox"),
});
export const useInbox = () => useQuery(inboxQuery);

export const attemptQuery = (attempt: AttemptId) =>
  queryOptions({ queryKey: ["attempt", attempt], queryFn: () => call<AttemptView>("attempt", { attempt }) });
export const useAttempt = (attempt: AttemptId) => useQuery(attemptQuery(attempt));

/** The inbox's items that only repeat what a person has approved. */
export const repeatsQuery = queryOptions({
  queryKey: ["repeats"],
  queryFn: () => call<Repeat[]>("repeats"),
  meta: { slow: true },
});
export const useRepeats = () => useQuery(repeatsQuery);

/** The checks that were changed or removed in a way that needs a person. */
export const useChanges = () =>
  useQuery({ queryKey: ["changes"], queryFn: () => call<CheckChange[]>("changes"), meta: { slow: true } });

export const useCarryOffer = () =>
  useQuery({
    queryKey: ["carry-offer"],
    queryFn: () => call<CarryOffer>("carry_offer"),
    meta: { slow: true },
  });

/** Null if it ran on the present source. */
export function useSourceChanges(attempt: AttemptId) {
  return useQuery({
    queryKey: ["source-changes", attempt],
    queryFn: () => call<SourceChanges | null>("source_changes", { attempt }),
    meta: { slow: true },
  });
}

export function useEvidenceText(blob: Digest) {
  return useQuery({
    queryKey: ["evidence-text", blob],
    queryFn: () => evidenceText(blob),
    staleTime: "static",
  });
}
