// Cuts a text at the places where a test's patterns matched.

export interface Piece {
  text: string;
  isMatch: boolean;
}

/** The first place of each of `matches` is marked. Those that overlap become one piece. */
export function pieces(text: string, matches: string[]): Piece[] {
  const places = matches
    .filter((match) => match !== "" && text.includes(match))
    .map((match) => ({ start: text.indexOf(match), end: text.indexOf(match) + match.length }));
  const cuts = [0, ...places.flatMap(({ start, end }) => [start, end]), text.length].sort((a, b) => a - b);
  const found: Piece[] = [];
  cuts.forEach((from, index) => {
    const piece = {
      text: text.slice(from, cuts[index + 1]),
      isMatch: places.some(({ start, end }) => start <= from && from < end),
    };
    const last = found.at(-1);
    if (last?.isMatch === piece.isMatch) last.text += piece.text;
    else if (piece.text !== "") found.push(piece);
  });
  return found;
}
