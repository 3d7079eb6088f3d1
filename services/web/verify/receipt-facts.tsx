import type { JSX } from "preact";
import type { Verified } from "../../../verifier-js/index.js";
import { Card, Facts } from "../ui/card.js";
import { Visible } from "../ui/visible.js";
import { duration } from "../words/quantities.js";

const code = (text: string | null | undefined): JSX.Element | null =>
  text ? (
    <code>
      <Visible text={text} />
    </code>
  ) : null;

export function ReceiptFacts({ receipt: { id, statement, service } }: { receipt: Verified }): JSX.Element {
  const { task, candidate, sandbox, fixbondVersion } = statement.predicate;
  const { total, paths } = candidate.setAside;
  return (
    <>
      <Card title="The code that it is about">
        <Facts
          of={{
            Receipt: code(id),
            Task: code(task.digest),
            "Buggy code": code(task.baseTree),
            "Patched code": code(candidate.tree),
            "Repairs to the patch": code(candidate.repairs.join(", ")),
            "Test edits set aside": total > 0 && code(`${paths.join(", ")} (${total} in all)`),
            "Run by": code(`fixbond ${fixbondVersion}, in ${sandbox.name} ${sandbox.version}`),
            "Sandbox's image": code(sandbox.image),
            Worker: code(service?.worker),
          }}
        />
      </Card>
      {service && (
        <Card title="The job">
          <Facts
            of={{
              Job: code(service.job),
              Escrow:
                service.terms.chainId === 0
                  ? "Shadow mode: no chain, and no money moves"
                  : code(`${service.terms.contract} on chain ${service.terms.chainId}`),
              Bounty: (
                <>
                  {service.terms.bounty} of the smallest unit of {code(service.terms.token)}
                </>
              ),
              Client: code(service.terms.client),
              Agent: code(service.payee),
              Reviewer: code(service.terms.reviewer),
              "Time to dispute": duration(service.terms.disputeWindow),
            }}
          />
        </Card>
      )}
    </>
  );
}
