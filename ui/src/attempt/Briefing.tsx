// What a reviewer should know around the steps: why she is asked, what came before, and what was decided.
import { useState } from "react";
import type { AttemptId, AttemptView, Decision, EarlierAttempt, StaleCause } from "../api/bindings";
import { useBoardSoFar } from "../api/checks";
import { imageUrl } from "../api/ipc";
import { useSourceChanges } from "../api/review";
import { DefectsOfCheck } from "../defects/OpenDefects";
import { Linked } from "../links/Links";
import { Dialog } from "../parts/Dialog";
import { InlineText } from "../parts/InlineText";
import { Notice } from "../parts/Notice";
import { count, dotted, sentence, when } from "../parts/wording";
import { useProject } from "../project/current";
import { href } from "../route";
import { describeDecision } from "../status/describe";
import { SourceChangeList } from "./SourceChangeList";

export function Briefing({ view }: { view: AttemptView }) {
  const { attempt, summary, checkpoint_reason, earlier, adjustments } = view;
  const isAsked =
    summary.ending !== null && summary.question !== null && summary.decision === null && !view.frozen;
  // That a manual case needs a person goes without saying.
  const isPlainCase = attempt.check.kind === "case" && !view.approval_is_waiver;
  const reason = attempt.finish?.reason;
  const latest = view.replaced_by;
  const staleCause = useStaleCause(attempt.id);
  const isEdited = staleCause === "text_changed" && !view.frozen;
  return (
    <>
      {summary.ending === "carried" && summary.decision?.carried_from && (
        <Notice tone="accent">
          <p>
            This attempt was not run.{" "}
            <a href={href("review", { attempt: summary.decision.carried_from })}>
              Open the one that was approved
            </a>
          </p>
        </Notice>
      )}
      {latest && (
        <Notice tone="accent">
          <p>
            This check has been run again since.{" "}
            <a href={href("review", { attempt: latest })}>Open its latest attempt</a>
          </p>
        </Notice>
      )}
      {isEdited && (
        <Notice tone="warn" title="The check has been edited since">
          <p>This attempt ran the old text, so approving it would not count. Retry runs the new one.</p>
        </Notice>
      )}
      {!view.frozen && !latest && <OlderSource view={view} />}
      {staleCause === "other_commands" && !view.frozen && (
        <Notice tone="warn" title="This is not the whole category as it is now">
          <p>
            The run was narrowed, or its tests or settings have changed since, so approving it would not
            count.
          </p>
        </Notice>
      )}
      {isAsked && !isPlainCase && !isEdited && (checkpoint_reason || view.advice || toCheck(view)) ? (
        <Notice tone={summary.failed ? "bad" : "neutral"} title={toCheck(view)}>
          <p>
            {checkpoint_reason && (
              <InlineText text={`Why you are asked: ${checkpoint_reason.replace(/\.$/, "")}. `} />
            )}
            {view.advice}
          </p>
        </Notice>
      ) : (
        reason && (
          <Notice>
            <p>
              <InlineText text={sentence(reason)} />
            </p>
          </Notice>
        )
      )}
      {earlier?.summary.state === "rejected" && <EarlierRejection earlier={earlier} />}
      <DefectsOfCheck summary={summary} />
      {adjustments.length > 0 && (
        <Notice tone="warn" title="Not run as written">
          <p className="note-text">{adjustments.map(sentence).join("\n")}</p>
        </Notice>
      )}
      {attempt.remarks
        .filter((remark) => remark.step === null)
        .map(({ severity, message }, index) => (
          <Notice key={index} tone={severity === "fault" ? "bad" : "warn"}>
            <p>
              <InlineText text={sentence(message)} />
            </p>
          </Notice>
        ))}
    </>
  );
}

function toCheck({ attempt, answerable_steps }: AttemptView): string | undefined {
  const open = answerable_steps.filter(
    (step) => attempt.check.steps[step]?.field === "assert" && !attempt.answers[step],
  );
  return open.length > 0 ? `${count(open.length, "result")} for you to check` : undefined;
}

function OlderSource({ view: { summary } }: { view: AttemptView }) {
  const changes = useSourceChanges(summary.attempt).data;
  if (!changes) return null;
  return (
    <Notice tone="warn" title="This attempt ran on older source">
      <p>An approval of it counts only for that source, unless it is carried forward.</p>
      <SourceChangeList changes={changes} />
    </Notice>
  );
}

function useStaleCause(attempt: AttemptId): StaleCause | undefined {
  const rows = useBoardSoFar()?.files.flatMap((file) => file.rows) ?? [];
  return rows.find((row) => row.latest?.attempt === attempt)?.stale_because ?? undefined;
}

function EarlierRejection({ earlier: { summary, images, markups } }: { earlier: EarlierAttempt }) {
  const { reviewer } = useProject();
  const [isEnlarged, setIsEnlarged] = useState(false);
  if (!summary.decision) return null;
  const image = markups.at(-1)?.rendered ?? images.at(-1)?.blob;
  const title = `Attempt ${summary.number} was ${describeDecision(summary.decision, reviewer)}`;
  const alt = `The screenshot of attempt ${summary.number}`;
  const markNotes = markups.flatMap(({ marks }) => marks.filter((mark) => mark.shape === "note"));
  return (
    <Notice tone="warn" title={dotted(title, summary.scope.environment, when(summary.decision.at))}>
      <p className="note-text">
        <Linked text={summary.decision.note ?? ""} />
      </p>
      {markNotes.map(({ text }, index) => (
        <p key={index} className="note-text small">{`${index + 1} · ${text}`}</p>
      ))}
      {image && (
        <button type="button" className="earlier-image" title="Enlarge" onClick={() => setIsEnlarged(true)}>
          <img src={imageUrl(image)} alt={alt} />
        </button>
      )}
      {image && isEnlarged && (
        <Dialog
          title={title}
          description={summary.decision.note}
          size="full"
          onClose={() => setIsEnlarged(false)}
        >
          <img className="enlarged-image" src={imageUrl(image)} alt={alt} />
        </Dialog>
      )}
    </Notice>
  );
}

const CARRIED = {
  confirmed: "carried from an identical attempt",
  unchanged: "given on an earlier attempt with the same text and source, and still stands",
  forward: "carried forward from older source, without a new test",
};

/** Every decision that was taken, those that were undone too. */
export function DecisionRecord({ decisions }: { decisions: Decision[] }) {
  const { reviewer } = useProject();
  if (decisions.length === 0) return null;
  return (
    <section className="decision-record">
      <h2 className="eyebrow">Decisions</h2>
      <ol>
        {decisions.map((decision) => (
          <li key={decision.id}>
            {sentence(describeDecision(decision, reviewer))}
            <span className="muted">
              {" · "}
              {dotted(
                when(decision.at),
                decision.unchecked > 0 && `${count(decision.unchecked, "result")} not checked one by one`,
                decision.carried_from && CARRIED[decision.carry ?? "confirmed"],
              )}
            </span>
            {decision.note && (
              <p className="note-text muted">
                <Linked text={decision.note} />
              </p>
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}
