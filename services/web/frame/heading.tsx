import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Visible } from "../ui/visible.js";

interface Props {
  readonly title: string;
  readonly beside?: ComponentChildren;
  readonly children?: ComponentChildren;
}

/** A page's title, which also names its tab. */
export function Heading({ title, beside, children }: Props): JSX.Element {
  useEffect(() => {
    document.title = `${title} · fixbond`;
  }, [title]);
  return (
    <div class="heading">
      <div class="row apart">
        <h1>
          <Visible text={title} prose />
        </h1>
        {beside}
      </div>
      {children && <p class="muted">{children}</p>}
    </div>
  );
}
