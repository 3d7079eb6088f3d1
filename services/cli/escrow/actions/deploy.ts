import { erc20Abi } from "viem";
import { sha256Hex } from "../../../../verifier-js/crypto/sha256-hex.js";
import { HostError } from "../../../../sandbox/host-error.js";
import type { Chain } from "../../../escrow/chain/connect-chain.js";
import { deployEscrow } from "../../../escrow/chain/deploy.js";
import { contractReader } from "../../../escrow/chain/read-contract.js";
import { readLedger } from "../../../escrow/chain/read-ledger.js";
import { ZERO_ADDRESS } from "../../../escrow/job.js";
import { EscrowRefusal } from "../../../escrow/refusals.js";
import { Sender } from "../../../escrow/sender/sender.js";
import { serviceAddresses } from "../../../signing/keys/service-addresses.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { openHome } from "../../home.js";
import { openWallet } from "../../wallet/open-wallet.js";
import { rememberDeployment, rememberedDeployments } from "../deployments.js";
import { openChain, partiesOutbox } from "../open-chain.js";
import { isShadow } from "../open-escrow.js";
import { readAddress } from "../read-address.js";
import type { Report } from "../report.js";
import { type PartyOptions, whileSending } from "../with-escrow.js";
import { ledgerName, rows } from "../words/quantities.js";

interface DeployOptions extends PartyOptions {
  readonly token?: string;
  readonly settlementKey?: string;
  readonly keyAdmin?: string;
  readonly again?: boolean;
}

export async function deploy(options: DeployOptions): Promise<Report> {
  if (isShadow(options)) {
    throw new Refusal("NEEDS_CHAIN", "Shadow mode has no contract. Its ledger is made on first use.");
  }
  const given = (text: string | undefined, name: string): string | undefined =>
    text === undefined ? undefined : readAddress(text, name);
  const home = openHome();
  const token = given(options.token, "--token");
  const wallet = await openWallet(home, options);
  const keyAdmin = given(options.keyAdmin, "--key-admin") ?? wallet.address;
  const settlementKey =
    given(options.settlementKey, "--settlement-key") ?? (await serviceAddresses(home, new Date())).settlement;
  if ([keyAdmin, settlementKey].includes(ZERO_ADDRESS)) throw new EscrowRefusal("ZERO_ADDRESS");

  const opened = await openChain(home, options);
  const { chain } = opened;
  try {
    const earlier = await rememberedDeployments(home, chain);
    if (earlier.length > 0 && !options.again) {
      const message = `This data folder has deployed ${earlier.at(-1)?.contract} on ${chain.name}, and uses it.`;
      throw new Refusal("ALREADY_DEPLOYED", message, { hint: "--again deploys another, and uses that from then on." });
    }
    if (token !== undefined) await requireToken(chain, token);
    // The key stays the same until the deployment is remembered, so a run that was cut short is taken up again.
    const key = sha256Hex(JSON.stringify([earlier.length, settlementKey, keyAdmin, token]));
    const sender = new Sender(chain, wallet, partiesOutbox(home));
    const deployment = await whileSending(chain, wallet.address, () =>
      deployEscrow(sender, { settlementKey, keyAdmin, token }, key),
    );
    const ledger = await readLedger(chain, deployment);
    await rememberDeployment(home, chain, deployment);
    const lines = [
      `Deployed the escrow${token ? "" : " and a test token"}. ${wallet.address} paid the gas.`,
      ...rows({
        Ledger: ledgerName(ledger),
        Token: `${ledger.token.symbol}, ${ledger.token.address}`,
        Key: settlementKey,
        "Key admin": keyAdmin,
      }),
      `This data folder uses it from now on. Others give --contract ${ledger.contract} --from-block ${deployment.block}.`,
    ];
    return { lines, json: { ledger, wallet: wallet.address, block: deployment.block, settlementKey, keyAdmin } };
  } finally {
    await opened.close();
  }
}

/** The contract takes any address, and can never be given another. */
async function requireToken(chain: Chain, token: string): Promise<void> {
  const read = contractReader(chain, erc20Abi, token as `0x${string}`);
  await Promise.all([read("latest", "symbol", []), read("latest", "decimals", [])]).catch((error: unknown) => {
    if (error instanceof HostError) throw error;
    throw new Refusal("NOT_A_TOKEN", `${token} on ${chain.name} is not an ERC-20 token with a symbol and decimals.`, {
      hint: "Check the address, or leave out --token to deploy a test token.",
    });
  });
}
