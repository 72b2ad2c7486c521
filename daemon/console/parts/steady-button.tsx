import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Longer than a double tap, or than it takes to see a change and hold a finger back. */
const SETTLES_IN_MS = 800;
const LEAST_MOVE_PX = 12;

/** Calls back when a change of the page moves the element. Scrolling is the person's own doing. */
function watchPosition(element: Element, onMove: () => void): () => void {
  let last = element.getBoundingClientRect();
  const note = (): void => {
    last = element.getBoundingClientRect();
  };
  const observer = new MutationObserver(() => {
    const before = last;
    note();
    const sides = ["left", "right", "top"] as const;
    if (sides.some((side) => Math.abs(last[side] - before[side]) > LEAST_MOVE_PX)) onMove();
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  addEventListener("scroll", note, { capture: true });
  addEventListener("resize", note);
  return () => {
    observer.disconnect();
    removeEventListener("scroll", note, { capture: true });
    removeEventListener("resize", note);
  };
}

interface SteadyButtonProps {
  class?: string;
  disabled?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

/**
 * For whatever starts, ends or changes something. Just after it has appeared or moved, it ignores a tap, which was
 * meant for what stood there before. It needs a new `key`, on it or above it, when what it acts on changes.
 */
export function SteadyButton({ onClick, ...rest }: SteadyButtonProps): VNode {
  const button = useRef<HTMLButtonElement>(null);
  const isSettling = useSignal(true);
  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const unsettle = (): void => {
      isSettling.value = true;
      clearTimeout(timer);
      timer = setTimeout(() => {
        isSettling.value = false;
      }, SETTLES_IN_MS);
    };
    unsettle();
    const unwatch = watchPosition(button.current as Element, unsettle);
    return () => {
      unwatch();
      clearTimeout(timer);
    };
  }, []);
  // A key's click has no count. It goes to the focus, wherever that has moved.
  const click = ({ detail }: MouseEvent): void => {
    if (detail === 0 || !isSettling.value) onClick();
  };
  return <button {...rest} ref={button} type="button" aria-disabled={isSettling.value} onClick={click} />;
}
