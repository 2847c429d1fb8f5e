// In Review and History: one category's failed cases, among the lanes of its run.
import { useState } from "react";
import type { AttemptView } from "../api/bindings";
import { useSuiteRun } from "../api/suites";
import { Loaded } from "../parts/Placeholder";
import { Tabs } from "../parts/Tabs";
import { CoverageByFile } from "./CoverageByFile";
import { FailedCases } from "./FailedCases";
import { Lanes } from "./Lanes";
import { findingTabs } from "./tabs";
import "./Suites.css";

export function CategoryDetail({ view }: { view: AttemptView }) {
  const [tab, setTab] = useState("failures");
  const { id, check } = view.attempt;
  return (
    <Loaded query={useSuiteRun(id)} what="the category's results">
      {(run) => {
        const own = run.lanes.filter(({ attempt }) => attempt.attempt === id);
        const lanes = run.lanes.map((ran) => ({ key: ran.attempt.attempt, name: ran.attempt.task_id, ran }));
        const tabs = [
          ...findingTabs(own),
          ...(run.request ? [{ value: "run", label: "The whole run" }] : []),
        ];
        const shown = tabs.some(({ value }) => value === tab) ? tab : "failures";
        return (
          <div className="suite suite-detail">
            <div className="suite-tabs row">
              <Tabs label={`Findings of ${check.id}`} tabs={tabs} value={shown} onChange={setTab} />
            </div>
            {shown === "failures" && <FailedCases lanes={own} />}
            {shown === "coverage" && <CoverageByFile run={run} />}
            {shown === "run" && <Lanes lanes={lanes} chosen={id} />}
          </div>
        );
      }}
    </Loaded>
  );
}
