// Which screen a project opens on, and fetching all of it beforehand, so that it is drawn once.
import type { AttemptId, Inbox } from "../api/bindings";
import { queryClient } from "../api/cache";
import { defectsQuery } from "../api/defects";
import { baselineQuery } from "../api/images";
import { call } from "../api/ipc";
import { unsentNotesQuery } from "../api/notes";
import { projectQuery, recentProjectsQuery } from "../api/project";
import { attemptQuery, inboxQuery } from "../api/review";
import { roundsQuery, workingScopeQuery } from "../api/rounds";
import { spotOfInterest } from "../attempt/failures";
import { linesQuery } from "../console/useLines";
import { loadDeferredViews } from "../parts/deferred";
import { navigate, parseRoute } from "../route";

/** After this the window is drawn with what there is, and says what it is still loading. */
const PATIENCE_MS = 400;
const FONTS = ["1em 'Inter Variable'", "1em 'JetBrains Mono Variable'"];

/** Opens what has waited longest, or else Checks. It leaves alone a screen that is already chosen. */
export function chooseFirstScreen(inbox: Inbox | undefined): void {
  if (parseRoute(location.hash).screen) return;
  const attempt = inbox?.waiting[0]?.attempt;
  navigate(attempt ? "review" : "checks", inbox?.opens_on_overview ? {} : { attempt }, "replace");
}

/** Never fails: the view that needs an answer shows why there is none. */
export async function prepareFirstScreen(): Promise<void> {
  const prefetched = takePrefetched();
  const fonts = FONTS.map((font) => document.fonts.load(font));
  await Promise.allSettled([prefetched]);
  const everything = Promise.allSettled([fetchTheRest(), ...fonts]);
  await Promise.race([everything, new Promise((giveUp) => setTimeout(giveUp, PATIENCE_MS))]);
}

/** src-tauri/src/commands/prefetch.rs spells out the same keys as the queries do. */
async function takePrefetched(): Promise<void> {
  for (const [key, answer] of await call<[string[], unknown][]>("prefetched"))
    queryClient.setQueryData(key, answer);
}

async function fetchTheRest(): Promise<void> {
  await Promise.allSettled([
    queryClient.query(projectQuery),
    prefetchReview(),
    queryClient.query(recentProjectsQuery),
    queryClient.query(defectsQuery),
    queryClient.query(roundsQuery),
    queryClient.query(workingScopeQuery),
    queryClient.query(unsentNotesQuery),
  ]);
}

async function prefetchReview(): Promise<void> {
  const inbox = await queryClient.query(inboxQuery);
  chooseFirstScreen(inbox);
  const [first] = inbox.waiting;
  if (!first) return loadDeferredViews();
  await Promise.all([prefetchAttempt(first.attempt), queryClient.query(baselineQuery(first.attempt))]);
}

async function prefetchAttempt(id: AttemptId): Promise<void> {
  const { attempt } = await queryClient.query(attemptQuery(id));
  const lines = linesQuery(id, spotOfInterest(attempt)?.line ?? null);
  // A page of a console is otherwise forgotten as soon as nothing shows it.
  await queryClient.query({ ...lines, gcTime: 10 * PATIENCE_MS });
}
