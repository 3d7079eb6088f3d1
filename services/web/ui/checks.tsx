import type { ComponentChildren, JSX } from "preact";
import { Mark, type Toned } from "./mark.js";

export function Checks({ children }: { children: ComponentChildren }): JSX.Element {
  return <ul class="checks">{children}</ul>;
}

export function Check({ tone, title, children }: Toned): JSX.Element {
  return (
    <li>
      <Mark tone={tone} />
      <div>
        <strong>{title}</strong>
        <div class="muted small">{children}</div>
      </div>
    </li>
  );
}
