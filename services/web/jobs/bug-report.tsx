import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Card } from "../ui/card.js";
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
      return <h3>{inline(block.text)}</h3>;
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
            <li>{inline(item)}</li>
          ))}
        </ul>
      );
    case "paragraph":
      return <p class="lines">{inline(block.text)}</p>;
  }
}

function inline(text: string): JSX.Element[] {
  return text.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 ? (
      <code>
        <Visible text={part} />
      </code>
    ) : (
      <Visible text={part} prose />
    ),
  );
}
