import type { EvmSigner } from "../../signing/signers/signer.js";
import type { Database } from "../../store/database.js";
import type { ActionType } from "../actions/actions.js";
import { Denial } from "../denial.js";
import { readJob } from "../records/jobs.js";
import type { Work } from "./effect.js";

type Signing = Pick<Work<ActionType>, "escrow" | "keys">;

/** The ledger takes terms only from its current key, which during a rotation need not be the list's newest. */
export async function keyForTerms({ escrow, keys }: Signing): Promise<EvmSigner> {
  const { settlementKey } = await escrow.keys();
  const { settlement } = await keys({ settlement: settlementKey });
  if (settlement.address === settlementKey && !(await escrow.isRevoked(settlementKey))) return settlement;
  const message = `The ledger's settlement key, ${settlementKey}, is revoked, or this host cannot sign with it.`;
  const hint =
    "After `fixbond keys rotate`, run `fixbond escrow rotate-key`. Else check the data folder and the ledger.";
  throw new Denial("SETTLEMENT_KEY_UNUSABLE", message, hint);
}

/** The key that signed a job's terms if it still can, since the verdict of any other goes to the reviewer. */
export async function keyForJob({ escrow, keys }: Signing, db: Database, id: string): Promise<EvmSigner> {
  const job = await readJob(db, escrow, id);
  const own = job?.keyRevoked === false ? job.key : undefined;
  const { settlement } = await keys({ settlement: own });
  // A job's one settlement must not be spent on a signature that the ledger would refuse.
  return settlement.address === own ? settlement : keyForTerms({ escrow, keys });
}
