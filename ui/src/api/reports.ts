// Saving a sign-off report.
import type { GateCount, ReportFormat } from "./bindings";
import { call } from "./ipc";

/** With no file and no round, it covers the whole project. */
export const exportReport = (format: ReportFormat, path: string, files: string[], round: string | null) =>
  call<GateCount>("export_report", { format, path, files, round });
