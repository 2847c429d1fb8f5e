// Counts, durations and times as a person would say them.

/** "1 check", "1,200 checks". */
export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** Joins the parts that are there with middle dots. */
export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** Gives each line a capital, unless it opens with a file's name or the like. */
export function sentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z]*,?(?: |$))/gm, (letter) => letter.toUpperCase());
}

export function shortCommit(commit: string | null): string | null {
  return commit?.slice(0, 7) ?? null;
}

/** "12 ms", "2.1 s", "48 s", "2:04". */
export function duration(ms: number): string {
  if (ms < 100) return `${Math.round(ms)} ms`;
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** "0 kB", "153 kB", "2.4 MB". */
export function fileSize(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** How long ago, in one unit: "just now", "6 min", "3 h", "2 days". */
export function age(at: number, now: number): string {
  const minutes = Math.floor((now - at) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h`;
  return count(Math.floor(minutes / (24 * 60)), "day");
}

const TIME = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit" });
const DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" });

/** "09:41" today, "18 Dec" this year, else "18 Dec 2025". */
export function when(at: number, now = Date.now()): string {
  const [then, today] = [new Date(at), new Date(now)];
  if (then.toDateString() === today.toDateString()) return TIME.format(then);
  return DAY.format(then) + (then.getFullYear() === today.getFullYear() ? "" : ` ${then.getFullYear()}`);
}

/** The last `parts` names of a path: "004-checkout/tasks.md". */
export function lastSegment(path: string, parts = 1): string {
  return path.split(/[/\\]/).filter(Boolean).slice(-parts).join("/");
}

/** A file's name, without its extension, from the parts that are there. */
export function fileStem(...parts: (string | undefined)[]): string {
  return parts
    .filter(Boolean)
    .join("-")
    .replace(/[\\/:]/g, "-");
}
