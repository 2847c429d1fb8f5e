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
  const lines = usePlanOutput(prose).data;
  if (!lines) return null;
  return (
    <section className="plan-output" aria-label="Output of the plan's code">
      <div tabIndex={0}>
        <pre>{lines.join("\n")}</pre>
      </div>
      <p className="muted small">
        This output is not kept as evidence. A step's own Run button keeps its output. What you start here
        stays for the other cases, until you press Stop.
      </p>
    </section>
  );
}
