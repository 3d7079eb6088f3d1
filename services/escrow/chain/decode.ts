import { type ContractFunctionReturnType, decodeEventLog, type Hex, zeroHash } from "viem";
import type { Domain } from "../../../verifier-js/crypto/eip712.js";
import { ISOLATIONS } from "../../../verifier-js/format/isolation.js";
import { VERDICTS } from "../../../verifier-js/format/statement.js";
import type { Terms } from "../../../verifier-js/format/terms.js";
import type { Change, EscrowEvent } from "../events.js";
import { fixbondEscrowAbi as abi } from "../generated/fixbond-escrow.js";
import { HOLDS, type Job, OUTCOMES, STATES, ZERO_ADDRESS } from "../job.js";
import type { MinedLog } from "../sender/outbox.js";
import type { TermsStruct } from "./encode-call.js";

type JobStruct = ContractFunctionReturnType<typeof abi, "view", "getJob">;

export function decodeJob(id: string, terms: Terms, job: JobStruct): Job {
  return {
    id,
    terms,
    key: lower(job.key),
    state: named(STATES, job.state),
    deadline: job.deadline || null,
    agent: job.agent === ZERO_ADDRESS ? null : lower(job.agent),
    patch: job.patch === zeroHash ? null : bare(job.patch),
    verdict: job.verdict ? named(VERDICTS, job.verdict) : null,
    receipt: job.verdict ? bare(job.receipt) : null,
    hold: job.hold ? named(HOLDS, job.hold) : null,
    disputed: job.disputed,
    outcome: job.outcome ? named(OUTCOMES, job.outcome) : null,
  };
}

/** The escrow's events among `logs`, which may also hold the token's. */
export function decodeEvents(domain: Domain, logs: readonly MinedLog[]): EscrowEvent[] {
  return logs.flatMap((log) => {
    const change = lower(log.address) === domain.contract ? decodeChange(domain, log) : undefined;
    return change ? [{ id: `${log.transactionHash}-${Number(log.logIndex)}`, ...change }] : [];
  });
}

function decodeChange(domain: Domain, { data, topics }: MinedLog): Change | undefined {
  const { eventName, args } = decodeEventLog({ abi, data, topics });
  if (eventName === "EIP712DomainChanged") return undefined;
  if (eventName === "KeyRotated") return { type: "keyRotated", key: lower(args.key) };
  if (eventName === "KeyRevoked") return { type: "keyRevoked", key: lower(args.key) };
  if (eventName === "Withdrawn") return { type: "withdrawn", account: lower(args.account), amount: `${args.amount}` };
  const job = bare(args.job);
  switch (eventName) {
    case "Funded":
      return { type: "funded", job, terms: toTerms(domain, args.terms), key: lower(args.key), deadline: args.deadline };
    case "Cancelled":
      return { type: "cancelled", job };
    case "Claimed":
      return { type: "claimed", job, agent: lower(args.agent), deadline: args.deadline };
    case "Submitted":
      return { type: "submitted", job, patch: bare(args.patch), deadline: args.deadline };
    case "Judged": {
      const verdict = named(VERDICTS, args.verdict);
      return {
        type: "judged",
        job,
        verdict,
        receipt: bare(args.receipt),
        key: lower(args.key),
        deadline: args.deadline,
      };
    }
    case "Held":
      return { type: "held", job, hold: named(HOLDS, args.hold), deadline: args.deadline };
    case "Decided":
      return { type: "decided", job, outcome: named(OUTCOMES, args.outcome), reason: bare(args.reason) };
    case "Settled":
      return { type: "settled", job, outcome: named(OUTCOMES, args.outcome) };
    case "Credited":
      return { type: "credited", job, account: lower(args.account), amount: `${args.amount}` };
  }
}

function toTerms({ chainId, contract }: Domain, terms: TermsStruct): Terms {
  return {
    chainId,
    contract,
    ...terms,
    salt: bare(terms.salt),
    task: bare(terms.task),
    client: lower(terms.client),
    reviewer: lower(terms.reviewer),
    invited: bare(terms.invited),
    token: lower(terms.token),
    bounty: `${terms.bounty}`,
    deposit: `${terms.deposit}`,
    bond: `${terms.bond}`,
    fundBy: Number(terms.fundBy),
    // Unlike the other enums, it has no None.
    isolation: named(ISOLATIONS, terms.isolation + 1),
  };
}

export function named<T>(names: readonly T[], number: number): T {
  const name = names[number - 1];
  if (name === undefined) throw new RangeError(`The contract gave ${number} for one of ${names.join(", ")}.`);
  return name;
}

const bare = (hex: Hex): string => hex.slice(2).toLowerCase();
const lower = (address: string): string => address.toLowerCase();
