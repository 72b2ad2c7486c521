import type { ComponentChildren, VNode } from "preact";

function openMapping(): void {
  location.hash = "#/mapping";
}

export function MappingLink({ children }: { children: ComponentChildren }): VNode {
  return (
    <button type="button" onClick={openMapping}>
      {children}
    </button>
  );
}
