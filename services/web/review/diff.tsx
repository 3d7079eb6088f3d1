import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Notice } from "../ui/notice.js";
import { Visible } from "../ui/visible.js";
import { counted, number } from "../words/quantities.js";
import { reveal } from "../words/reveal.js";
import { type DiffLine, diffLines } from "./diff-lines.js";

const AT_ONCE = 2000;
/** Headers that add nothing to a file's `diff --git` line. */
const REPEATS_THE_FILE = /^(index|---|\+\+\+) /;
const SIGNS: Partial<Record<DiffLine["kind"], string>> = { added: "+", removed: "−", context: " " };
// Comments keep the ink of code. One line cannot show whether a # starts one, and dimmed code would be skipped.
const TOKEN =
  /("[^"]{0,200}"|'[^']{0,200}'|\b\d+\b)|\b(and|as|assert|async|await|break|class|continue|def|del|elif|else|except|False|finally|for|from|global|if|import|in|is|lambda|None|nonlocal|not|or|pass|raise|return|True|try|while|with|yield)\b/;

export function Diff({ text }: { text: string }): JSX.Element {
  const lines = useMemo(
    () => diffLines(text).filter(({ kind, text }) => kind !== "note" || !REPEATS_THE_FILE.test(text)),
    [text],
  );
  const unseen = useMemo(
    () => reveal(text.replaceAll("\r\n", "\n")).filter((piece) => typeof piece !== "string").length,
    [text],
  );
  const [shown, setShown] = useState(AT_ONCE);
  const count = (kind: DiffLine["kind"]): number => lines.filter((line) => line.kind === kind).length;
  if (text === "") return <p class="muted">The patch changes no code.</p>;
  return (
    <>
      {unseen > 0 && (
        <Notice tone="warn" title={`It has ${counted(unseen, "invisible character")}, shown here by code point.`} />
      )}
      <div
        class="diff"
        role="group"
        aria-label={`${counted(count("added"), "line")} added, ${number(count("removed"))} removed`}
      >
        {lines.slice(0, shown).map(lineOf)}
      </div>
      {lines.length > shown && (
        <Notice tone="warn" title={`${counted(lines.length - shown, "more line")} not shown yet.`}>
          <button type="button" onClick={() => setShown(shown + AT_ONCE)}>
            Show more
          </button>
        </Notice>
      )}
    </>
  );
}

function lineOf({ kind, text, before, after }: DiffLine): JSX.Element {
  if (!SIGNS[kind])
    return (
      <div class={kind}>
        <code>
          <Visible text={text} />
        </code>
      </div>
    );
  const tokens = text.split(TOKEN).map((part, index) => {
    const style = [undefined, "literal", "keyword"][index % 3];
    return (
      part &&
      (style ? (
        <span class={style}>
          <Visible text={part} />
        </span>
      ) : (
        <Visible text={part} />
      ))
    );
  });
  return (
    <div class={kind}>
      <span class="number">{before}</span>
      <span class="number">{after}</span>
      <span class="sign">{SIGNS[kind]}</span>
      <code>{tokens}</code>
    </div>
  );
}
