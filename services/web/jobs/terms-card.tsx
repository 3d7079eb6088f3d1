import type { JSX } from "preact";
import { PUBLIC_JOB } from "../../../verifier-js/format/terms.js";
import { describeStrength, describeWarnings } from "../../../verifier-js/words/fairness.js";
import { describeDemand } from "../../../verifier-js/words/isolation.js";
import type { JobView } from "../../client/index.js";
import { useMoney } from "../session/session.js";
import { Card, Facts } from "../ui/card.js";
import { Hex } from "../ui/copy.js";
import { duration } from "../words/quantities.js";

const WINDOWS = ["claim", "submit", "verdict", "dispute", "review"] as const;

export function TermsCard({ job }: { job: JobView }): JSX.Element {
  const { id, terms, agent, proven, approved } = job;
  const money = useMoney();
  return (
    <Card title="Terms">
      <Facts
        of={{
          "Agent's deposit": money(terms.deposit),
          "Dispute bond": money(terms.bond),
          "Open to": terms.invited === PUBLIC_JOB ? "Any agent" : "Invited agents only",
          "Hidden tests": `${proven ? "A reference fix passes them" : "Unproven, so a pass goes to the reviewer"}. ${approved ? "A" : "No"} person approved them.`,
          Screening: `The tests ${describeStrength(job.strength)}, and have ${describeWarnings(job.warnings)}.`,
          Isolation: `A patch runs in ${describeDemand(terms.isolation)}`,
          Windows: WINDOWS.map((name) => `${name} ${duration(terms[`${name}Window`])}`).join(", "),
          Job: <Hex value={id} what="the job's id" />,
          Client: <Hex value={terms.client} what="the client's address" />,
          Agent: agent && <Hex value={agent} what="the agent's address" />,
          Reviewer: <Hex value={terms.reviewer} what="the reviewer's address" />,
          Escrow:
            terms.chainId === 0 ? (
              "Shadow mode: no chain"
            ) : (
              <Hex value={terms.contract} what="the contract's address" />
            ),
        }}
      />
    </Card>
  );
}
