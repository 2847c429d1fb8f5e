// How a filter box matches.

/** Whether every word of `wanted` is in `text`, in any order and any case. */
export function hasEveryWord(text: string, wanted: string): boolean {
  const haystack = text.toLowerCase();
  const words = wanted.toLowerCase().split(/\s+/);
  return words.every((word) => haystack.includes(word));
}
