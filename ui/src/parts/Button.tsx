// A button. Given a `shortcut`, it shows that key and answers to it for as long as it is enabled.
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { useKey } from "../keys/commands";
import { KeyHint } from "../keys/KeyHint";
import { KEYS, type KeyAction } from "../keys/table";
import { useAfterTyping } from "../keys/useAfterTyping";
import type { Tone } from "./tone";
import "./Button.css";

export interface ButtonProps extends Omit<ComponentProps<"button">, "onClick"> {
  look?: "outline" | "solid" | "quiet";
  size?: "normal" | "small";
  tone?: Tone;
  icon?: LucideIcon;
  shortcut?: KeyAction;
  onClick?: () => void;
  /** Ignores the second click of a double click, which could land on the next item's button. */
  decides?: boolean;
}

export function Button(props: ButtonProps) {
  const { look = "outline", size, tone, icon: Icon, shortcut, onClick, decides, children, ...rest } = props;
  useKey(shortcut, () => onClick?.(), !rest.disabled);
  const decide = useAfterTyping(() => onClick?.());
  return (
    <button
      type="button"
      {...rest}
      className={`button ${rest.className ?? ""}`}
      data-look={look}
      data-size={size}
      data-tone={tone ?? (look === "solid" ? "accent" : undefined)}
      aria-keyshortcuts={shortcut && KEYS[shortcut].chord.replace("Ctrl", "Control")}
      onClick={(event) => {
        if (!decides) onClick?.();
        else if (event.detail <= 1) decide();
      }}
    >
      {Icon && <Icon aria-hidden />}
      {children}
      {shortcut && children !== undefined && <KeyHint action={shortcut} />}
    </button>
  );
}

/** A button that shows only an icon. Its `label` is its name and its tooltip. */
export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button look="quiet" {...rest} className="icon-button" aria-label={label} title={label} />;
}
