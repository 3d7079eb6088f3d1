import { randomBytes } from "node:crypto";
import { canonicalBytes } from "../../../verifier-js/encoding/canonical-json.js";
import type { Erratum } from "../../../verifier-js/format/erratum.js";
import { formatTime } from "../../../verifier-js/format/scalars.js";
import type { ParametersOf } from "../actions/actions.js";
import { NO_DIGEST } from "../actions/value-types.js";
import { Denial } from "../denial.js";
import type { GateParts } from "../gate.js";
import { findTask, noTask } from "../records/uploaded-tasks.js";
import { findSecret } from "./find-secret.js";
import type { Grounds, GroundsFrom } from "./grounds.js";
import { wordErratum } from "./word-erratum.js";

const FINDINGS = { name: "names a hidden test or its file", quote: "quotes the hidden tests or a known fix" };

/** The payload to be signed. The gate words it, so nothing but the operator's checked text comes from the asker. */
export async function draftErratum(
  parts: GateParts,
  { task, job, receipt }: ParametersOf<"erratum.sign">,
  grounds: Grounds,
  policy: string,
): Promise<Uint8Array> {
  if (grounds.source === "operator") await requireNoSecret(parts, task, grounds);
  const erratum: Erratum = {
    issuedAt: formatTime(parts.clock()),
    source: grounds.source,
    task,
    job: job === NO_DIGEST ? null : job,
    receipt: receipt === NO_DIGEST ? null : receipt,
    ...wordErratum(grounds, job !== NO_DIGEST),
    policy,
    // The journal has the id of a denied erratum too, which must not confirm a guess at its words.
    nonce: randomBytes(32).toString("hex"),
  };
  return canonicalBytes(erratum);
}

async function requireNoSecret({ db, tasks }: GateParts, task: string, words: GroundsFrom<"operator">): Promise<void> {
  if (((await findTask(db, task)) ?? noTask()).erased) {
    if (words.unchecked) return;
    const message = "The task is erased, so the erratum's words cannot be compared with its hidden tests.";
    const hint = "Make sure that they give none away, and ask again with `unchecked`, which is --unchecked.";
    throw new Denial("TASK_ERASED", message, hint);
  }
  const sealed = await tasks.open(task);
  for (const part of ["happened", "why", "changed"] as const) {
    const found = findSecret(words[part], sealed);
    if (found === undefined) continue;
    const hint = "An erratum is public for good. Say it in other words, such as “one hidden test”.";
    throw new Denial("ERRATUM_REVEALS_SECRET", `The erratum's \`${part}\` ${FINDINGS[found]}.`, hint);
  }
}
