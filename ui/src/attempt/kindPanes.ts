// The panes that a kind of check has of its own.
import type { ComponentType } from "react";
import type { AttemptView, BoardFile, CheckKind } from "../api/bindings";
import { deferred } from "../parts/deferred";

const HookTestPane = deferred(async () => (await import("../playbook/HookTestPane")).HookTestPane);
const PlaybookOptions = deferred(async () => (await import("../playbook/PlaybookOptions")).PlaybookOptions);
const CategoryDetail = deferred(async () => (await import("../suites/CategoryDetail")).CategoryDetail);
const SuitePane = deferred(async () => (await import("../suites/SuitePane")).SuitePane);

interface Panes {
  /** In Checks, stands before the Run buttons. */
  FileActions?: ComponentType<{ file: BoardFile }>;
  /** In Checks, takes the place of the table of checks, beneath the file's header and Run buttons. */
  FilePane?: ComponentType<{ file: BoardFile }>;
  /** In Review and History, fills the space beside the steps and above the console. */
  AttemptDetail?: ComponentType<{ view: AttemptView }>;
}

export const KIND_PANES: Record<CheckKind, Panes> = {
  task: {},
  case: {},
  hook: { FileActions: PlaybookOptions, AttemptDetail: HookTestPane },
  category: { FilePane: SuitePane, AttemptDetail: CategoryDetail },
};
