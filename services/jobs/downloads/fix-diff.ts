import { showFix } from "../../gate/steps/show-fix.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import type { Parts } from "../parts.js";
import { treeThatRan } from "./tree-that-ran.js";

/** The accepted fix, as a diff that `git apply` turns into the tree that the receipt names. */
export async function fixDiff(
  { db, gate }: Pick<Parts, "db" | "gate">,
  caller: Caller,
  job: string,
): Promise<Uint8Array> {
  const { sealed, patch } = await showFix(gate, contextOf(caller), job);
  return (await treeThatRan(db, job, sealed.task, patch)).diff;
}
