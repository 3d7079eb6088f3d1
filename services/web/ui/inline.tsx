import type { JSX } from "preact";
import { Visible } from "./visible.js";

/** Someone else's prose, with what stands between backticks set as code. */
export function Inline({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 ? (
      <code>
        <Visible text={part} />
      </code>
    ) : (
      <Visible text={part} prose />
    ),
  );
  return <>{parts}</>;
}
