// The five colour families. An element takes one with `data-tone`; see styles/tokens.css.
export type Tone = "accent" | "good" | "bad" | "warn" | "neutral";
