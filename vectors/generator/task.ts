import { fileDigests, type Seal } from "../../services/verdict/screening/seal.js";
import type { Task } from "../../services/verdict/task/task.js";
import type { Entry, Tree } from "../../services/verdict/tree/tree.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { seedOf } from "./keys.js";

export function entry(content: string | Uint8Array, kind: Entry["kind"] = "file"): Entry {
  return { kind, content: Buffer.from(content) };
}

export const PATCH = "--- a/value.txt\n+++ b/value.txt\n@@ -1 +1 @@\n-1\n+2\n";

const task: Task = {
  settings: { title: "A small task", requirements: [], runs: 3, limits: {}, exclude: [], inputs: [] },
  settingsFile: Buffer.from("title: A small task\n"),
  bugReport: Buffer.from("The value should be 2.\n"),
  reference: Buffer.from(PATCH),
  repo: new Map([
    ["value.txt", entry("1\n")],
    // Whole paths are sorted, so this folder comes after the file whose name it begins.
    ["value/run", entry("#!/bin/sh\n", "executable")],
    ["link", entry("value.txt", "link")],
    // These two sort one way in UTF-8 and the other way in UTF-16.
    ["\u{ff5e}.txt", entry("")],
    ["\u{1f41b}.txt", entry("")],
  ]),
  hidden: new Map([["tests/expected.txt", entry("2\n")]]),
};

const salt = Buffer.from(seedOf("salt")).toString("hex");

export const SEAL: Seal = {
  format: 1,
  salt,
  files: fileDigests(task, salt),
  environment: { python: "3.11.7", packages: [{ requirement: "pytest==8.0.0", hashes: ["ab".repeat(32)] }] },
  admitted: true,
  diagnostics: [],
  limits: { seconds: 30, memoryMb: 512 },
  tests: { hidden: ["tests/test_value.py::test_two"], regression: [], inProcess: [] },
  delegations: {},
};

export const KNOWN_FIXES = {
  alternatives: new Map([["other.patch", entry(`Another way.\n${PATCH}`)]]),
  wrong: new Map([["off/by-one.patch", entry(PATCH.replace("+2", "+3"))]]),
};

export const SEAL_WITH_FIXES: Seal = { ...SEAL, files: fileDigests({ ...task, ...KNOWN_FIXES }, salt) };

export const EXPORTED: Tree = new Map([
  ["seal.json", entry(canonicalBytes(SEAL))],
  ["task.yaml", entry(task.settingsFile)],
  ["bug.md", entry(task.bugReport)],
  ["reference.patch", entry(PATCH)],
  ...[...task.repo].map(([path, file]) => [`repo/${path}`, file] as const),
  ...[...task.hidden].map(([path, file]) => [`hidden/${path}`, file] as const),
]);
