// A drop-down menu of commands.
import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { ModalKeys } from "../keys/commands";
import { KeyHint } from "../keys/KeyHint";
import type { KeyAction } from "../keys/table";
import "./Menu.css";

interface MenuProps {
  /** The button that opens it. */
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "end", children }: MenuProps) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
          <ModalKeys>{children}</ModalKeys>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  icon?: LucideIcon;
  /** Only shown. A closed menu renders no items, so its owner binds the key. */
  hint?: KeyAction;
  disabled?: boolean;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, hint, children, ...rest }: ItemProps) {
  return (
    <DropdownMenu.Item className="menu-item" {...rest}>
      <span className="menu-icon">{Icon && <Icon aria-hidden />}</span>
      <span className="grow truncate">{children}</span>
      {hint && <KeyHint action={hint} />}
    </DropdownMenu.Item>
  );
}

interface ToggleProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}

export function MenuToggle({ checked, onChange, children }: ToggleProps) {
  return (
    <DropdownMenu.CheckboxItem className="menu-item" checked={checked} onCheckedChange={onChange}>
      <span className="menu-icon">{checked && <Check aria-hidden />}</span>
      {children}
    </DropdownMenu.CheckboxItem>
  );
}

export function MenuSeparator() {
  return <DropdownMenu.Separator className="menu-separator" />;
}
