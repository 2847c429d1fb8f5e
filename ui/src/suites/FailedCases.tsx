// The cases that failed, with their messages, and whatever else kept a category from passing.
import { CircleCheck, Hourglass } from "lucide-react";
import type { CategoryResult, SuiteLane } from "../api/bindings";
import { Badge } from "../parts/Badge";
import { Notice } from "../parts/Notice";
import { Empty } from "../parts/Placeholder";
import { count, sentence } from "../parts/wording";

/** The messages of later cases open on a click. */
const OPEN_AT_FIRST = 5;

export function FailedCases({ lanes }: { lanes: SuiteLane[] }) {
  const results = lanes.flatMap(({ result }) => result ?? []);
  const troubled = results.filter(({ status, flaky }) => status !== "passed" || flaky.length > 0);
  if (troubled.length > 0) {
    return (
      <div className="failed-cases stack">
        {troubled.map((result, index) => (
          <Category key={index} result={result} />
        ))}
      </div>
    );
  }
  return results.length < lanes.length ? (
    <Empty icon={Hourglass} title="No failed case so far">
      A category lists its cases here once it has run to its end.
    </Empty>
  ) : (
    <Empty icon={CircleCheck} tone="good" title="No case failed">
      See which lines the tests did not reach under Coverage by file.
    </Empty>
  );
}

function Category({ result }: { result: CategoryResult }) {
  const { category, status, reason, failures, fail_count, flaky } = result;
  return (
    <section className="stack" aria-label={`Failed cases of ${category}`}>
      <h3 className="eyebrow">{category}</h3>
      {reason && status !== "passed" && <Notice tone="bad">{sentence(reason)}</Notice>}
      {flaky.length > 0 && (
        <Notice tone="warn" title="Passed only on a retry">
          {flaky.join(", ")}
        </Notice>
      )}
      {failures.map(({ name, outcome, message }, index) => (
        <details key={index} className="failed-case" open={index < OPEN_AT_FIRST}>
          <summary>
            <Badge tone="bad">{outcome}</Badge> {name}
          </summary>
          <pre className="code-block">{message || "The report gives no message."}</pre>
        </details>
      ))}
      {fail_count > failures.length && (
        <p className="muted">
          The console and the result file have {count(fail_count - failures.length, "more case")}.
        </p>
      )}
    </section>
  );
}
