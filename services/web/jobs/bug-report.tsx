import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Card } from "../ui/card.js";
import { Inline } from "../ui/inline.js";
import { Visible } from "../ui/visible.js";
import { type Block, parseBlocks } from "../words/markdown.js";

export function BugReport({ text }: { text: string | null }): JSX.Element {
  const blocks = useMemo(() => parseBlocks(text ?? "").map(blockOf), [text]);
  return (
    <Card title="Bug report">
      {text === null ? (
        <p class="muted">It has been erased, or is not yours to read.</p>
      ) : (
        <div class="prose">{blocks}</div>
      )}
    </Card>
  );
}

function blockOf(block: Block): JSX.Element {
  switch (block.kind) {
    case "heading":
      return (
        <h3>
          <Inline text={block.text} />
        </h3>
      );
    case "code":
      return (
        <pre>
          <Visible text={block.text} />
        </pre>
      );
    case "list":
      return (
        <ul>
          {block.items.map((item) => (
            <li>
              <Inline text={item} />
            </li>
          ))}
        </ul>
      );
    case "paragraph":
      return (
        <p class="lines">
          <Inline text={block.text} />
        </p>
      );
  }
}
