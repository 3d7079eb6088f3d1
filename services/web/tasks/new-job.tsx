import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { describeDemand } from "../../../verifier-js/words/isolation.js";
import type { TaskView } from "../../client/index.js";
import { parseAmount } from "../../escrow/amounts.js";
import { pathTo } from "../frame/paths.js";
import { useSession } from "../session/session.js";
import { Action } from "../ui/action.js";
import { Card } from "../ui/card.js";
import { Field } from "../ui/field.js";
import { duration } from "../words/quantities.js";

const WINDOWS = [3600, 86_400, 3 * 86_400, 7 * 86_400].map((seconds) => [String(seconds), duration(seconds)] as const);

/** Asks for signed terms. Funding them is a step of its own, on the job's page. */
export function NewJob({ task }: { task: TaskView }): JSX.Element {
  const { api, service } = useSession();
  const { token } = service.ledger;
  const { minimum, offered } = service.isolation;
  const stronger = offered.filter((name) => name !== minimum);
  const [form, setForm] = useState({
    bounty: "",
    deposit: "",
    bond: "",
    window: "",
    reviewer: "",
    invited: "",
    isolation: "",
  });
  const bind = (name: keyof typeof form): { value: string; onChange: (value: string) => void } => ({
    value: form[name],
    onChange: (value) => setForm((last) => ({ ...last, [name]: value })),
  });
  const amount = (text: string): string => String(parseAmount(text, token));
  const open = async (): Promise<void> => {
    const { id } = await api.openJob({
      body: {
        task: task.id,
        bounty: amount(form.bounty),
        deposit: form.deposit.trim() ? amount(form.deposit) : undefined,
        bond: form.bond.trim() ? amount(form.bond) : undefined,
        disputeWindow: Number(form.window) || undefined,
        isolation: stronger.find((name) => name === form.isolation),
        reviewer: form.reviewer.trim() || undefined,
        invited: form.invited.match(/[^\s,;]+/g) ?? undefined,
      },
    });
    location.assign(pathTo(`jobs/${id}`));
  };
  return (
    <Card title="Put a bounty on it">
      <Action primary label="See the terms" run={open}>
        <Field
          label={`Bounty (${token.symbol})`}
          help="No money moves until you fund the terms."
          required
          {...bind("bounty")}
        />
        {task.proven && (
          <Field
            label={`Agent's deposit (${token.symbol})`}
            help="An agent loses it if its patch fails. None by default."
            {...bind("deposit")}
          />
        )}
        <details>
          <summary>More terms</summary>
          <div class="stack tight">
            <Field
              label={`Dispute bond (${token.symbol})`}
              help="A tenth of the bounty by default."
              {...bind("bond")}
            />
            <Field label="Time to dispute" options={[["", "The service's default"], ...WINDOWS]} {...bind("window")} />
            <Field
              label="A patch must run in"
              help="Only what this service's workers offer now is listed."
              options={[
                ["", describeDemand(minimum)],
                ...stronger.map((name) => [name, describeDemand(name)] as const),
              ]}
              {...bind("isolation")}
            />
            <Field label="Reviewer's address" help="Leave it empty for one from the roster." {...bind("reviewer")} />
            <Field
              label="Invited agents' addresses"
              help="With none, any agent can claim the job."
              rows={2}
              {...bind("invited")}
            />
          </div>
        </details>
      </Action>
    </Card>
  );
}
