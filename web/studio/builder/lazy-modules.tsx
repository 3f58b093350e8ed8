import { type ComponentType, type ReactElement, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { Notice } from "../ui/notice.tsx";

const loaders: (() => Promise<unknown>)[] = [];

/** Loads every registered lazy module, so that later edits do not wait for the network. */
export async function loadLazyModules(): Promise<void> {
  await Promise.all(loaders.map((load) => load()));
}

function registerLoader<Module>(load: () => Promise<Module>): () => Module | undefined {
  let loadedModule: Module | undefined;
  loaders.push(async () => {
    loadedModule ??= await load();
  });
  return () => loadedModule;
}

/** Registers a lazy module and returns its getter, which throws until `loadLazyModules` has loaded the module. */
export function createLazyModule<Module>(load: () => Promise<Module>): () => Module {
  const getModule = registerLoader(load);
  return () => {
    const loadedModule = getModule();
    if (!loadedModule) throw new Error("Lazy module was accessed before loadLazyModules() resolved");
    return loadedModule;
  };
}

/** Registers a lazy component. Unlike `React.lazy`, it renders synchronously once loaded and never suspends. */
export function createLazyComponent<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const getModule = registerLoader(load);
  return function LazyComponent(props: Props): ReactElement | null {
    const Component = getModule();
    const [loadStatus, setLoadStatus] = useState<"loaded" | "failed">();
    useEffect(() => {
      if (Component) return;
      loadLazyModules().then(
        // Render synchronously, because `focusInspector` may focus a field in the next animation frame.
        () => flushSync(() => setLoadStatus("loaded")),
        () => setLoadStatus("failed"),
      );
    }, [Component]);
    if (Component) return <Component {...props} />;
    if (loadStatus !== "failed") return null;
    return <Notice tone="warning">This part did not load. Check the connection and reload: no edit is lost.</Notice>;
  };
}
