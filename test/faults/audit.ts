import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { WebhookMessage } from "../../services/client/index.js";
import type { EscrowEvent } from "../../services/escrow/events.js";
import { BURN } from "../../services/escrow/job.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import type { JournalEntry } from "../../verifier-js/journal/entry.js";
import { eventually } from "../serve/served.js";
import { START_TOKENS } from "../support/chain.js";
import { fixbond } from "../support/command.js";
import type { Deployment } from "./deployment.js";
import type { Parties } from "./parties.js";

/** Each job has one receipt, which is the one on the chain, and one settlement. No job was opened twice. */
export async function auditJobs({ operator, chain, db }: Deployment, { played }: Parties, root: string): Promise<void> {
  const [keys, events] = [await operator.getKeys(), [] as EscrowEvent[]];
  for (let page = await chain.escrow.events(); ; page = await chain.escrow.events(page.cursor)) {
    events.push(...page.events);
    if (!page.more) break;
  }
  for (const { id: job, story, receipt } of played) {
    const { verdict, outcome, hold } = story;
    const onChain = (type: string) => events.filter((one) => one.type === type && "job" in one && one.job === job);
    const verified = verifyReceipt(receipt!, { root, keys });
    expect(verified).toMatchObject({ valid: true, verdict });
    expect(await operator.getReceipt({ job })).toEqual(receipt);
    expect(onChain("judged")).toMatchObject([{ verdict, receipt: (verified as { id: string }).id }]);
    expect(onChain("settled")).toMatchObject([{ outcome }]);
    const timeline = (await operator.getTimeline({ job })).items.map(({ type }) => type).join(" ");
    const review = hold ? "held decided " : "";
    expect(timeline).toMatch(
      RegExp(`^created funded claimed submitted queued (running )?signing judged ${review}settled$`),
    );
  }
  expect(await db.selectFrom("jobs").select("id").execute()).toHaveLength(played.length);
  expect(await db.selectFrom("work").selectAll().execute()).toEqual([]);
}

/** After everyone has withdrawn, each has what the outcomes give it, and the contract has nothing. */
export async function auditBalances({ chain: { escrow } }: Deployment, { client, played }: Parties): Promise<void> {
  const due = new Map([[BURN, 0n]]);
  const add = (account: string, amount: bigint) => due.set(account, (due.get(account) ?? START_TOKENS) + amount);
  for (const { terms, story, agent } of played) {
    const paid = story.outcome === "pay" ? BigInt(terms.bounty) : 0n;
    const forfeit = story.outcome === "refund" ? BigInt(terms.deposit) : 0n;
    add(client.address, -paid);
    add(agent.address, paid - forfeit);
    add(BURN, forfeit);
  }
  for (const [account, amount] of due) {
    const { credit } = await escrow.balances(account);
    if (credit !== "0") await escrow.send(client.signer, { type: "withdraw", account }, randomUUID());
    expect(await escrow.balances(account)).toMatchObject({ credit: "0", tokens: `${amount}` });
  }
  expect(await escrow.balances(escrow.ledger.contract)).toMatchObject({ tokens: "0" });
}

/** The export extends each checkpoint from before a fault, and shows one of each weighty step. Resolves to its size. */
export async function auditJournal({ env }: Deployment, { played }: Parties, root: string, notes: string[]) {
  const path = join(env.FIXBOND_HOME, "journal.jsonl");
  const checkpoints = notes.flatMap(
    (note, index) => (writeFileSync(path + index, note), ["--checkpoint", path + index]),
  );
  expect(await fixbond(["journal", "export", "--out", path], { env })).toMatchObject({ status: 0 });
  expect(await fixbond(["journal", "verify", path, "--root", root, ...checkpoints])).toMatchObject({ status: 0 });

  const [, ...entries] = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as JournalEntry);
  const voided = new Set(entries.filter(({ decision }) => decision === "void").map((one) => one.parameters.entry));
  const standing = entries.filter(({ decision, index }) => decision === "allow" && !voided.has(index));
  for (const { id, story } of played) {
    const steps = standing.filter((one) => one.target_resource === `job:${id}`).map((one) => one.action_type);
    expect(steps.filter((type) => /^(receipt|settlement|hold|verdict|decision|payout|job)\./.test(type))).toEqual([
      "receipt.sign",
      story.verdict === "INCONCLUSIVE" ? "hold.sign" : "settlement.sign",
      "verdict.post",
      story.hold ? "decision.post" : "payout.send",
    ]);
  }
  return entries.length;
}

/** Each message came at least once, and a repeat kept its id. Resolves to how many were due. */
export async function auditWebhooks({ played }: Parties, heard: WebhookMessage[]): Promise<number> {
  const due = played.flatMap(({ id, story: { hold } }) =>
    ["judged", hold && "held", "settled"].flatMap((type) => (type ? `${id} job.${type}` : [])),
  );
  const distinct = () => [...new Map(heard.map(({ id, type, data }) => [id, `${data.job} ${type}`])).values()];
  await eventually(() => expect(distinct().sort()).toEqual(due.sort()));
  return due.length;
}
