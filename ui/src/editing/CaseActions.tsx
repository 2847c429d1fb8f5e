// The ways into the editor: for the chosen check, for its file, and in the middle of an attempt.
import { ArrowDown, ArrowUp, Ellipsis, FilePen, ListPlus, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { AttemptView, BoardFile, BoardRow, SavedCase } from "../api/bindings";
import { queryClient, useChange } from "../api/cache";
import { boardQuery, openInEditor, useBoardSoFar } from "../api/checks";
import { saveCase } from "../api/editing";
import { retry } from "../api/review";
import { useCommand, useKey } from "../keys/commands";
import { moveNotes } from "../notes/unsent";
import { Button, IconButton } from "../parts/Button";
import { Menu, MenuItem } from "../parts/Menu";
import { toast, toastError } from "../parts/Toast";
import { isWrittenIn, nameOf } from "../status/describe";
import { RemovePlan } from "./Removal";
import { addCase, editCase, removeCase } from "./requests";
import "./Editing.css";

const nounOf = ({ kind }: Pick<BoardFile, "kind">) => (kind === "task" ? "task" : "case");
const open = (file: string) => void openInEditor(file).catch(toastError);

export function CaseActions({ file, row }: { file: BoardFile; row: BoardRow }) {
  const move = useChange((down: boolean) =>
    saveCase({ action: "move", file: file.file, key: row.key, down }),
  );
  if (!file.is_editable) return null;
  const subject = { file: file.file, check: row.key, name: nameOf(row.id, row.title) };
  const mover = (down: boolean) => ({
    disabled: move.isPending || file.rows.at(down ? -1 : 0)?.key === row.key,
    onClick: () => move.mutate(down),
  });
  return (
    <div className="row case-actions">
      <Button look="quiet" size="small" icon={Pencil} shortcut="edit" onClick={() => editCase(subject)}>
        Edit
      </Button>
      <IconButton label="Move up" icon={ArrowUp} size="small" {...mover(false)} />
      <IconButton label="Move down" icon={ArrowDown} size="small" {...mover(true)} />
      <IconButton
        label={`Add a ${nounOf(file)} below`}
        icon={ListPlus}
        size="small"
        onClick={() => void addCase(file.file, row.key)}
      />
      <IconButton
        label={`Remove this ${nounOf(file)}`}
        icon={Trash2}
        size="small"
        onClick={() => removeCase(subject)}
      />
    </div>
  );
}

export function FileMenu({ file }: { file: BoardFile }) {
  const [isRemoving, setIsRemoving] = useState(false);
  const add = () => void addCase(file.file);
  useCommand(`Add a new ${nounOf(file)}…`, add, file.is_editable);
  if (!isWrittenIn(file.file)) return null;
  return (
    <>
      <Menu align="start" trigger={<IconButton label="More about this file" icon={Ellipsis} size="small" />}>
        {file.is_editable && (
          <MenuItem icon={Plus} onSelect={add}>
            Add a {nounOf(file)}…
          </MenuItem>
        )}
        <MenuItem icon={FilePen} onSelect={() => open(file.file)}>
          Open the file
        </MenuItem>
        {file.kind === "case" && (
          <MenuItem icon={Trash2} onSelect={() => setIsRemoving(true)}>
            Remove this plan…
          </MenuItem>
        )}
      </Menu>
      {isRemoving && <RemovePlan file={file.file} onClose={() => setIsRemoving(false)} />}
    </>
  );
}

/** Beneath a file's list. */
export function AddBar({ file }: { file: BoardFile }) {
  if (!file.is_editable && file.kind !== "case") return null;
  return (
    <div className="add-bar row">
      {file.is_editable ? (
        <Button look="quiet" size="small" icon={Plus} onClick={() => void addCase(file.file)}>
          Add a {nounOf(file)}…
        </Button>
      ) : (
        <>
          <Button look="quiet" size="small" icon={FilePen} onClick={() => open(file.file)}>
            Open the file to edit it
          </Button>
          <span className="muted small">This list follows as soon as you save there.</span>
        </>
      )}
    </div>
  );
}

export function NewPlanButton({ look }: { look: "quiet" | "solid" }) {
  return (
    <Button look={look} size="small" icon={Pencil} onClick={() => void addCase(null)}>
      Write a test plan…
    </Button>
  );
}

/** A case that she is in the middle of starts again on its new text, and keeps her notes, and her answers up to the first change. */
export function EditAttemptButton({ view: { attempt, summary, frozen } }: { view: AttemptView }) {
  const { file, key, id, title, kind } = attempt.check;
  const isEditable = useBoardSoFar()?.files.some((it) => it.file === file && it.is_editable) ?? false;
  async function goOn(saved: SavedCase) {
    const restarts = kind === "case" && !summary.decision && saved.key === key && saved.text !== summary.text;
    if (restarts) {
      await retry(attempt.id, "", { keep_answers: attempt.answers.some(Boolean) });
      await queryClient.invalidateQueries({ queryKey: boardQuery.queryKey });
      const rows = (await queryClient.query(boardQuery)).files.flatMap((it) => it.rows);
      const next = rows.find((row) => row.key === key)?.latest?.attempt;
      if (next !== undefined && next !== attempt.id) await moveNotes(attempt.id, next);
    }
    toast(`Saved in ${file}`);
  }
  const edit = () => editCase({ file, check: key, name: nameOf(id, title) }, goOn);
  useKey("edit", edit, isEditable && !frozen);
  if (!isEditable || frozen) return null;
  return <IconButton label={`Edit this ${nounOf({ kind })}`} icon={Pencil} size="small" onClick={edit} />;
}
