// Past attempts, newest first.
import { useQuery } from "@tanstack/react-query";
import type { AttemptSummary } from "../api/bindings";
import { call } from "../api/ipc";
import { AttemptPane } from "../attempt/AttemptPane";
import { nameOf } from "../attempt/describe";
import { SidebarGroup, SidebarItem, SidebarLayout } from "../parts/Sidebar";
import { StateIcon } from "../parts/StateIcon";
import { dotted, when } from "../parts/wording";
import { setParams, useRoute } from "../route";

/** Other screens link here with `check` (a key), or with `attempt` and `line`. */
export function HistoryScreen() {
  const { check, attempt, line } = useRoute().params;
  const history = useQuery({
    queryKey: ["history", check],
    queryFn: () => call<AttemptSummary[]>("history", { filter: { check }, limit: 200 }),
  });
  const sidebar = (
    <SidebarGroup heading="Attempts">
      {history.data?.map((it) => (
        <SidebarItem
          key={it.attempt}
          icon={<StateIcon state={it.state} />}
          title={nameOf(it.task_id, it.title)}
          detail={dotted(`attempt ${it.number}`, when(it.queued_at))}
          current={it.attempt === attempt}
          onSelect={() => setParams({ attempt: it.attempt, line: null })}
        />
      ))}
    </SidebarGroup>
  );
  return (
    <SidebarLayout label="Attempts" sidebar={sidebar}>
      {attempt && <AttemptPane attempt={attempt} spot={line ? { line: Number(line), text: null } : null} />}
    </SidebarLayout>
  );
}
