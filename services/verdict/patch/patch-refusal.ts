import { Refusal } from "../diagnostic.js";

const REMAKE = "Make the patch again in the repo's root, with `git add -A && git diff --cached --binary`.";

const HINTS = {
  PATCH_EMPTY: `Send a patch that changes the code. ${REMAKE}`,
  PATCH_NOT_A_DIFF: `Send a unified diff. ${REMAKE}`,
  PATCH_UNSUPPORTED: REMAKE,
  PATCH_MALFORMED: REMAKE,
  PATCH_TRUNCATED: "Send the whole patch. If this is all of it, correct the counts in its last @@ line.",
  PATCH_CONTENT_MISSING: REMAKE,
  PATCH_DOES_NOT_APPLY: `Start from the task's repo/ as it is. ${REMAKE}`,
  PATCH_AMBIGUOUS: `Give exact paths and line numbers, and more context. ${REMAKE}`,
  PATCH_UNSAFE_PATH: "Change only files inside the repo, outside .git, by their real paths.",
  PATCH_UNSAFE_LINK: "Use a relative link that stays inside the repo, or an ordinary file.",
} as const;

export interface Place {
  readonly line?: number | undefined;
  readonly path?: string | undefined;
}

/** A refusal that names the file, the line of the patch and the cause. */
export function patchRefusal(code: keyof typeof HINTS, { line, path }: Place, cause: string): Refusal {
  const place = [path, line === undefined ? undefined : `line ${line} of the patch`].filter(Boolean).join(", ");
  const message = place === "" ? `${cause.charAt(0).toUpperCase()}${cause.slice(1)}.` : `${place}: ${cause}.`;
  return new Refusal(code, message, { hint: HINTS[code], ...(path !== undefined && { path }) });
}

/** A line of a patch or a file, fit to show in a message. */
export function quoted(text: string): string {
  return JSON.stringify(Buffer.from(text.slice(0, 120), "latin1").toString() + (text.length > 120 ? "…" : ""));
}
