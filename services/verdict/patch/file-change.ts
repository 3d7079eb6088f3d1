import type { Entry } from "../tree/tree.js";

// A patch is bytes, and the files it changes may be in any encoding. So the text of a line is held as Latin-1, one
// character for each byte. Names are real strings. `line` is always a line number in the patch as submitted.

export interface HunkLine {
  readonly sign: " " | "-" | "+";
  /** Without its line feed. A carriage return before that is part of the text. */
  readonly text: string;
  readonly line: number;
  /** Marked `\ No newline at end of file`. */
  readonly unterminated: boolean;
}

export interface Hunk {
  readonly line: number;
  /** What the `@@` line says, unless it is bare. */
  readonly stated: { readonly oldStart: number; readonly oldCount: number; readonly newCount: number } | undefined;
  readonly lines: readonly HunkLine[];
  readonly countsAreRight: boolean;
  /** Whether more text follows the hunk, or the input ends with it, or ends in its last line. */
  readonly ending: "closed" | "open" | "mid-line";
  /** Lines after the hunk that were read as a Markdown list, though they could be removals. */
  readonly bullets: readonly HunkLine[];
}

export interface BinaryHunk {
  readonly method: "literal" | "delta";
  readonly size: number;
  readonly deflated: Buffer;
}

export interface FileHeader {
  readonly line: number;
  readonly isGit: boolean;
  readonly action: "modify" | "create" | "delete" | "rename" | "copy";
  /** As written, with any prefix. */
  readonly oldName?: string | undefined;
  readonly newName?: string | undefined;
  readonly oldKind?: Entry["kind"] | undefined;
  readonly newKind?: Entry["kind"] | undefined;
  /** Git's blob ids, perhaps shortened, perhaps made up. */
  readonly oldHash?: string | undefined;
  readonly newHash?: string | undefined;
  /** The header says that the content changes too. */
  readonly promisesContent: boolean;
  /** `diff -N` dates a file that is absent at the epoch. */
  readonly newIsEpoch: boolean;
}

export interface FileChange extends FileHeader {
  /** Changes of one commit, or of one fenced block, share this number. */
  readonly commit: number;
  /** The patch's own line ends were CRLF here, and have been undone. */
  readonly wasCrlf: boolean;
  readonly hunks: readonly Hunk[];
  /** "omitted" where git only said that the files differ. */
  readonly binary?: BinaryHunk | "omitted" | undefined;
}
