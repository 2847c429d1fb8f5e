// The prose, prerequisites and code around a plan's case. Its commands get a Run button.
import { Play } from "lucide-react";
import { createContext, lazy, Suspense, useContext, type ReactNode } from "react";
import type { PlanProse } from "../api/bindings";
import { useChange } from "../api/cache";
import { runPlanCode, usePlanOutput, useRunnableCode } from "../api/plans";
import { Button } from "../parts/Button";
import "./PlanContext.css";

// Only plans need the Markdown parser, so it does not slow the window's start.
const InertMarkdown = lazy(() => import("./InertMarkdown"));

interface Props {
  markdown: string;
  prose: PlanProse;
}

const Shown = createContext<Props | null>(null);

export function PlanContext(props: Props) {
  return (
    <div className="plan-context">
      <Output prose={props.prose} />
      <Shown value={props}>
        <Suspense>
          <InertMarkdown markdown={props.markdown} Code={Code} />
        </Suspense>
      </Shown>
    </div>
  );
}

function Code({ children }: { children?: ReactNode }) {
  const shown = useContext(Shown);
  return (
    <>
      <code>{children}</code>
      {shown && typeof children === "string" && <RunButton {...shown} code={children.trim()} />}
    </>
  );
}

function RunButton({ markdown, prose, code }: Props & { code: string }) {
  const run = useChange(() => runPlanCode(prose, code));
  if (!useRunnableCode(markdown).data?.includes(code)) return null;
  return (
    <Button
      size="small"
      icon={Play}
      aria-label={`Run ${code}`}
      decides
      disabled={run.isPending}
      onClick={() => run.mutate()}
    >
      Run
    </Button>
  );
}

function Output({ prose }: Pick<Props, "prose">) {
  const output = usePlanOutput(prose).data;
  if (!output) return null;
  const isEvidence = prose.attempt !== null && output.kept_with === prose.attempt;
  return (
    <section className="plan-output" aria-label="Output of the plan's code">
      {!isEvidence && (
        <div tabIndex={0}>
          <pre>{output.lines.join("\n")}</pre>
        </div>
      )}
      <p className="muted small">
        {isEvidence
          ? "The output is in the console below, and is kept with this case."
          : "This output is not kept with this check."}{" "}
        What you start here runs until you press Stop.
      </p>
    </section>
  );
}
