import { decodeTask, encodeTask } from "../../gate/tasks/encode-task.js";
import type { SealedTask } from "../../gate/tasks/interfaces.js";
import type { Expectation } from "../../verdict/challenge/challenge-run.js";
import type { Seal } from "../../verdict/screening/seal.js";
import type { Task } from "../../verdict/task/task.js";

/** All that one attempt needs. A worker has it only in memory. */
export type Material =
  | { readonly kind: "screen"; readonly attempt: number; readonly task: Task }
  | ({ readonly kind: "run" } & ToRun)
  | ({ readonly kind: "challenge"; readonly expected: Expectation } & ToRun);

interface ToRun {
  readonly attempt: number;
  readonly sealed: SealedTask;
  readonly patch: Uint8Array;
}

interface Header {
  readonly attempt: number;
  readonly run?: { readonly seal: Seal; readonly patchBytes: number };
  readonly expected?: Expectation;
}

/** A line of JSON, the patch, and the task. No bytes at all say that there is nothing to do. */
export function encodeMaterial(material: Material | undefined): Uint8Array[] {
  if (!material) return [];
  const line = (header: Header): Buffer => Buffer.from(`${JSON.stringify(header)}\n`);
  if (material.kind === "screen") return [line({ attempt: material.attempt }), ...encodeTask(material.task)];
  const { attempt, sealed, patch } = material;
  const run = { seal: sealed.seal, patchBytes: patch.length };
  return [
    line({ attempt, run, ...(material.kind === "challenge" && { expected: material.expected }) }),
    patch,
    ...encodeTask(sealed.task),
  ];
}

export function decodeMaterial(bytes: Uint8Array): Material | undefined {
  if (bytes.length === 0) return undefined;
  const start = bytes.indexOf(0x0a) + 1;
  const { attempt, run, expected } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start))) as Header;
  const end = start + (run?.patchBytes ?? 0);
  const task = decodeTask(bytes.subarray(end));
  if (!run) return { kind: "screen", attempt, task };
  const toRun = { attempt, sealed: { task, seal: run.seal }, patch: bytes.subarray(start, end) };
  return expected ? { kind: "challenge", expected, ...toRun } : { kind: "run", ...toRun };
}
