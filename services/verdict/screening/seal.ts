import { createHmac } from "node:crypto";
import canonicalize from "canonicalize";
import type { EnvironmentLock } from "../../../sandbox/environment/python-environment.js";
import type { Limits } from "../../../sandbox/sandbox.js";
import type { Diagnostic } from "../diagnostic.js";
import type { TestSets } from "../evidence.js";
import type { Delegations } from "../runner/test-runner.js";
import type { Strength, Survivor } from "../strength/strength.js";
import { type FixFolder, fixFoldersOf } from "../task/known-fixes.js";
import type { Task } from "../task/task.js";
import { sha256, treeDigest } from "../tree/tree.js";

/** The digests of a task's files. Those of what an agent never sees are salted. */
export interface FileDigests {
  readonly settings: string;
  readonly bugReport: string;
  readonly baseTree: string;
  readonly hiddenTests: string;
  readonly reference: string | null;
  /** Absent, like `wrong`, for a task that has no such patch. */
  readonly alternatives?: string;
  readonly wrong?: string;
}

/** What screening adds to a task. It is as secret as the hidden tests. Its numbers are all safe integers. */
export interface Seal {
  readonly format: 1;
  /** 32 random bytes, in hex. */
  readonly salt: string;
  readonly files: FileDigests;
  /** Null when the task's requirements could not be resolved. */
  readonly environment: EnvironmentLock | null;
  readonly admitted: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly limits: Limits;
  readonly tests: TestSets;
  /** Where the reference needed the subject's own word, and what it said there. Only the judge reads it. */
  readonly delegations: Delegations;
  /** Absent if it was not measured. */
  readonly strength?: Strength;
  readonly survivors?: readonly Survivor[];
}

export type SecretLabel = "settings" | "hidden-tests" | "reference" | FixFolder | "evidence" | "test";

/** HMAC-SHA-256 under the salt of `label NUL digest`, where `digest` is the secret's plain digest in hex. */
export function saltedDigest(salt: string, label: SecretLabel, digest: string): string {
  return createHmac("sha256", Buffer.from(salt, "hex")).update(`${label}\0${digest}`).digest("hex");
}

/** SHA-256 of a value's RFC 8785 form. The task's digest is that of its seal. */
export function jsonDigest(value: object): string {
  return sha256(canonicalize(value) as string);
}

export function fileDigests(task: Task, salt: string): FileDigests {
  return {
    // Salted because `exclude` and `inputs` name hidden tests and files.
    settings: saltedDigest(salt, "settings", sha256(task.settingsFile)),
    bugReport: sha256(task.bugReport),
    baseTree: treeDigest(task.repo),
    hiddenTests: saltedDigest(salt, "hidden-tests", treeDigest(task.hidden)),
    reference: task.reference ? saltedDigest(salt, "reference", sha256(task.reference)) : null,
    ...Object.fromEntries(fixFoldersOf(task).map(([name, tree]) => [name, saltedDigest(salt, name, treeDigest(tree))])),
  };
}
