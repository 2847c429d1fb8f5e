// What differs between the kinds of check. A kind with panes of its own names them here.
import { ClipboardList, FlaskConical, ListChecks, Webhook, type LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { AttemptView, BoardFile, CheckKind } from "./api/bindings";
import { HookTestPane } from "./playbook/HookTestPane";
import { PlaybookOptions } from "./playbook/PlaybookOptions";
import { CategoryDetail } from "./suites/CategoryDetail";
import { SuitePane } from "./suites/SuitePane";

interface Kind {
  /** Over its files, in the sidebar of Checks. */
  heading: string;
  /** Shown in place of CLI, GUI or Subjective, where those say nothing. */
  label?: string;
  icon: LucideIcon;
  /** In Checks, stands before the Run buttons. */
  FileActions?: ComponentType<{ file: BoardFile }>;
  /** In Checks, takes the place of the table of checks, beneath the file's header and Run buttons. */
  FilePane?: ComponentType<{ file: BoardFile }>;
  /** In Review and History, fills the space beside the steps and above the console. */
  AttemptDetail?: ComponentType<{ view: AttemptView }>;
}

export const KINDS: Record<CheckKind, Kind> = {
  task: { heading: "Task files", icon: ListChecks },
  case: { heading: "Test plans", label: "Manual", icon: ClipboardList },
  hook: {
    heading: "Hook playbooks",
    label: "Hook",
    icon: Webhook,
    FileActions: PlaybookOptions,
    AttemptDetail: HookTestPane,
  },
  category: {
    heading: "Test suites",
    label: "Suite",
    icon: FlaskConical,
    FilePane: SuitePane,
    AttemptDetail: CategoryDetail,
  },
};
