// A row of buttons, of which one is chosen. The caller shows what belongs to it.
import { ToggleGroup } from "radix-ui";
import type { ReactNode } from "react";
import { useKey } from "../keys/commands";
import { KEYS, type KeyAction } from "../keys/table";
import "./Tabs.css";

export interface Tab<Value extends string> {
  value: Value;
  label: ReactNode;
  shortcut?: KeyAction;
  disabled?: boolean;
}

interface Props<Value extends string> {
  /** Names the group for a screen reader. */
  label: string;
  /** Underlined tabs choose a pane's content; joined ones, a mode or a filter within it. */
  look?: "joined" | "underline";
  tabs: readonly Tab<Value>[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Tabs<Value extends string>({ label, look, tabs, value, onChange }: Props<Value>) {
  return (
    <ToggleGroup.Root type="single" className="tabs" data-look={look} aria-label={label} value={value}>
      {tabs.map((tab) => (
        <TabButton key={tab.value} tab={tab} choose={() => onChange(tab.value)} />
      ))}
    </ToggleGroup.Root>
  );
}

function TabButton({ tab, choose }: { tab: Tab<string>; choose: () => void }) {
  useKey(tab.shortcut, choose, !tab.disabled);
  const title = tab.shortcut && `Key: ${KEYS[tab.shortcut].chord}`;
  return (
    <ToggleGroup.Item value={tab.value} disabled={tab.disabled} title={title} onClick={choose}>
      {tab.label}
    </ToggleGroup.Item>
  );
}
