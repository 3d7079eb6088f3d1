import { latestCheckpoint } from "../../journal/stored-checkpoints.js";
import { journalSize, treeHead } from "../../journal/tree/stored-tree.js";
import { witnessAddresses } from "../../journal/witnessing/witness-addresses.js";
import { type WitnessState, witnessStates } from "../../journal/witnessing/witness-states.js";
import { currentList } from "../../signing/keys/current-list.js";
import { openHome } from "../home.js";
import { printJson, printLines } from "../output.js";
import { withDatabase } from "./with-database.js";

export async function status({ json }: { json?: true }): Promise<void> {
  const home = openHome();
  const addresses = witnessAddresses((await currentList(home, new Date())).list, process.env.FIXBOND_WITNESSES);
  const { head, latest, witnesses } = await withDatabase(home, async (db) => ({
    latest: await latestCheckpoint(db),
    head: await treeHead(db, await journalSize(db)),
    witnesses: await witnessStates(db, addresses),
  }));
  const checkpoint = latest ? { origin: latest.origin, size: latest.size, root: latest.root } : null;
  if (json) return printJson({ ...head, checkpoint, witnesses });
  printLines([
    `entries     ${head.size}`,
    `root        ${head.root}`,
    `checkpoint  ${checkpoint ? `${checkpoint.origin} at size ${checkpoint.size}` : "none yet"}`,
    ...witnesses.map((witness) => `witness     ${describeWitness(witness)}`),
    ...(witnesses.length === 0
      ? ["witness     none is in the key list, so only this host vouches for the history"]
      : []),
  ]);
}

function describeWitness({ name, askedAt, cosignedSize, cosignedAt, behind, problem }: WitnessState): string {
  const vouched = cosignedAt === null ? "has cosigned nothing" : `cosigned size ${cosignedSize} at ${cosignedAt}`;
  const failure = problem ? `. Asked at ${askedAt}: ${problem.message} [${problem.code}]` : "";
  return `${name} ${vouched}, and is ${behind} behind${failure}`;
}
