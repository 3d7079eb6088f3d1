import { isLitterName } from "../tree/litter.js";
import type { Cursor } from "./cursor.js";
import { patchRefusal, quoted } from "./patch-refusal.js";
import type { Repairs } from "./repairs.js";

const OTHER_FORMATS: readonly (readonly [RegExp, string])[] = [
  [/^(diff --(cc|combined) |@@@ )/, "a combined diff of a merge"],
  [/^\*\*\* (Begin Patch|(Add|Update|Delete) File:)/, 'the "*** Begin Patch" format'],
  [/^<{5,9} SEARCH/, "a SEARCH/REPLACE block"],
  [/^\*\*\* \d+(,\d+)? \*{4}$/, "a context diff (diff -c)"],
  [/^\d+(,\d+)?[acd]\d+(,\d+)?$/, "a diff without context (diff without -u)"],
  [/^Content-Transfer-Encoding: *(quoted-printable|base64)/i, "a mail in a transfer encoding"],
  [/^Submodule \S+ [0-9a-f]+\.\./, "a change to a submodule"],
];

// diff -r names what it left out. Besides litter, these are what working in a copy of the repo leaves behind.
const BY_PRODUCT = /^(\.?venv|\.coverage|\.idea|\.vscode)$|(\.(egg-info|pyc|orig|rej|bak|swp|patch|diff)|~)$/;

/** Refuses a line in a format that is not read, so that a patch is never applied without it. */
export function checkFormat(cursor: Cursor): void {
  const text = (cursor.prose() ?? "").slice(0, 200);
  const format = OTHER_FORMATS.find(([pattern]) => pattern.test(text))?.[1];
  if (format) throw patchRefusal("PATCH_UNSUPPORTED", cursor, `this is ${format}, and only unified diffs are read`);
}

/** Refuses a line outside any diff that stands for a change which the patch would otherwise lose. */
export function checkProse(cursor: Cursor, repairs: Repairs): void {
  checkFormat(cursor);
  const text = (cursor.prose() ?? "").slice(0, 2200);
  if (
    /^[ \t>]{0,32}@@( |$)/.test(text) ||
    /^(rename|copy) from \S+$|^(new|deleted) file mode \d|^GIT binary/.test(text)
  ) {
    throw patchRefusal("PATCH_MALFORMED", cursor, `${quoted(text)} has no file header directly before it`);
  }

  const named =
    onlyIn(text) ??
    (text.endsWith(" differ") ? /^(?:Binary files|Files|Symbolic links) (.+) differ$/.exec(text)?.[1] : undefined) ??
    /^File (\S+) is a [a-z ]+ while file /.exec(text)?.[1];
  if (named === undefined) return;
  if (!named.split("/").some((name) => isLitterName(name) || BY_PRODUCT.test(name))) {
    const cause = `${quoted(text)} names a change that the patch does not carry (diff needs -N and -a for it)`;
    throw patchRefusal("PATCH_CONTENT_MISSING", cursor, cause);
  }
  repairs.note("PATCH_LITTER_IGNORED", cursor);
}

/** The path in diff's `Only in folder: name`, unless the line reads as a sentence. */
function onlyIn(text: string): string | undefined {
  const colon = text.indexOf(": ");
  if (!text.startsWith("Only in ") || colon === -1) return undefined;
  const path = `${text.slice("Only in ".length, colon)}/${text.slice(colon + 2)}`;
  return !path.includes(" ") || /\.\w{1,16}$/.test(path) || text.slice(0, colon).includes("/") ? path : undefined;
}
