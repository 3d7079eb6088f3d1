import type { JSX } from "preact";
import type { ServiceFacts, Verified } from "../../../verifier-js/index.js";
import { describeStrength, describeWarnings } from "../../../verifier-js/words/fairness.js";
import { describeDemand, describeSandbox } from "../../../verifier-js/words/isolation.js";
import { Check } from "../ui/checks.js";
import { Visible } from "../ui/visible.js";
import { counted, moment, number } from "../words/quantities.js";

export function ReceiptChecks({ receipt }: { receipt: Verified }): JSX.Element {
  const { key, issuedAt, revocationsKnownUntil, checked, statement, service } = receipt;
  const { task, counts, sandbox } = statement.predicate;
  const signer = key.role === "service" ? "The service" : "A local run of fixbond";
  return (
    <>
      <Check tone="good" title="Nothing in it has changed since it was signed">
        {signer} signed it on {moment(issuedAt)}, with the key <code>{key.id.slice(0, 16)}</code>.
      </Check>
      <Check tone="good" title="The root key vouches for that key">
        Revocations are known up to {moment(revocationsKnownUntil)}. A later one would not show here.
      </Check>
      <Check tone="good" title="The verdict fits its reason and its test counts" />
      <Check
        tone={checked.patch ? "good" : "plain"}
        title={checked.patch ? "It is about the patch that you gave" : "No patch was compared: add one to check it"}
      >
        The patch's SHA-256 is <code>{statement.subject[0].digest.sha256}</code>.
      </Check>
      {task.approved ? (
        <Check tone="good" title="A person approved the hidden tests" />
      ) : (
        <Check tone="warn" title="No person approved the hidden tests">
          A verdict is only as good as those tests.
        </Check>
      )}
      {task.proven ? (
        <Check tone="good" title="A reference fix passes those tests, and the buggy code does not" />
      ) : (
        <Check
          tone="warn"
          title={task.admitted ? "No reference fix shows that the tests can pass" : "The task failed screening"}
        />
      )}
      {task.warnings !== undefined && (
        <Check tone={task.warnings === 0 ? "good" : "warn"} title={`Screening left ${describeWarnings(task.warnings)}`}>
          The tests {describeStrength(task.strength ?? null)}.
        </Check>
      )}
      {counts.runs > 0 && (
        <Check
          tone={service ? "good" : "plain"}
          title={service ? "The patch was isolated as the job's terms demand" : "No terms say how to isolate the patch"}
        >
          It ran in <Visible text={describeSandbox(sandbox)} />.
          {service && ` The terms accept ${describeDemand(service.terms.isolation)}.`}
        </Check>
      )}
      {counts.delegatedComparisons > 0 && (
        <Check
          tone="info"
          title={`${counted(counts.delegatedComparisons, "comparison")} relied on the patched code's own answer`}
        />
      )}
    </>
  );
}

export function ServiceChecks({ service }: { service: ServiceFacts | undefined }): JSX.Element {
  if (!service) return <Check tone="plain" title="It has no job's terms, so it cannot move money" />;
  const { journal, settlement, compromisedKeys } = service;
  return (
    <>
      <Check tone="good" title="The journal recorded the decision to sign it">
        It is entry {number(journal.index)} of <Visible text={journal.origin} />.
      </Check>
      {journal.witnesses.length > 0 ? (
        <Check tone="good" title="A witness cosigned that journal">
          <Visible text={journal.witnesses.join(", ")} />
        </Check>
      ) : (
        <Check tone="plain" title="No witness had cosigned that journal when this file was made" />
      )}
      <Check tone="good" title="The signature that moves the money says the same">
        It is by <code>{settlement.address}</code>.
      </Check>
      {compromisedKeys.map((id) => (
        <Check tone="warn" title="One of its keys was later stolen">
          The journal had this receipt before the theft of <code>{id.slice(0, 16)}</code>.
        </Check>
      ))}
    </>
  );
}
