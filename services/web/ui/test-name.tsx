import type { JSX } from "preact";
import { Visible } from "./visible.js";

/** A test's id, with its file set back. A long one breaks after the file, or before its parameters. */
export function TestName({ id }: { id: string }): JSX.Element {
  const [, file = "", name = "", parameters = ""] = /^([^[]*?::)?([^[]*)(.*)$/s.exec(id) ?? [];
  return (
    <code class="test-name">
      {[file, name, parameters].map((part, index) => (
        <span class={index === 0 ? "muted" : undefined}>
          <Visible text={part} />
        </span>
      ))}
    </code>
  );
}
