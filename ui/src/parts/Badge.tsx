// A word or two in a tinted pill.
import type { ReactNode } from "react";
import type { Tone } from "./tone";
import "./Badge.css";

interface Props {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = "neutral", title, children }: Props) {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {children}
    </span>
  );
}
