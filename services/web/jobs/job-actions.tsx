import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { PUBLIC_JOB } from "../../../verifier-js/format/terms.js";
import type { JobView } from "../../client/index.js";
import type { Call } from "../../escrow/calls.js";
import { pathTo } from "../frame/paths.js";
import { useMoney, useSession } from "../session/session.js";
import { Action, type Say } from "../ui/action.js";
import { Field } from "../ui/field.js";
import { Notice } from "../ui/notice.js";
import { actOnLedger } from "../wallet/act-on-ledger.js";

/** What the signed-in party can do in the job's present state. */
export function JobActions({ job, reload }: { job: JobView; reload: () => void }): JSX.Element | null {
  const [session, money] = [useSession(), useMoney()];
  const [statement, setStatement] = useState("");
  const { api, account, service } = session;
  const { id, terms, state, signature } = job;
  const me = account?.address;
  if (!me) return null;
  const act = (call: Call, request: () => Promise<unknown>) => (say: Say) =>
    actOnLedger(session, call, request, say).then(reload);

  if (me === terms.client && state === "unfunded") {
    return (
      <div key={state} class="stack">
        <Action
          primary
          label={`Fund ${money(terms.bounty)}`}
          run={act({ type: "fund", terms, signature }, () => api.fundJob({ job: id }))}
        >
          <p class="muted small">
            Check the terms below first.{" "}
            {service.ledger.kind === "shadow"
              ? "In shadow mode no tokens move: the job ends in an invoice line."
              : "Your wallet asks to approve the amount, and then to fund the job."}
          </p>
          {terms.invited === PUBLIC_JOB && terms.deposit === "0" && (
            <Notice
              tone="warn"
              title="With no deposit, any agent can tie this job up until it times out, for nothing."
            />
          )}
        </Action>
        <details>
          <summary>Do not fund this job</summary>
          <Action label="Withdraw these terms" run={() => api.cancelJob({ job: id }).then(reload)} />
        </details>
      </div>
    );
  }
  if (me === terms.client && state === "open") {
    return (
      <details key={state}>
        <summary>Cancel this job</summary>
        <Action
          label="Cancel and take the bounty back"
          run={act({ type: "cancel", job: terms }, () => api.cancelJob({ job: id }))}
        />
      </details>
    );
  }
  if (state === "judged" && me === (job.verdict === "PASS" ? terms.client : job.agent)) {
    const request = (): Promise<unknown> =>
      api.disputeJob({ job: id, body: { statement: statement.trim() || undefined } });
    return (
      <details key={state}>
        <summary>Dispute this verdict</summary>
        <Action
          label={`Dispute with a bond of ${money(terms.bond)}`}
          run={act({ type: "dispute", job: terms }, request)}
        >
          <p class="small">
            The reviewer then decides. You lose the bond if the reviewer confirms the verdict, and get it back
            otherwise.
          </p>
          <Field
            label="What is wrong with the verdict?"
            help="The reviewer reads this."
            rows={3}
            value={statement}
            onChange={setStatement}
          />
        </Action>
      </details>
    );
  }
  if (state === "held" && me === terms.reviewer) {
    return (
      <p>
        <a class="button primary" href={pathTo(`review/${id}`)}>
          Review this job
        </a>
      </p>
    );
  }
  return null;
}
