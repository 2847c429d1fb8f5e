// Functions that are sent to the page and run there, so each must stand alone.

export function visibleText(within: string | null): string {
  const scope = [...document.querySelectorAll<HTMLElement>(within ?? "body, [role=dialog]")].at(-1);
  return scope?.innerText.replace(/\s+/g, " ").trim() ?? "";
}

export function isLoaded(): boolean {
  return document.querySelector("main") !== null && !document.querySelector(".placeholder-loading");
}

/**
 * WebDriver finds where an element is and then clicks there, though the page may have moved in between.
 * This swallows a click that would land elsewhere, until `hasLanded` is asked.
 */
export function aimAt(target: Element): void {
  const aim = { hasLanded: false, end: new AbortController() };
  (window as Aiming).aim?.end.abort();
  (window as Aiming).aim = aim;
  const judge = (event: Event) => {
    if (event.composedPath().includes(target)) {
      aim.hasLanded ||= event.type === "click";
    } else if (!aim.hasLanded) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  for (const type of ["pointerdown", "pointerup", "click"])
    addEventListener(type, judge, { capture: true, signal: aim.end.signal });
}

export function hasLanded(): boolean {
  const { aim } = window as Aiming;
  aim?.end.abort();
  return aim?.hasLanded ?? false;
}

type Aiming = { aim?: { hasLanded: boolean; end: AbortController } };

export function findControl(name: string, within: string | null): HTMLElement | null {
  const scope = [...document.querySelectorAll(within ?? "body, [role=dialog], [role=menu]")].at(-1);
  const kinds = "button, a, summary, input[type=checkbox], [role^=menuitem], [role=option], [role=tab]";
  const controls = [...(scope?.querySelectorAll<HTMLElement>(kinds) ?? [])].filter(
    (it) => it.offsetWidth > 0,
  );
  const nameOf = (it: HTMLElement) =>
    (it.getAttribute("aria-label") ?? it.innerText).replace(/\s+/g, " ").trim();
  const exact = controls.filter((it) => nameOf(it) === name);
  const named = exact.length > 0 ? exact : controls.filter((it) => nameOf(it).startsWith(`${name} `));
  return named.find((it) => !it.matches(":disabled, [aria-disabled=true]")) ?? null;
}

export function findField(label: string): HTMLElement | null {
  const scope = [...document.querySelectorAll("body, [role=dialog]")].at(-1);
  const boxes = [...(scope?.querySelectorAll<HTMLInputElement>("input, textarea, select") ?? [])];
  const labelOf = (box: HTMLInputElement) =>
    box.getAttribute("aria-label") ?? box.labels?.[0]?.textContent ?? "";
  return boxes.find((box) => labelOf(box).startsWith(label)) ?? null;
}

/** Whether the box has the focus now, with all its text selected. */
export function selectAllIn(box: HTMLInputElement): boolean {
  box.focus();
  box.select();
  return document.activeElement === box;
}

/** The text box that would get a key: one beneath a dialog is about to lose the focus. */
export function focusedBox(): Element | null {
  const scope = [...document.querySelectorAll("body, [role=dialog]")].at(-1);
  const box = document.activeElement;
  return box?.matches("input, textarea") && scope?.contains(box) ? box : null;
}

/** The window is off the screen during a capture, and loses the keys that are sent meanwhile. */
export async function onScreen(): Promise<void> {
  while (document.hidden) await new Promise((shown) => document.addEventListener("visibilitychange", shown));
}

/** A toast goes by itself, so each is noted as it comes. */
export function noteToasts(): void {
  const told: string[] = ((window as Noting).told = []);
  const texts = new WeakMap<Element, string>();
  const note = () => {
    for (const toast of document.querySelectorAll(".toast p")) {
      if (texts.get(toast) !== toast.textContent) told.push(toast.textContent);
      texts.set(toast, toast.textContent);
    }
  };
  new MutationObserver(note).observe(document.body, { childList: true, characterData: true, subtree: true });
}

/** The toasts that have come since the last call. */
export function takeToasts(): string[] {
  return (window as Noting).told?.splice(0) ?? [];
}

type Noting = { told?: string[] };

/** Resolves once fonts and images have loaded and the page has been drawn with them. */
export async function painted(): Promise<void> {
  await Promise.allSettled([document.fonts.ready, ...[...document.images].map((image) => image.decode())]);
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}
