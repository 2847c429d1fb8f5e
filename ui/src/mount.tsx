// Puts a window's views on the page, and starts listening to the reviewer.
import { QueryClientProvider } from "@tanstack/react-query";
import type { ComponentType } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/cache";
import { listenForKeys } from "./keys/commands";
import { Crashed } from "./parts/Crashed";

export function mount(View: ComponentType): void {
  listenForKeys();
  addEventListener("contextmenu", offerMenuOnlyOnText);

  const root = document.getElementById("root");
  if (!root) throw new Error("index.html has no root element");
  // Left to React's schedule, the window may first be drawn with nothing in it.
  flushSync(() =>
    createRoot(root).render(
      <QueryClientProvider client={queryClient}>
        <Crashed>
          <View />
        </Crashed>
      </QueryClientProvider>,
    ),
  );
}

/** Away from text, the web view's own menu offers only a browser's commands, such as Reload. */
function offerMenuOnlyOnText(event: MouseEvent): void {
  const isOnText = event.target instanceof Element && event.target.matches("input, textarea");
  if (!isOnText && getSelection()?.isCollapsed) event.preventDefault();
}
