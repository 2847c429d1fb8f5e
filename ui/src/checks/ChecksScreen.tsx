// The project's files of checks, and the one that is chosen.
import { open } from "@tauri-apps/plugin-dialog";
import { FilePlus, FileSearch, FileWarning, Plus } from "lucide-react";
import type { Board, CheckKind } from "../api/bindings";
import { useChange } from "../api/cache";
import { addPlan, useBoard } from "../api/checks";
import { useProject } from "../frame/project";
import { useCommand } from "../keys/commands";
import { KINDS } from "../kinds";
import { Button } from "../parts/Button";
import { Empty, Loaded } from "../parts/Placeholder";
import { SidebarGroup, SidebarItem, SidebarLayout } from "../parts/Sidebar";
import { StateIcon } from "../parts/StateIcon";
import { count, dotted, lastSegment } from "../parts/wording";
import { RoundList } from "../rounds/RoundList";
import { RoundPane } from "../rounds/RoundPane";
import { navigate, useRoute } from "../route";
import { Diagnostics } from "./Diagnostics";
import { FilePane } from "./FilePane";
import { RemovedChecks } from "./RemovedChecks";
import "./Checks.css";

const PLAN_FILES = [{ name: "Test plans", extensions: ["md", "markdown", "csv", "tsv"] }];

export function ChecksScreen() {
  return (
    <Loaded query={useBoard()} what="the project's checks">
      {(board) => <Checks board={board} />}
    </Loaded>
  );
}

function Checks({ board }: { board: Board }) {
  const { root } = useProject();
  const { params } = useRoute();
  const files = (Object.keys(KINDS) as CheckKind[]).flatMap((kind) =>
    board.files.filter((it) => it.kind === kind),
  );
  const suggested = board.suggested_plans.find((file) => file === params.file);
  const showsProblems = params.show === "problems";
  const showsRemoved = params.show === "removed";
  const round = params.round ?? undefined;
  const file =
    suggested || showsProblems || showsRemoved || round
      ? undefined
      : (files.find((it) => it.file === params.file) ?? files[0]);
  const notes = board.problems.length + board.warnings.length;

  const add = useChange(async (path?: string) => {
    const chosen = path ?? (await open({ title: "Add a test plan", defaultPath: root, filters: PLAN_FILES }));
    if (chosen !== null) navigate("checks", { file: await addPlan(chosen) });
  });
  useCommand("Add a test plan…", () => add.mutate(undefined));
  const addButton = (look: "quiet" | "outline") => (
    <Button look={look} size="small" icon={Plus} onClick={() => add.mutate(undefined)}>
      Add a test plan…
    </Button>
  );

  const sidebar = (
    <>
      {Object.entries(KINDS).map(([kind, { heading, icon: Icon }]) => {
        const ofKind = files.filter((it) => it.kind === kind);
        return (
          ofKind.length > 0 && (
            <SidebarGroup key={kind} heading={heading}>
              {ofKind.map((it) => (
                <SidebarItem
                  key={it.file}
                  icon={<Icon className="muted" aria-hidden />}
                  title={lastSegment(it.file, 2)}
                  tooltip={it.file}
                  detail={dotted(
                    `${it.gate.signed_off} of ${it.gate.total} signed off`,
                    it.problems.length > 0 && `${it.problems.length} invalid`,
                  )}
                  current={it === file}
                  onSelect={() => navigate("checks", { file: it.file })}
                />
              ))}
            </SidebarGroup>
          )
        );
      })}
      {board.removed.length > 0 && (
        <SidebarGroup heading="Removed">
          <SidebarItem
            icon={<StateIcon state="removed" />}
            title={count(board.removed.length, "failing check")}
            detail="gone, and not yet retired"
            current={showsRemoved}
            onSelect={() => navigate("checks", { show: "removed" })}
          />
        </SidebarGroup>
      )}
      {notes > 0 && (
        <SidebarGroup heading="Not read">
          <SidebarItem
            icon={
              <FileWarning
                className="toned"
                data-tone={board.problems.length > 0 ? "bad" : "warn"}
                aria-hidden
              />
            }
            title={
              board.problems.length > 0 ? count(board.problems.length, "problem") : count(notes, "warning")
            }
            detail={[...board.problems, ...board.warnings].map((it) => lastSegment(it.file)).join(", ")}
            current={showsProblems}
            onSelect={() => navigate("checks", { show: "problems" })}
          />
        </SidebarGroup>
      )}
      {board.suggested_plans.length > 0 && (
        <SidebarGroup heading="Suggested plans">
          {board.suggested_plans.map((plan) => (
            <SidebarItem
              key={plan}
              icon={<FilePlus className="muted" aria-hidden />}
              title={lastSegment(plan, 2)}
              tooltip={plan}
              detail="not added yet"
              current={plan === suggested}
              onSelect={() => navigate("checks", { file: plan })}
            />
          ))}
        </SidebarGroup>
      )}
      <div className="add-plan">{addButton("quiet")}</div>
      <RoundList current={round} />
    </>
  );

  return (
    <SidebarLayout label="Files" sidebar={sidebar}>
      {file ? (
        <FilePane key={file.file} board={board} file={file} />
      ) : round ? (
        <RoundPane key={round} name={round} />
      ) : showsRemoved ? (
        <RemovedChecks removed={board.removed} />
      ) : suggested ? (
        <Empty
          icon={FilePlus}
          tone="accent"
          title={`${suggested} looks like a test plan`}
          actions={
            <Button look="solid" onClick={() => add.mutate(suggested)}>
              Add this plan
            </Button>
          }
        >
          Adding it lists it in countersign.toml, so that its cases count towards the gate. The plan itself
          stays as it is.
        </Empty>
      ) : showsProblems ? (
        <>
          <header className="pane-header">
            <h1>Files that were not read in full</h1>
            <p className="muted">
              {notes > 0 ? "A problem keeps the gate closed. A warning does not." : "All are mended."}
            </p>
          </header>
          <Diagnostics problems={board.problems} warnings={board.warnings} />
        </>
      ) : (
        <Empty icon={FileSearch} title="No checks in this project yet" actions={addButton("outline")}>
          <p>
            Add a test plan that you already have, in Markdown or CSV, or write a task in any Markdown file:
          </p>
          <pre className="code-block example-task">{EXAMPLE}</pre>
        </Empty>
      )}
    </SidebarLayout>
  );
}

const EXAMPLE = `- [ ] T1.1 **TEST:** The program says its version
  - **Action**: \`./app --version\`
  - **Assert**: Console contains "1.0"`;
