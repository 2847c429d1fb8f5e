// An attempt's console: the lines around `spot`, or else the last ones.
import { useQuery } from "@tanstack/react-query";
import type { AttemptId, ConsoleLine, ConsoleSpot } from "../api/bindings";
import { call } from "../api/ipc";
import { useAttempt } from "../api/review";

const PAGE = 200;

export function ConsoleViewer({
  attempt,
  live,
  spot,
}: {
  attempt: AttemptId;
  live: boolean;
  spot: ConsoleSpot | null;
}) {
  const length = useAttempt(attempt).data?.attempt.console_lines ?? 0;
  const from = Math.max(0, spot ? spot.line - 5 : length - PAGE);
  const lines = useQuery({
    queryKey: ["console", attempt, from],
    queryFn: () => call<ConsoleLine[]>("console_lines", { attempt, from, count: PAGE }),
  });
  return (
    <pre className="code-block scroll" tabIndex={0} aria-busy={live}>
      {lines.data?.map((line) => line.text).join("\n")}
    </pre>
  );
}
