import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { type Diagnostic, Refusal } from "../../../verdict/diagnostic.js";
import type { Field, Problem } from "../../actions/problem.js";
import type { PolicyDiagnostic } from "../policy.js";
import { type Content, toText } from "./to-text.js";

const QUOTE = 'Indent with spaces. Write a rule under ">-" if it starts with ! or a quote, or holds ": " or " #".';

// Text copied from a web page or a chat, for which the parser's own message would mislead.
const PASTED = [
  [/^```/m, "This line is a Markdown fence"],
  [/(?<=^|[ :-])[\u00a0\u202f]/m, "This is a no-break space, where YAML needs an ordinary one"],
] as const;

/** A YAML or JSON file that can say where each of its values stands. */
export class Source {
  /** Undefined if there are `mistakes`. */
  readonly value: unknown;
  readonly mistakes: readonly PolicyDiagnostic[];
  readonly #lines = new LineCounter();
  #text = "";
  #document: Document | undefined;

  constructor(
    readonly path: string,
    content: Content,
  ) {
    try {
      this.#text = toText(path, content);
      const document = parseDocument(this.#text, { lineCounter: this.#lines, prettyErrors: false, stringKeys: true });
      this.#document = document;
      this.mistakes = this.syntaxMistakes(document).slice(0, 1);
      if (this.mistakes.length === 0) this.value = document.toJS({ maxAliasCount: 1000 });
    } catch (error) {
      // The parser throws for aliases that expand without bound, and for nesting that overflows the stack.
      this.mistakes = [error instanceof Refusal ? error.diagnostic : this.syntax(0, (error as Error).message)];
    }
  }

  /** Places a problem at its field, or as near as the file goes. `offset` counts into the field's text. */
  place({ field, ...diagnostic }: Problem, offset?: number): PolicyDiagnostic {
    const { key, node, exact } = this.find(field);
    if (exact && offset !== undefined) return this.at(this.within(node, offset), diagnostic);
    const atValue = exact && diagnostic.code !== "FIELD_UNKNOWN" && (isScalar(node) || isAlias(node));
    return this.at(startOf(atValue ? node : (key ?? node)), diagnostic);
  }

  private syntaxMistakes(document: Document): PolicyDiagnostic[] {
    const found = PASTED.flatMap(([pattern, cause]) => {
      const at = this.#text.search(pattern);
      return at === -1 ? [] : [this.syntax(at, cause, "Retype it as plain text.")];
    });
    if (found.length > 0) return found;
    visit(document, {
      Node: (_, node) => {
        // YAML would read the rule `!a && b` as a tag, an anchor and the text `b`.
        if (node.tag) found.push(this.syntax(this.#text.lastIndexOf("!", startOf(node)), "YAML reads this ! as a tag"));
        if (isAlias(node) && !node.resolve(document))
          found.push(this.syntax(startOf(node), "This alias has no anchor"));
      },
      Pair: (_, { key }) => {
        // Schemas skip this name rather than refuse it.
        if (String(key) === "__proto__")
          found.push(this.syntax(startOf(key), "__proto__ cannot be a name", "Remove it."));
      },
    });
    // Under an older version, `010` and `no` would mean something else.
    if (document.directives?.yaml.version !== "1.2")
      found.push(this.syntax(0, "Only YAML 1.2 is read", "Remove %YAML."));
    const reported = [...document.errors, ...document.warnings].map(({ code, pos, message }) =>
      code === "MULTIPLE_DOCS"
        ? this.syntax(pos[0], "A second document starts here", "Remove it.")
        : this.syntax(
            pos[0],
            message.slice(0, 200),
            code === "DUPLICATE_KEY" ? "Remove or rename one of the two." : QUOTE,
          ),
    );
    return [...found, ...reported].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  }

  private find(field: Field): { key: unknown; node: unknown; exact: boolean } {
    let [key, node]: unknown[] = [undefined, this.#document?.contents];
    for (const part of field) {
      const pair = isMap(node) ? node.items.find((item) => String(item.key) === part) : undefined;
      const item = isSeq(node) && typeof part === "number" ? node.items[part] : undefined;
      if (!pair && !item) return { key, node, exact: false };
      [key, node] = pair ? [pair.key, pair.value] : [undefined, item];
    }
    return { key, node, exact: true };
  }

  /** Folding and quoting only add characters and change white space, so the text's others can be found in order. */
  private within(node: unknown, offset: number): number {
    if (!isScalar(node)) return startOf(node);
    const start = startOf(node);
    let at = node.type?.startsWith("BLOCK") ? this.#text.indexOf("\n", start) : start - Number(node.type === "PLAIN");
    for (const char of String(node.value)
      .slice(0, offset + 1)
      .replace(/\s/g, "")) {
      at = this.#text.indexOf(char, at + 1);
      if (at === -1 || at >= (node.range?.[1] ?? 0)) return start;
    }
    return Math.max(at, start);
  }

  private syntax(offset: number, message: string, hint = QUOTE): PolicyDiagnostic {
    return this.at(offset, { code: "SYNTAX_INVALID", severity: "error", message: `${message}.`, hint });
  }

  private at(offset: number, diagnostic: Diagnostic): PolicyDiagnostic {
    const { line, col } = this.#lines.linePos(Math.max(0, offset));
    return { ...diagnostic, path: this.path, line: line || 1, column: col || 1 };
  }
}

function startOf(node: unknown): number {
  return isNode(node) ? (node.range?.[0] ?? 0) : 0;
}
