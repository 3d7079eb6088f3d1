import type { Entry } from "../tree/tree.js";
import { isEmptyBlob } from "./blob-id.js";
import type { Cursor } from "./cursor.js";
import type { FileHeader } from "./file-change.js";
import { parseGitNames, parseLabels, parseName } from "./parse-names.js";
import { patchRefusal, type Place, quoted } from "./patch-refusal.js";
import { withoutTrailingSpace } from "./trim.js";

const FIELD = /^((?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) /;
const LONGEST_LINE = 8400;

/** Reads the lines that name a file and say what happens to it, up to its first hunk. */
export function parseHeader(cursor: Cursor): FileHeader {
  const { line } = cursor;
  const take = (prefix: string): string => {
    const text = cursor.syntax();
    if (text.length > LONGEST_LINE) throw patchRefusal("PATCH_UNSAFE_PATH", cursor, "the path is too long");
    cursor.advance();
    return text.slice(prefix.length);
  };

  const gitLine = cursor.syntax().startsWith("diff --git ") ? take("diff --git ") : undefined;
  const fields = new Map<string, string>();
  for (let field = FIELD.exec(cursor.syntax()); field?.[1]; field = FIELD.exec(cursor.syntax())) {
    fields.set(field[1], take(field[0]));
  }
  const isLabelled = cursor.syntax().startsWith("--- ") && cursor.syntax(1).startsWith("+++ ");
  const move = (["rename", "copy"] as const).find((verb) => fields.has(`${verb} from`) || fields.has(`${verb} to`));
  const [before, after] = isLabelled ? parseLabels([take("--- "), take("+++ ")], move !== undefined, line) : [];

  const gitNames = gitLine === undefined || move ? undefined : parseGitNames(gitLine, line);
  const [oldName, newName] = move
    ? movedNames(fields.get(`${move} from`), fields.get(`${move} to`), gitLine ?? "", line)
    : [before?.name ?? gitNames?.[0], after?.name ?? gitNames?.[1]].map((name) =>
        name === "/dev/null" ? undefined : name,
      );
  const place = { line, path: displayName({ oldName, newName }) };
  const creates = fields.has("new file mode") || (before !== undefined && before.name === undefined);
  const deletes = fields.has("deleted file mode") || (after !== undefined && after.name === undefined);
  if (!place.path) throw patchRefusal("PATCH_MALFORMED", { line }, "the header names no file");
  if ([creates, deletes, move].filter(Boolean).length > 1 || fields.has("old mode") !== fields.has("new mode")) {
    throw patchRefusal("PATCH_MALFORMED", place, "the header is incomplete or contradicts itself");
  }

  const [, oldHash, newHash, mode] =
    /^([0-9a-f]{7,64})\.\.([0-9a-f]{7,64})(?: (\d{6}))?/.exec(fields.get("index") ?? "") ?? [];
  const isEdited = fields.has("dissimilarity index") || !(fields.get("similarity index") ?? "100%").startsWith("100%");
  return {
    line,
    isGit: gitLine !== undefined,
    action: move ?? (creates ? "create" : deletes ? "delete" : "modify"),
    oldName,
    newName,
    oldKind: kindOf(fields.get("old mode") ?? fields.get("deleted file mode") ?? mode, place),
    newKind: kindOf(fields.get("new mode") ?? fields.get("new file mode"), place),
    oldHash,
    newHash,
    promisesContent: creates
      ? !isEmptyBlob(newHash) && (newHash !== undefined || cursor.isSpent())
      : !deletes && (isEdited || oldHash !== newHash || (!move && (isLabelled || !fields.has("new mode")))),
    newIsEpoch: after?.isEpoch ?? false,
  };
}

/** The file's name for messages, before it has been matched to the repo. */
export function displayName({ oldName, newName }: Pick<FileHeader, "oldName" | "newName">): string | undefined {
  return (newName ?? oldName)?.replace(/^[ab]\//, "");
}

function movedNames(from: string | undefined, to: string | undefined, gitLine: string, line: number): string[] {
  // The first line repeats the new name, which shows whether that was cut short.
  if (from === undefined || to === undefined || !gitLine.endsWith(to.replace(/^"/, ""))) {
    throw patchRefusal("PATCH_MALFORMED", { line }, "the names of the renamed or copied file are missing or disagree");
  }
  return [parseName(from, line), parseName(to, line)];
}

function kindOf(written: string | undefined, place: Place): Entry["kind"] | undefined {
  if (written === undefined) return undefined;
  const mode = withoutTrailingSpace(written);
  if (mode === "120000") return "link";
  if (/^100[0-7]{3}$/.test(mode)) return parseInt(mode, 8) & 0o100 ? "executable" : "file";
  if (mode === "160000") throw patchRefusal("PATCH_UNSUPPORTED", place, "a patch cannot change a submodule");
  throw patchRefusal("PATCH_MALFORMED", place, `${quoted(mode)} is not the mode of a file or a link`);
}
