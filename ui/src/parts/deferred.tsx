// Views that the first screen can do without. Their scripts are read once it has been drawn.
import { useSyncExternalStore, type ComponentType } from "react";

const loaders: (() => Promise<void>)[] = [];

/** Unlike React's `lazy`, it draws a loaded view at once, so that a key pressed next is the view's. */
export function deferred<Props extends object>(
  importView: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  let view: ComponentType<Props> | undefined;
  const load = async () => void (view ??= await importView());
  const subscribe = (onLoad: () => void) => {
    if (!view) void load().then(onLoad);
    return () => {};
  };
  loaders.push(load);

  return function Deferred(props: Props) {
    const View = useSyncExternalStore(subscribe, () => view);
    return View && <View {...props} />;
  };
}

export async function loadDeferredViews(): Promise<void> {
  await Promise.all(loaders.splice(0).map((load) => load()));
}
