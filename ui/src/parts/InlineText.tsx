// An author's line of Markdown. Code spans and bold are styled; everything else, HTML too, stays text.
import { splitInline } from "./inline";
import "./InlineText.css";

export function InlineText({ text }: { text: string }) {
  return splitInline(text).map(({ style, text }, index) => {
    if (style === "plain") return text;
    if (style === "bold") return <strong key={index}>{text}</strong>;
    return (
      <code key={index} className="inline-code" data-style={style}>
        {text}
      </code>
    );
  });
}
