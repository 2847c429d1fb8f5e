// A text from a hook or a tool, with what the test's patterns matched highlighted.
import { pieces } from "./highlight";

/** A reply may run to megabytes. */
const MOST_SHOWN = 20_000;

export function Excerpt({ text, matches = [] }: { text: string; matches?: string[] }) {
  return (
    <pre className="code-block">
      {pieces(text.slice(0, MOST_SHOWN), matches).map(({ text, isMatch }, index) =>
        isMatch ? <mark key={index}>{text}</mark> : text,
      )}
      {text.length > MOST_SHOWN && <span className="muted"> … The console has the rest.</span>}
    </pre>
  );
}

/** Closed until it is asked for. */
export function Folded({ label, text }: { label: string; text: string }) {
  return (
    <details>
      <summary className="muted small">{label}</summary>
      <Excerpt text={text} />
    </details>
  );
}
