// What stands in for content: empty, loading and error states. Each says what to do next.
import type { UseQueryResult } from "@tanstack/react-query";
import { Loader, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import type { Tone } from "./tone";
import { sentence } from "./wording";
import "./Placeholder.css";

interface EmptyProps {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  /** Buttons for the next thing to do. */
  actions?: ReactNode;
  children: ReactNode;
}

export function Empty({ icon: Icon, tone = "neutral", title, actions, children }: EmptyProps) {
  return (
    <div className="placeholder">
      <span className="placeholder-icon" data-tone={tone}>
        <Icon aria-hidden />
      </span>
      <h2>{title}</h2>
      <div className="placeholder-text">{children}</div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <div className="placeholder placeholder-loading" role="status">
      <Loader className="spin" aria-hidden />
      <p className="muted">Loading {what}…</p>
    </div>
  );
}

export function Failure({ what, error, retry }: { what: string; error: Error; retry: () => void }) {
  return (
    <Empty
      icon={TriangleAlert}
      tone="bad"
      title={`Could not load ${what}`}
      actions={<Button onClick={retry}>Try again</Button>}
    >
      <p className="note-text" role="alert">
        {sentence(error.message)}
      </p>
    </Empty>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** Completes "Loading …", such as "the inbox". */
  what: string;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, or its loading or error state. */
export function Loaded<Data>({ query, what, children }: LoadedProps<Data>) {
  if (query.isError) return <Failure what={what} error={query.error} retry={() => void query.refetch()} />;
  if (query.isPending) return <Loading what={what} />;
  return children(query.data);
}
