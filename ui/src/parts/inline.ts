// Splits a line of Markdown at its fences, code spans and bold runs.

export interface InlinePiece {
  style: "plain" | "bold" | "code" | "fence";
  text: string;
}

const MARKED = /(`{3,}|~{3,})[^\n`]*\n([^]*?)\n[ \t]*\1|(`+)([^`][^]*?)\3(?!`)|\*\*([^*`\s][^*`]*)\*\*/g;

export function splitInline(text: string): InlinePiece[] {
  const pieces: InlinePiece[] = [];
  let end = 0;
  for (const match of text.matchAll(MARKED)) {
    const [whole, , fenced, , code, bold = ""] = match;
    pieces.push({ style: "plain", text: text.slice(end, match.index) });
    if (fenced !== undefined) pieces.push({ style: "fence", text: fenced });
    else if (code !== undefined) pieces.push({ style: "code", text: code.replace(/^ (.+) $/, "$1") });
    else pieces.push({ style: "bold", text: bold });
    end = match.index + whole.length;
  }
  pieces.push({ style: "plain", text: text.slice(end) });
  return pieces.filter((piece) => piece.text !== "");
}
