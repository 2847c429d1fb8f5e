// The prose, prerequisites and code around a plan's case.
import { lazy, Suspense } from "react";
import "./PlanContext.css";

// Only plans need the Markdown parser, so it does not slow the window's start.
const InertMarkdown = lazy(() => import("./InertMarkdown"));

export function PlanContext({ markdown }: { markdown: string }) {
  return (
    <div className="plan-context">
      <Suspense>
        <InertMarkdown markdown={markdown} />
      </Suspense>
    </div>
  );
}
