// The bars above and below an open project's screens.
import { Search } from "lucide-react";
import { useEffect, useState, type ComponentType } from "react";
import { useOpenDefects } from "../api/defects";
import { useInbox } from "../api/review";
import { ReportBugButton } from "../defects/ReportBug";
import { CaseEditor } from "../editing/CaseEditor";
import { DemoBar } from "../board/DemoBar";
import { ExportCommand } from "../export/ExportReport";
import { perform, useKey } from "../keys/commands";
import { KeyHint } from "../keys/KeyHint";
import type { KeyAction } from "../keys/table";
import { LeftNotes } from "../notes/LeftNotes";
import { Crashed } from "../parts/Crashed";
import { deferred } from "../parts/deferred";
import { Loading } from "../parts/Placeholder";
import { ReviewScreen } from "../review/ReviewScreen";
import { RoundMenu } from "../rounds/RoundMenu";
import { Standing } from "../rounds/Standing";
import { href, navigate, SCREENS, useRoute, type Params, type Screen } from "../route";
import { RunProvider } from "../runs/RunProvider";
import { StopButton } from "../runs/StopButton";
import { chooseFirstScreen } from "./firstScreen";
import { ProjectMenu } from "./ProjectMenu";
import { ReviewerButton } from "./ReviewerButton";

const ChecksScreen = deferred(async () => (await import("../board/ChecksScreen")).ChecksScreen);
const HistoryScreen = deferred(async () => (await import("../history/HistoryScreen")).HistoryScreen);
const DefectsScreen = deferred(async () => (await import("../defects/DefectsScreen")).DefectsScreen);
const Palette = deferred(async () => (await import("./Palette")).Palette);

const VIEWS: Record<Screen, { label: string; key: KeyAction; View: ComponentType }> = {
  review: { label: "Review", key: "goReview", View: ReviewScreen },
  checks: { label: "Checks", key: "goChecks", View: ChecksScreen },
  history: { label: "History", key: "goHistory", View: HistoryScreen },
  defects: { label: "Defects", key: "goDefects", View: DefectsScreen },
};

export function Frame() {
  const { screen } = useRoute();
  const inbox = useInbox();
  const counts: Partial<Record<Screen, number>> = {
    review: inbox.data?.waiting.length,
    defects: useOpenDefects().length,
  };
  const [paletteIsOpen, setPaletteIsOpen] = useState(false);
  const View = screen && VIEWS[screen].View;

  useEffect(() => {
    if (!screen && !inbox.isPending) chooseFirstScreen(inbox.data);
  }, [screen, inbox.isPending, inbox.data]);
  useKey("palette", () => setPaletteIsOpen(true));
  useKey("back", () => history.back());
  useKey("forward", () => history.forward());

  return (
    <RunProvider>
      <ExportCommand />
      <CaseEditor />
      <header className="top-bar row">
        <ProjectMenu />
        <RoundMenu />
        <nav className="screen-links" aria-label="Screens">
          {SCREENS.map((name) => (
            <ScreenLink key={name} screen={name} count={counts[name] ?? 0} />
          ))}
        </nav>
        <StopButton />
        <ReportBugButton />
        <button
          type="button"
          className="search-button row"
          aria-label="Search evidence or run a command"
          onClick={() => setPaletteIsOpen(true)}
        >
          <Search aria-hidden />
          <span className="grow truncate">Search evidence or run a command</span>
          <KeyHint action="palette" />
        </button>
      </header>
      <DemoBar />
      <LeftNotes />
      <main className="pane">
        <Crashed key={screen}>{View ? <View /> : <Loading what="the inbox" />}</Crashed>
      </main>
      <StatusBar />
      {paletteIsOpen && <Palette onClose={() => setPaletteIsOpen(false)} />}
    </RunProvider>
  );
}

function ScreenLink({ screen, count }: { screen: Screen; count: number }) {
  const route = useRoute();
  const isCurrent = route.screen === screen;
  const [left, setLeft] = useState<Params>({});
  if (isCurrent && left !== route.params) setLeft(route.params);
  // Review opens on what waits now. The others open as they were left.
  const params = screen === "review" && !isCurrent ? {} : left;

  useKey(VIEWS[screen].key, () => navigate(screen, params));
  return (
    <a href={href(screen, params)} aria-current={isCurrent ? "page" : undefined} draggable={false}>
      <span>{VIEWS[screen].label}</span>
      {count > 0 && (
        <span className="count" data-screen={screen}>
          {count}
          <span className="visually-hidden">{screen === "review" ? " waiting" : " open"}</span>
        </span>
      )}
    </a>
  );
}

function StatusBar() {
  return (
    <footer className="status-bar row">
      <Standing />
      <ReviewerButton />
      <span className="grow" />
      <button type="button" onClick={() => perform("help")}>
        J / K next and previous · ? all keys
      </button>
    </footer>
  );
}
