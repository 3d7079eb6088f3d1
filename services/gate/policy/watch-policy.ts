import { Refusal } from "../../verdict/diagnostic.js";
import { checkPolicy } from "./check-policy.js";
import { hashPolicy, type PolicyFiles } from "./files/policy-files.js";
import { loadPolicy } from "./load-policy.js";
import type { Policy, PolicyDiagnostic } from "./policy.js";

export type Reload =
  | { readonly kind: "unchanged" }
  | { readonly kind: "loaded"; readonly previous: string; readonly policy: Policy }
  | { readonly kind: "rejected"; readonly inForce: string; readonly diagnostics: readonly PolicyDiagnostic[] };

export interface WatchOptions {
  /** Such as `() => readPolicyFolder(folder)`. */
  readonly read: () => Promise<PolicyFiles>;
  /**
   * Told of each new policy and, once, of each bad one. A new policy takes effect only after this succeeds, so that a
   * change that cannot be journalled does not happen.
   */
  readonly report: (reload: Exclude<Reload, { kind: "unchanged" }>) => void | Promise<void>;
  readonly intervalMilliseconds?: number;
}

export interface WatchedPolicy {
  /** Call it once for an action, and use the result throughout. */
  current(): Policy;
  /** Reads the files now, without waiting for them to settle. Rejects if `report` does. */
  reload(): Promise<Reload>;
  close(): Promise<void>;
}

type Reading = { readonly key: string } & ({ readonly files: PolicyFiles } | { readonly failure: PolicyDiagnostic });

const MAX_POLLS_BETWEEN_PROOFS = 1024;

/**
 * Keeps a policy up to date. It polls, because file events are lost on network mounts and when a link to the folder is
 * swapped. Throws UnsoundPolicy if the first policy is bad, as there is no old one to keep.
 */
export async function watchPolicy({ read, report, intervalMilliseconds = 1000 }: WatchOptions): Promise<WatchedPolicy> {
  let policy = await loadPolicy(await read());
  let [seen, handled, closed] = [policy.hash, policy.hash, false];
  // While the handled reading lacks only a finished proof: the polls between two tries, and those since the last.
  let [pause, waited] = [0, 0];
  let queue: Promise<unknown> = Promise.resolve();

  async function take(reading: Reading): Promise<Reload> {
    const reload = await examine(reading, policy);
    const [again, unfinished] = [reading.key === handled, isUnfinished(reload)];
    const told = reload.kind === "rejected" && again && (unfinished || pause === 0);
    if (reload.kind !== "unchanged" && !told) await report(reload);
    if (reload.kind === "loaded") policy = reload.policy;
    // The pause doubles, as decisions wait behind proofs, and some proofs would never finish.
    pause = unfinished ? Math.min(again ? pause * 2 + 1 : 1, MAX_POLLS_BETWEEN_PROOFS) : 0;
    waited = 0;
    handled = reading.key;
    return reload;
  }

  async function poll(): Promise<void> {
    const reading = await readOnce(read);
    // Files that differ from the last reading may be half-way through an edit.
    if (reading.key === seen && (reading.key !== handled || (pause > 0 && ++waited >= pause))) await take(reading);
    seen = reading.key;
  }

  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = queue.then(work);
    queue = result.catch(() => undefined);
    return result;
  }

  function schedule(): NodeJS.Timeout {
    const again = (): void => {
      if (!closed) timer = schedule();
    };
    // If `report` failed, the reading is still unhandled and the next poll tries again.
    return setTimeout(() => void inTurn(poll).then(again, again), intervalMilliseconds).unref();
  }

  let timer = schedule();
  return {
    current: () => policy,
    reload: () => inTurn(async () => take(await readOnce(read))),
    async close() {
      closed = true;
      clearTimeout(timer);
      await queue;
    },
  };
}

async function readOnce(read: WatchOptions["read"]): Promise<Reading> {
  try {
    const files = await read();
    return { key: hashPolicy(files), files };
  } catch (error) {
    const failure = failureOf(error);
    return { key: failure.message, failure };
  }
}

async function examine(reading: Reading, { hash }: Policy): Promise<Reload> {
  if (reading.key === hash) return { kind: "unchanged" };
  const rejected = (diagnostics: readonly PolicyDiagnostic[]): Reload => ({
    kind: "rejected",
    inForce: hash,
    diagnostics,
  });
  if ("failure" in reading) return rejected([reading.failure]);
  try {
    const check = await checkPolicy(reading.files);
    return check.sound ? { kind: "loaded", previous: hash, policy: check.policy } : rejected(check.diagnostics);
  } catch (error) {
    return rejected([failureOf(error)]);
  }
}

/** Z3 may only have run out of time on a busy host, which says nothing about the policy. */
function isUnfinished(reload: Reload): boolean {
  const errors = reload.kind === "rejected" ? reload.diagnostics.filter(({ severity }) => severity === "error") : [];
  return errors.length > 0 && errors.every(({ code }) => code === "POLICY_PROOF_FAILED");
}

function failureOf(error: unknown): PolicyDiagnostic {
  return error instanceof Refusal
    ? error.diagnostic
    : { code: "INTERNAL_ERROR", severity: "error", message: String(error) };
}
