// The entry point of both windows: the main one, and the always-on-top strip.
import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { getCurrentWindow } from "@tauri-apps/api/window";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/cache";
import { App } from "./frame/App";
import { Crashed } from "./frame/Crashed";
import { listenForKeys } from "./keys/commands";
import { Strip } from "./strip/Strip";

listenForKeys();
// Away from text, the web view's own menu offers only a browser's commands, such as Reload.
addEventListener("contextmenu", (event) => {
  const isOnText = event.target instanceof Element && event.target.matches("input, textarea");
  if (!isOnText && getSelection()?.isCollapsed) event.preventDefault();
});

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no root element");
createRoot(root).render(
  <QueryClientProvider client={queryClient}>
    <Crashed>{getCurrentWindow().label === "strip" ? <Strip /> : <App />}</Crashed>
  </QueryClientProvider>,
);
