// The notes that she has typed and not sent.
import { queryOptions, useQuery } from "@tanstack/react-query";
import type { UnsentNote } from "./bindings";
import { queryClient } from "./cache";
import { call } from "./ipc";

export const unsentNotesQuery = queryOptions({
  queryKey: ["unsent-notes"],
  queryFn: () => call<UnsentNote[]>("unsent_notes"),
});
export const useUnsentNotes = () => useQuery(unsentNotesQuery);

/** They are not in the database, so no change announces this. */
export async function keepUnsentNote(note: UnsentNote): Promise<void> {
  await call("keep_unsent_note", { note });
  await queryClient.refetchQueries(unsentNotesQuery);
}
