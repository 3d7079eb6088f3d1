import { HostError } from "../../../../sandbox/host-error.js";
import { jobId, type Terms, termsShape } from "../../../../verifier-js/format/terms.js";
import type { Client, JobView, ServiceView } from "../../../client/index.js";

/** The service said something that its own data, the ledger or the user's request contradicts. */
export function mismatch(message: string): HostError {
  const hint = "Nothing was signed or paid on its word. Tell the service's operator.";
  return new HostError("SERVER_MISMATCH", message, hint);
}

/** An id is the digest of its terms, so a service cannot show one set of terms and have another signed. */
export function checkJob(job: JobView, id: string, ledger: ServiceView["ledger"]): JobView {
  const { terms } = job;
  if (job.id !== id || termsShape.fault(terms, "$") !== undefined || jobId(terms) !== id) {
    throw mismatch(`The terms that the service sent are not those of job ${id}.`);
  }
  if (terms.chainId !== ledger.chainId || terms.contract !== ledger.contract || terms.token !== ledger.token.address) {
    throw mismatch("The job's terms name another ledger or token than the service's.");
  }
  return job;
}

export async function readJob(client: Client, id: string, { ledger }: ServiceView): Promise<JobView> {
  return checkJob(await client.getJob({ job: id }), id, ledger);
}

export function checkTerms(terms: Terms, asked: Partial<Terms>): void {
  const changed = (Object.keys(asked) as (keyof Terms)[]).filter((name) => terms[name] !== asked[name]);
  if (changed.length === 0) return;
  const differences = changed.map((name) => `${name} is ${terms[name]}, not ${asked[name]}`);
  throw mismatch(`The service's terms are not what you asked for: ${differences.join("; ")}.`);
}
