// A labelled form control, with a hint beneath it.
import type { ReactNode } from "react";
import "./Field.css";

export function Field({
  label,
  hint,
  children,
}: {
  label: ReactNode;
  hint?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <p className="muted small">{hint}</p>}
    </div>
  );
}
