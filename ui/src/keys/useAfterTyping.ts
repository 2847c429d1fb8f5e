// A click can overtake the last letters of a note, which would then be recorded without them.
import { useLayoutEffect, useRef } from "react";
import { afterTyping } from "./typing";

/** Gives a function that calls the latest `run`, once the letters on their way have arrived. */
export function useAfterTyping(run: () => void): () => void {
  const latest = useRef(run);
  useLayoutEffect(() => {
    latest.current = run;
  });
  return () => afterTyping(() => latest.current());
}
