// A tinted box that says something about what is beside it.
import { CircleCheck, CircleX, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./tone";
import "./Notice.css";

const ICONS = { accent: Info, neutral: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleX };

interface Props {
  tone?: Tone;
  title?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = "neutral", title, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div className="notice" data-tone={tone}>
      <Icon aria-hidden />
      <div className="notice-text">
        {title && <strong>{title}</strong>}
        {children}
      </div>
    </div>
  );
}
