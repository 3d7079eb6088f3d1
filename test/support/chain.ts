import { randomBytes, randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Chain, connectChain } from "../../services/escrow/chain/connect-chain.js";
import { deployEscrow, type Deployment, mintTestTokens } from "../../services/escrow/chain/deploy.js";
import { openChainEscrow } from "../../services/escrow/chain/open-chain-escrow.js";
import { httpRpc, type Rpc } from "../../services/escrow/chain/rpc.js";
import type { Escrow, Ledger } from "../../services/escrow/escrow.js";
import { startAnvil } from "../../services/escrow/local/start-anvil.js";
import { fileOutbox } from "../../services/escrow/sender/file-outbox.js";
import type { Outbox } from "../../services/escrow/sender/outbox.js";
import { Sender } from "../../services/escrow/sender/sender.js";
import { signDigest } from "../../services/signing/sign-digest.js";
import { secretSigner } from "../../services/signing/signers/secret-signer.js";
import type { EvmSigner } from "../../services/signing/signers/signer.js";
import { addressOf } from "../../verifier-js/crypto/secp256k1.js";
import { sha256Hex } from "../../verifier-js/crypto/sha256-hex.js";
import { PUBLIC_JOB, type Terms } from "../../verifier-js/format/terms.js";

/** The same name always gives the same wallet. */
export function testWallet(name: string): EvmSigner {
  const signer = secretSigner({ algorithm: "secp256k1", secret: sha256Hex(`test wallet ${name}`) });
  return { address: addressOf(signer.key.publicKey), signDigest: (digest) => signDigest(signer, digest) };
}

export const wallets = {
  client: testWallet("client"),
  agent: testWallet("agent"),
  reviewer: testWallet("reviewer"),
  stranger: testWallet("stranger"),
  admin: testWallet("admin"),
  settlement: testWallet("settlement"),
};

export const TEST_KEYS = { settlementKey: wallets.settlement.address, keyAdmin: wallets.admin.address };
export const START_TIME = 1_900_000_000;
export const START_TOKENS = 1_000_000_000_000n;

/** Terms with a new salt, between the test wallets. Each window has a length of its own. */
export function testTerms({ chainId, contract, token }: Ledger, changes: Partial<Terms> = {}): Terms {
  return {
    chainId,
    contract,
    salt: randomBytes(32).toString("hex"),
    task: sha256Hex("task"),
    client: wallets.client.address,
    reviewer: wallets.reviewer.address,
    invited: PUBLIC_JOB,
    token: token.address,
    bounty: "100000000",
    deposit: "7000000",
    bond: "20000000",
    fundBy: 4_000_000_000,
    claimWindow: 1000,
    submitWindow: 2000,
    verdictWindow: 3000,
    disputeWindow: 4000,
    reviewWindow: 5000,
    isolation: "bubblewrap",
    ...changes,
  };
}

export interface TestChain {
  readonly url: string;
  /** Straight to anvil, with its own methods. */
  readonly rpc: Rpc;
  readonly chain: Chain;
  readonly deployment: Deployment;
  readonly escrow: Escrow;
  /** The clock stands still but for this. It starts at `START_TIME`. */
  setTime(seconds: number): Promise<void>;
  /** Gives gas and `START_TOKENS`, as the client and the agent have from the start. The other wallets have only gas. */
  endow(address: string): Promise<void>;
  stop(): Promise<void>;
}

/** An anvil with the escrow deployed, which mines each transaction at once. */
export async function startTestChain(options: { settlementKey?: string; outbox?: Outbox } = {}): Promise<TestChain> {
  const folder = mkdtempSync(join(tmpdir(), "fixbond-outbox-"));
  const { settlementKey = wallets.settlement.address, outbox = fileOutbox(folder) } = options;
  const anvil = await startAnvil(["--timestamp", `${START_TIME - 86_400}`]);
  const rpc = httpRpc(anvil.url);
  const setTime = async (seconds: number): Promise<void> => void (await rpc("evm_mine", [seconds]));
  const giveGas = (address: string): Promise<unknown> => rpc("anvil_setBalance", [address, "0x56bc75e2d63100000"]);
  await rpc("anvil_setBlockTimestampInterval", [0]);
  await setTime(START_TIME);
  for (const { address } of Object.values(wallets)) await giveGas(address);

  const chain = await connectChain(anvil.url, { pollMs: 5 });
  const admin = new Sender(chain, wallets.admin, outbox);
  const deployment = await deployEscrow(admin, { settlementKey, keyAdmin: admin.address }, randomUUID());
  const escrow = await openChainEscrow(chain, deployment, outbox);
  const endow = async (account: string): Promise<void> => {
    await giveGas(account);
    await mintTestTokens(admin, { token: escrow.ledger.token.address, account, amount: START_TOKENS }, randomUUID());
  };
  await endow(wallets.client.address);
  await endow(wallets.agent.address);
  const stop = (): Promise<void> => anvil.stop().finally(() => rmSync(folder, { recursive: true, force: true }));
  return { url: anvil.url, rpc, chain, deployment, escrow, setTime, endow, stop };
}
