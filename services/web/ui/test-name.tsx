import type { JSX } from "preact";
import { Visible } from "./visible.js";

/** A test's id, with its file set back. A long one breaks after the file. */
export function TestName({ id }: { id: string }): JSX.Element {
  const file = /^.*?::/.exec(id)?.[0] ?? "";
  return (
    <code class="test-name">
      <span class="muted">
        <Visible text={file} />
      </span>
      <span>
        <Visible text={id.slice(file.length)} />
      </span>
    </code>
  );
}
