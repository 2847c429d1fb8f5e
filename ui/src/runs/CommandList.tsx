// Commands, in full, for a reviewer to read before they run.
import "./CommandList.css";

/** Characters that draw nothing or reorder text, and so could disguise a command. */
const INVISIBLE = /[^\P{C}\n\t]/gu;

export function CommandList({ commands }: { commands: string[] }) {
  if (commands.length === 0) return null;
  const spellOut = (character: string) => `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase()}⟩`;
  return (
    <ul className="command-list code-block mono">
      {commands.map((command, index) => (
        <li key={index}>{command.replace(INVISIBLE, spellOut)}</li>
      ))}
    </ul>
  );
}
