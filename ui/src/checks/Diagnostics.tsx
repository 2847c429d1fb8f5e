// What is wrong in a file: the place, the cause and the way out.
import { CircleAlert, TriangleAlert } from "lucide-react";
import type { Diagnostic } from "../api/bindings";
import { openInEditor } from "../api/checks";
import { InlineText } from "../parts/InlineText";
import { toastError } from "../parts/Toast";
import { sentence } from "../parts/wording";

/** More than these are folded away, so that they leave room for the checks. */
const WARNINGS_UNFOLDED = 1;

export function Diagnostics({ problems, warnings }: { problems: Diagnostic[]; warnings: Diagnostic[] }) {
  if (problems.length + warnings.length === 0) return null;
  const list = (diagnostics: Diagnostic[], tone: "bad" | "warn") => (
    <ul>
      {diagnostics.map((diagnostic, index) => (
        <Item key={index} diagnostic={diagnostic} tone={tone} />
      ))}
    </ul>
  );
  return (
    <section className="diagnostics" aria-label="Problems and warnings">
      {list(problems, "bad")}
      {warnings.length <= WARNINGS_UNFOLDED ? (
        list(warnings, "warn")
      ) : (
        <details>
          <summary className="toned" data-tone="warn">
            {warnings.length} warnings
          </summary>
          {list(warnings, "warn")}
        </details>
      )}
    </section>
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
      {help && <p className="muted small">{sentence(help)}</p>}
    </li>
  );
}
