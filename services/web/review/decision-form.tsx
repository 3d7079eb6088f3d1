import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { MAX_REASON_TEXT, type Outcome } from "../../../verifier-js/format/decision.js";
import { unicode } from "../../../verifier-js/format/scalars.js";
import type { HoldView, JobView } from "../../client/index.js";
import { OUTCOMES } from "../../escrow/job.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { TimeLeft, useLedgerNow } from "../session/ledger-clock.js";
import { useMoney, useSession } from "../session/session.js";
import { Action, type Say } from "../ui/action.js";
import { Card } from "../ui/card.js";
import { CopyButton } from "../ui/copy.js";
import { Field } from "../ui/field.js";
import { signDecision } from "../wallet/sign-decision.js";
import { OUTCOME_NAMES } from "../words/jobs.js";
import { decideCommand } from "./decide-command.js";

const SHARES = [
  ["client", "Client gets"],
  ["agent", "Agent gets"],
  ["burnt", "Burnt"],
] as const;

export function DecisionForm({ hold, onDecided }: { hold: HoldView; onDecided: (job: JobView) => void }): JSX.Element {
  const { job, outcomes, timeOut } = hold;
  const [{ api }, money] = [useSession(), useMoney()];
  const [outcome, setOutcome] = useState<Outcome>();
  const [reason, setReason] = useState("");
  // As the command would read it, were it pasted: a terminal acts on control characters.
  const reasonText = reason.replace(/(?![\n\t])\p{Cc}/gu, "").trim();

  const decide = async (say: Say): Promise<void> => {
    // A signature cannot be taken back, so none is asked for that the service would then refuse.
    if (!outcome || !reasonText || !job.receipt)
      throw new Refusal("DECISION_INCOMPLETE", "Choose an outcome, and give a reason.");
    const fault = unicode(MAX_REASON_TEXT).fault(reasonText, "The reason");
    if (fault) throw new Refusal("DECISION_MALFORMED", `${fault}.`);
    say("Waiting for your wallet…");
    const body = await signDecision(job.terms, { job: job.id, receipt: job.receipt, outcome, reasonText });
    say("Posting your decision…");
    onDecided(await api.postDecision({ job: job.id, body }));
  };
  const command = outcome && reasonText && decideCommand(job.id, outcome, reasonText);

  return (
    <Card title="Your decision" beside={<Deadline job={job} />}>
      <Action primary label={outcome ? `Sign to ${outcome}` : "Sign with your wallet"} run={decide}>
        <fieldset class="stack tight">
          <legend class="unseen">Outcome</legend>
          {OUTCOMES.map((one) => (
            <label class="choice">
              <span class="row">
                <input
                  type="radio"
                  name="outcome"
                  required
                  checked={outcome === one}
                  onChange={() => setOutcome(one)}
                />
                <strong>{OUTCOME_NAMES[one]}</strong>
                {one === timeOut && <span class="muted small">also if time runs out</span>}
              </span>
              <span class="shares figure">
                {SHARES.map(([party, words]) => (
                  <span>
                    <span class="muted">{words} </span>
                    <span>{money(outcomes[one][party])} </span>
                  </span>
                ))}
              </span>
            </label>
          ))}
        </fieldset>
        <Field
          label="Reason"
          help="Your signature covers it, and cannot be taken back."
          rows={3}
          value={reason}
          onChange={setReason}
          required
        />
      </Action>
      <details>
        <summary>Sign in a terminal instead</summary>
        {command ? (
          <>
            <pre>{command}</pre>
            <CopyButton text={command} what="the command" />
          </>
        ) : (
          <p class="muted small">Choose an outcome and give a reason, and the command shows here.</p>
        )}
      </details>
    </Card>
  );
}

function Deadline({ job }: { job: JobView }): JSX.Element {
  return (
    <span class="small">
      Time left:{" "}
      <strong>
        <TimeLeft until={job.deadline} now={useLedgerNow(job)} />
      </strong>
    </span>
  );
}
