import type { Diagnostic } from "../diagnostic.js";
import type { Place } from "./patch-refusal.js";

const MESSAGES = {
  PATCH_UTF16_DECODED: "The patch was decoded from UTF-16",
  PATCH_BOM_REMOVED: "A byte-order mark was removed",
  PATCH_COLOUR_REMOVED: "Terminal colours were removed",
  PATCH_TEXT_IGNORED: "Text around the diff was ignored",
  PATCH_INDENT_REMOVED: "The diff's indentation or quoting was removed",
  PATCH_LINE_ENDS_CONVERTED: "Line ends were converted to those of the file",
  PATCH_FINAL_NEWLINE_ADDED: "The patch's last line had no line end",
  PATCH_PATH_ADJUSTED: "A path without the usual a/ and b/ was matched to the repo",
  PATCH_COUNTS_CORRECTED: "A hunk's line counts were wrong or missing, and were recounted",
  PATCH_HUNK_MOVED: "A hunk was placed by its context, not by its line number",
  PATCH_BLANK_LINE_RESTORED: "An empty line in a hunk was read as a blank line of the file",
  PATCH_TRAILING_SPACE_IGNORED: "A line matched only without its trailing spaces",
  PATCH_FILE_END_MATCHED: "The patch and the file disagreed on the file's last line end",
  PATCH_LITTER_IGNORED: "Changes to caches and other litter were left out",
} as const;

export type RepairCode = keyof typeof MESSAGES;

/** The repairs that a patch needed: one note for each kind, placed where it was first needed. */
export class Repairs {
  readonly #notes = new Map<RepairCode, Diagnostic>();

  note(code: RepairCode, { line, path }: Place = {}): void {
    if (this.#notes.has(code)) return;
    const message = `${MESSAGES[code]}${line === undefined ? "" : ` (first at line ${line} of the patch)`}.`;
    this.#notes.set(code, { code, severity: "note", message, ...(path !== undefined && { path }) });
  }

  list(): Diagnostic[] {
    return [...this.#notes.values()];
  }
}
