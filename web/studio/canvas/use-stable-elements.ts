import { useMemo, useRef } from "react";

/** Reuses the previous object for each unchanged element, so that React Flow re-renders only changed elements. */
export function useStableElements<Element extends { id: string; data?: object }>(elements: Element[]): Element[] {
  const previousRef = useRef<Element[]>([]);
  return useMemo(() => {
    const previousElements = previousRef.current;
    const byId = new Map(previousElements.map((element) => [element.id, element]));
    const stable = elements.map((element) => {
      const old = byId.get(element.id);
      if (!old || !isShallowEqual(old.data ?? {}, element.data ?? {})) return element;
      const next = { ...element, data: old.data };
      return isShallowEqual(old, next) ? old : next;
    });
    if (
      stable.length !== previousElements.length ||
      stable.some((element, index) => element !== previousElements[index])
    ) {
      previousRef.current = stable;
    }
    return previousRef.current;
  }, [elements]);
}

function isShallowEqual(a: object, b: object): boolean {
  const keys = Object.keys(a) as (keyof object)[];
  return keys.length === Object.keys(b).length && keys.every((key) => a[key] === b[key]);
}
