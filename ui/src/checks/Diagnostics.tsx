// What is wrong in a file: the place, the cause and the way out.
import { CircleAlert, TriangleAlert } from "lucide-react";
import type { Diagnostic } from "../api/bindings";
import { openInEditor } from "../api/checks";
import { InlineText } from "../parts/InlineText";
import { toastError } from "../parts/Toast";
import { sentence } from "../parts/wording";

export function Diagnostics({ problems, warnings }: { problems: Diagnostic[]; warnings: Diagnostic[] }) {
  if (problems.length + warnings.length === 0) return null;
  return (
    <ul className="diagnostics" aria-label="Problems and warnings">
      {problems.map((problem, index) => (
        <Item key={`problem ${index}`} diagnostic={problem} tone="bad" />
      ))}
      {warnings.map((warning, index) => (
        <Item key={`warning ${index}`} diagnostic={warning} tone="warn" />
      ))}
    </ul>
  );
}

function Item({ diagnostic, tone }: { diagnostic: Diagnostic; tone: "bad" | "warn" }) {
  const { file, line, message, help } = diagnostic;
  const Icon = tone === "bad" ? CircleAlert : TriangleAlert;
  return (
    <li data-tone={tone}>
      <Icon className="toned" role="img" aria-label={tone === "bad" ? "problem" : "warning"} />
      <p className="muted">
        <span className="toned">
          <InlineText text={sentence(message)} />
        </span>
        {` · ${file}${line === null ? "" : `:${line}`} · `}
        <button type="button" className="link" onClick={() => void openInEditor(file).catch(toastError)}>
          Open in editor
        </button>
      </p>
      {help && (
        <p className="muted small">
          <InlineText text={sentence(help)} />
        </p>
      )}
    </li>
  );
}
