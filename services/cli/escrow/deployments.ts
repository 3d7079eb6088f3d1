import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { HostError } from "../../../sandbox/host-error.js";
import type { Chain } from "../../escrow/chain/connect-chain.js";
import type { Deployment } from "../../escrow/chain/deploy.js";
import { replacePrivateFile } from "../../signing/keys/private-file.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { LedgerOptions } from "./ledger-options.js";
import { readAddress } from "./read-address.js";

const recordSchema = z.object({
  deployments: z.array(z.object({ chainId: z.int(), contract: z.string(), block: z.int().min(0) })),
});

/** The contract that was asked for, or else the last one deployed from this data folder, or else the chain's `own`. */
export async function chooseDeployment(
  home: string,
  chain: Chain,
  { contract, fromBlock }: LedgerOptions,
  own?: Deployment,
): Promise<Deployment> {
  const known = [...(own ? [own] : []), ...(await rememberedDeployments(home, chain))];
  const wanted = contract ? readAddress(contract, "--contract") : known.at(-1)?.contract;
  if (wanted === undefined) {
    throw new Refusal("CONTRACT_NEEDED", `No escrow has been deployed on ${chain.name} from this data folder.`, {
      hint: "Give the operator's contract with --contract or FIXBOND_CONTRACT, or run `fixbond escrow deploy`.",
    });
  }
  const block = fromBlock ?? known.find((one) => one.contract === wanted)?.block ?? 0;
  return { chainId: chain.chainId, contract: wanted, block };
}

export async function rememberDeployment(home: string, chain: Chain, deployment: Deployment): Promise<void> {
  const others = (await rememberedDeployments(home, chain)).filter(({ contract }) => contract !== deployment.contract);
  await mkdir(join(home, "deployments"), { recursive: true, mode: 0o700 });
  await replacePrivateFile(pathOf(home, chain), { deployments: [...others, deployment] });
}

export async function rememberedDeployments(home: string, chain: Chain): Promise<Deployment[]> {
  const path = pathOf(home, chain);
  try {
    return existsSync(path) ? recordSchema.parse(JSON.parse(await readFile(path, "utf8"))).deployments : [];
  } catch (cause) {
    const hint = "Move it away, and give --contract.";
    throw new HostError("DEPLOYMENTS_UNREADABLE", `Cannot read the record of deployments, ${path}.`, hint, { cause });
  }
}

const pathOf = (home: string, chain: Chain): string => join(home, "deployments", `${chain.identity}.json`);
