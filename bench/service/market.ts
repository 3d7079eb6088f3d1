import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { hashMessage } from "viem/utils";
import { type Client, createClient, type JobEvent } from "../../services/client/index.js";
import { signDigest } from "../../services/signing/sign-digest.js";
import { secretSigner } from "../../services/signing/signers/secret-signer.js";
import type { Role } from "../../services/wire/scalars.js";
import { addressOf } from "../../verifier-js/crypto/secp256k1.js";
import { FIX } from "./example.js";

/** The shipped policy judges no more of one agent's patches for one task. */
const JOBS_FOR_AN_AGENT = 3;

export interface Party {
  readonly token: string;
  readonly api: Client;
}

export interface PostedTask {
  readonly id: string;
  readonly client: Party;
}

export interface Claim {
  readonly job: string;
  readonly agent: Party;
}

/** What the service's users do, all through its API. */
export class Market {
  constructor(
    private readonly url: string,
    private readonly operator: Client,
  ) {}

  async party(role: Role): Promise<Party> {
    const name = `${role}-${randomBytes(6).toString("hex")}`;
    await this.operator.createAccount({ body: { name, role } });
    const { token } = await this.operator.issueToken({ account: name });
    const api = createClient({ url: this.url, token });
    if (role === "worker") return { token, api };
    const signer = secretSigner({ algorithm: "secp256k1", secret: randomBytes(32).toString("hex") });
    const address = addressOf(signer.key.publicKey);
    const { message } = await api.getWalletChallenge({ body: { address } });
    await api.proveWallet({ body: { address, signature: await signDigest(signer, hashMessage(message).slice(2)) } });
    if (role === "reviewer") await this.operator.addReviewer({ body: { address } });
    return { token, api };
  }

  /** A new client's upload, once a worker has admitted it. */
  async postTask(archive: Uint8Array): Promise<PostedTask> {
    const client = await this.party("client");
    let task = await client.api.uploadTask({ body: archive });
    while (task.state === "screening") task = await sleep(200).then(() => client.api.getTask({ task: task.id }));
    if (task.state !== "admitted") throw new Error(`Not admitted: ${JSON.stringify(task.screening?.diagnostics)}`);
    await client.api.approveTask({ task: task.id, body: { digest: task.digest ?? "" } });
    return { id: task.id, client };
  }

  async fundJob({ id: task, client: { api } }: PostedTask): Promise<string> {
    const { id } = await api.openJob({ body: { task, bounty: "50000000" } });
    await api.fundJob({ job: id });
    return id;
  }

  async claimJobs(task: PostedTask, count: number): Promise<Claim[]> {
    const claims: Claim[] = [];
    while (claims.length < count) {
      const agent = await this.party("agent");
      for (let own = 0; own < JOBS_FOR_AN_AGENT && claims.length < count; own++) {
        const job = await this.fundJob(task);
        await agent.api.claimJob({ job });
        claims.push({ job, agent });
      }
    }
    return claims;
  }
}

export async function submitFix({ job, agent }: Claim, body: Uint8Array = FIX): Promise<void> {
  await agent.api.submitPatch({ job, body });
}

/** Waits for a job's verdict, and returns when each event came about. Only a PASS counts as judged. */
export async function passed({ job, agent }: Claim): Promise<(type: JobEvent["type"]) => number> {
  const times = new Map<JobEvent["type"], number>();
  for await (const { type, at, verdict, state } of agent.api.followJob({ job })) {
    times.set(type, Date.parse(at));
    if (type === "judged" && verdict === "PASS") return (of) => times.get(of) ?? NaN;
    if (state === "judged" || state === "held") break;
  }
  throw new Error(`The right fix did not pass in the job ${job}.`);
}
