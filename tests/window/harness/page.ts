// Functions that are sent to the page and run there, so each must stand alone.

export function visibleText(within: string | null): string {
  const scope = [...document.querySelectorAll<HTMLElement>(within ?? "body, [role=dialog]")].at(-1);
  return scope?.innerText.replace(/\s+/g, " ").trim() ?? "";
}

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

/** Resolves once fonts and images have loaded and the page has been drawn with them. */
export async function painted(): Promise<void> {
  await Promise.allSettled([document.fonts.ready, ...[...document.images].map((image) => image.decode())]);
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}
