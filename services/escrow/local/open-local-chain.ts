import { randomUUID } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { withLock } from "../../../sandbox/with-lock.js";
import { addressOf } from "../../../verifier-js/crypto/secp256k1.js";
import { sha256Hex } from "../../../verifier-js/crypto/sha256-hex.js";
import { replacePrivateFile } from "../../signing/keys/private-file.js";
import { signDigest } from "../../signing/sign-digest.js";
import { secretSigner } from "../../signing/signers/secret-signer.js";
import type { EvmSigner } from "../../signing/signers/signer.js";
import { parseAddress } from "../calls.js";
import { type Chain, type ChainOptions, connectChain, explainRefusal } from "../chain/connect-chain.js";
import { deployEscrow, type Deployment, mintTestTokens } from "../chain/deploy.js";
import { readLedger } from "../chain/read-ledger.js";
import type { Rpc } from "../chain/rpc.js";
import type { LedgerKeys } from "../escrow.js";
import { fileOutbox } from "../sender/file-outbox.js";
import { Sender } from "../sender/sender.js";
import { shareNode } from "./share-node.js";

export interface LocalChain {
  readonly chain: Chain;
  readonly deployment: Deployment;
  /** For other programs on this host. It answers while any process has the chain open and in use. */
  readonly url: string;
  /** Sets the account's balance to 100 ether. */
  giveGas(account: string): Promise<void>;
  giveTokens(account: string, amount: bigint): Promise<void>;
  /** Moves the chain's clock ahead, to try a time-out without waiting for it. */
  skipTime(seconds: number): Promise<void>;
  close(): Promise<void>;
}

/** Opens the chain in the data folder. The first use creates it, and deploys the escrow and a test token for `keys`. */
export async function openLocalChain(
  home: string,
  keys: () => LedgerKeys | Promise<LedgerKeys>,
  options: Omit<ChainOptions, "confirmations"> = {},
): Promise<LocalChain> {
  const folder = join(home, "chain");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const node = await shareNode(folder);
  try {
    // It mines only on demand, so a second confirmation might never come.
    const chain = await connectChain(node.request, { ...options, confirmations: 1 });
    const request: Rpc = (method, params) => chain.request(method as never, params as never);
    const giveGas = async (account: string): Promise<void> => {
      await request("fixbond_giveGas", [parseAddress(account)]);
    };
    const faucet = new Sender(chain, faucetWallet(), fileOutbox(join(folder, "faucet")));
    const deployment = await deployOnce(folder, chain, async () => {
      const { settlementKey, keyAdmin } = await keys();
      await giveGas(faucet.address);
      return deployEscrow(faucet, { settlementKey, keyAdmin }, `${settlementKey}-${keyAdmin}`);
    });
    return {
      chain,
      deployment,
      get url() {
        return node.url;
      },
      giveGas,
      async giveTokens(account, amount) {
        const { token } = await readLedger(chain, deployment);
        await mintTestTokens(faucet, { token: token.address, account, amount }, randomUUID());
      },
      skipTime: async (seconds) => void (await request("fixbond_skipTime", [seconds]).catch(explainRefusal)),
      close: () => node.close(),
    };
  } catch (error) {
    await node.close();
    throw error;
  }
}

function deployOnce(folder: string, chain: Chain, deploy: () => Promise<Deployment>): Promise<Deployment> {
  const path = join(folder, `deployment-${chain.identity}.json`);
  return withLock(join(folder, "deploy.lock"), async () => {
    try {
      return JSON.parse(await readFile(path, "utf8")) as Deployment;
    } catch {
      // If it was deployed but not recorded, the faucet's outbox gives the same contract again.
      const deployment = await deploy();
      await replacePrivateFile(path, deployment);
      return deployment;
    }
  });
}

/** Its secret is no secret. Deploying gives it no power, and anyone can mint the token. */
function faucetWallet(): EvmSigner {
  const signer = secretSigner({ algorithm: "secp256k1", secret: sha256Hex("fixbond local faucet") });
  return { address: addressOf(signer.key.publicKey), signDigest: (digest) => signDigest(signer, digest) };
}
