// The entry point of the main window.
import "./styles/index.css";
import { refresh, refreshOnChanges } from "./api/cache";
import { showWindow } from "./api/project";
import { App } from "./frame/App";
import { prepareFirstScreen } from "./frame/firstScreen";
import { mount } from "./mount";
import { loadDeferredViews } from "./parts/deferred";
import { followTheme } from "./styles/theme";

followTheme();
void prepareFirstScreen().then(() => {
  void showWindow();
  mount(App);
  afterPaint(() => {
    refreshOnChanges();
    // What changed since the shell prefetched its answers was announced to nobody.
    void refresh();
    void loadDeferredViews();
  });
});

function afterPaint(run: () => void): void {
  requestAnimationFrame(() => setTimeout(run));
}
