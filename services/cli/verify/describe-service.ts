import { PUBLIC_JOB } from "../../../verifier-js/format/terms.js";
import type { ServiceFacts } from "../../../verifier-js/index.js";
import { describeDemand } from "../../../verifier-js/words/isolation.js";

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
] as const;

/** The rows that show a receipt's terms, and what vouches for them. */
export function describeService({
  job,
  terms,
  payee,
  worker,
  policy,
  journal,
  settlement,
  compromisedKeys,
}: ServiceFacts): [string, string][] {
  const { claimWindow, submitWindow, verdictWindow, disputeWindow, reviewWindow } = terms;
  const windows = {
    claim: claimWindow,
    submit: submitWindow,
    verdict: verdictWindow,
    dispute: disputeWindow,
    review: reviewWindow,
  };
  const witnesses =
    journal.witnesses.length === 0 ? "no listed witness cosigned" : `cosigned by ${journal.witnesses.join(", ")}`;
  return [
    ["job", job],
    [
      "escrow",
      terms.chainId === 0 ? "shadow mode: no chain, and no money moves" : `${terms.contract} on chain ${terms.chainId}`,
    ],
    [
      "money",
      `bounty ${terms.bounty}, deposit ${terms.deposit}, bond ${terms.bond}, in the smallest unit of ${terms.token}`,
    ],
    ["client", terms.client],
    ["agent", `${payee} (${terms.invited === PUBLIC_JOB ? "the job was public" : "the job was by invitation"})`],
    ["reviewer", terms.reviewer],
    [
      "windows",
      Object.entries(windows)
        .map(([name, seconds]) => `${name} ${duration(seconds)}`)
        .join(", "),
    ],
    ["isolation", `the terms accept ${describeDemand(terms.isolation)}`],
    ["worker", worker === null ? "none" : JSON.stringify(worker)],
    ["policy", policy],
    ["journal", `entry ${journal.index} of ${journal.origin} at size ${journal.size}; ${witnesses}`],
    ["settlement", `says the same, and is signed by ${settlement.address}`],
    ...compromisedKeys.map((id): [string, string] => [
      "stolen key",
      `${id.slice(0, 16)}, but the journal had this receipt before the theft`,
    ]),
  ];
}

function duration(seconds: number): string {
  const [name, size] = UNITS.find(([, length]) => seconds % length === 0) ?? ["s", 1];
  return `${seconds / size} ${name}`;
}
