import { type Entry, sha256, type Tree } from "../../../services/verdict/tree/tree.js";
import { canonicalBytes } from "../../../verifier-js/encoding/canonical-json.js";
import { RECEIPT, saying } from "../receipts.js";
import { entry, EXPORTED, KNOWN_FIXES, PATCH, SEAL, SEAL_WITH_FIXES } from "../task.js";
import { type Vector, vector } from "../vector.js";

const TASK_CHANGES: Record<string, [path: string, replacement?: Entry]> = {
  "other-seal": ["seal.json", entry(canonicalBytes({ ...SEAL, limits: { seconds: 1, memoryMb: 1 } }))],
  "not-a-seal": ["seal.json", entry("[]")],
  "other-settings": ["task.yaml", entry("title: Another task\n")],
  "other-report": ["bug.md", entry("The value should be 3.\n")],
  "no-reference": ["reference.patch"],
  "other-hidden": ["hidden/tests/expected.txt", entry("3\n")],
  "no-hidden": ["hidden/tests/expected.txt"],
  "extra-file": ["repo/.extra", entry("")],
  "unsealed-fix": ["alternatives/other.patch", entry(PATCH)],
  "other-mode": ["repo/value/run", entry("#!/bin/sh\n")],
  "link-as-file": ["repo/link", entry("value.txt")],
};

function inFolder(folder: string, tree: Tree): [string, Entry][] {
  return [...tree].map(([path, file]) => [`${folder}/${path}`, file]);
}

const sealWithFixes = entry(canonicalBytes(SEAL_WITH_FIXES));

function withFixes(name: string, fixes: Record<string, Tree>): [string, Entry][] {
  const files = Object.entries(fixes).flatMap(([folder, tree]) => inFolder(folder, tree));
  return inFolder(`tasks/${name}`, new Map([...EXPORTED, ["seal.json", sealWithFixes], ...files]));
}

/** The patches and tasks that the cases below name. */
export const boundFiles: Tree = new Map([
  ["patches/submitted.patch", entry(PATCH)],
  ["patches/crlf.patch", entry(PATCH.replaceAll("\n", "\r\n"))],
  ["patches/empty.patch", entry("")],
  ...inFolder("tasks/exported", EXPORTED),
  ...withFixes("known-fixes", KNOWN_FIXES),
  ...withFixes("no-wrong-fixes", { alternatives: KNOWN_FIXES.alternatives }),
  ...withFixes("swapped-fixes", { alternatives: KNOWN_FIXES.wrong, wrong: KNOWN_FIXES.alternatives }),
  ...Object.entries(TASK_CHANGES).flatMap(([name, [path, replacement]]) => {
    const tree = new Map(EXPORTED);
    if (replacement) tree.set(path, replacement);
    else tree.delete(path);
    return inFolder(`tasks/${name}`, tree);
  }),
]);

const task = "tasks/exported";
const failed = saying({ verdict: "FAIL", reason: "BUG_NOT_FIXED", "counts.hidden.passed": 0 });
const aboutFixes = saying({ "task.digest": sha256(sealWithFixes.content) });

export const bindingCases: Vector[] = [
  vector("bound-all", "valid", RECEIPT, { patch: "patches/submitted.patch", task, expect: "PASS" }),
  vector("bound-expect-fail", "valid", failed, { expect: "FAIL" }),
  vector("bound-expect-pass", "VERDICT_UNEXPECTED", failed, { expect: "PASS" }),
  vector("bound-patch-empty", "PATCH_MISMATCH", RECEIPT, { patch: "patches/empty.patch" }),
  vector("bound-patch-first", "PATCH_MISMATCH", failed, {
    patch: "patches/crlf.patch",
    task: "tasks/other-seal",
    expect: "PASS",
  }),
  ...Object.keys(TASK_CHANGES).map((name) =>
    vector(`bound-task-${name}`, "TASK_MISMATCH", RECEIPT, { task: `tasks/${name}`, expect: "FAIL" }),
  ),
  vector("bound-task-known-fixes", "valid", aboutFixes, { task: "tasks/known-fixes" }),
  ...["no-wrong-fixes", "swapped-fixes"].map((name) =>
    vector(`bound-task-${name}`, "TASK_MISMATCH", aboutFixes, { task: `tasks/${name}` }),
  ),
  vector("bound-claims-bad-seal", "TASK_MISMATCH", saying({ "task.digest": sha256("[]") }), {
    task: "tasks/not-a-seal",
  }),
  ...["task.bugReport", "task.baseTree", "task.hiddenTests", "environment"].map((path) =>
    vector(`bound-claims-other-${path}`, "TASK_MISMATCH", saying({ [path]: sha256("other") }), { task }),
  ),
];
