import { existsSync } from "node:fs";
import { type Isolation, meetsIsolation } from "../../../../verifier-js/format/isolation.js";
import type { Terms } from "../../../../verifier-js/format/terms.js";
import type { ServiceView } from "../../../client/index.js";
import { parseAmount, type TokenUnit } from "../../../escrow/amounts.js";
import { invitations } from "../../../escrow/invitations.js";
import { EscrowRefusal } from "../../../escrow/refusals.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { adviseApproval } from "../../advise-approval.js";
import { readAddress } from "../../escrow/read-address.js";
import { printLines } from "../../output.js";
import { checkJob, checkTerms } from "../checks/check-job.js";
import { trustIn } from "../checks/trust-in.js";
import type { Ending } from "../commands/define.js";
import { isUuid } from "../commands/parse-arguments.js";
import type { Server } from "../open-server.js";
import { type Seat, takeSeat } from "../take-seat.js";
import { requireTokens } from "../checks/require-tokens.js";
import { describeTask } from "../words/describe-task.js";
import { describeSteps, describeView } from "../words/describe-view.js";
import { fundJob, type FundOptions } from "./move-money.js";
import { screened, screeningReport, uploadTask } from "./tasks.js";

type Windows = Pick<Terms, "claimWindow" | "submitWindow" | "verdictWindow" | "disputeWindow" | "reviewWindow">;

interface PostOptions extends FundOptions, Windows {
  readonly bounty: string;
  readonly deposit: string;
  readonly bond?: string;
  readonly reviewer?: string;
  readonly invite?: readonly string[];
  readonly isolation?: Isolation;
  readonly fundWithin: number;
  readonly fund: boolean;
  readonly json?: true;
}

export function post(server: Server, source: string, options: PostOptions): Promise<Ending> {
  return takeSeat(server, options, async (seat) => {
    const { ledger } = seat.service;
    // Whatever can be refused here is refused before the upload.
    const asked = { ...askedTerms(options, ledger.token), isolation: demandOf(options, seat.service) };
    const invited = [...new Set((options.invite ?? []).map((agent) => readAddress(agent, "--invite")))];
    if (options.fund) await checkMeans(seat, asked.bounty, options);

    const uploaded =
      isUuid(source) && !existsSync(source)
        ? await server.client.getTask({ task: source.toLowerCase() })
        : await uploadTask(server, seat.service, source);
    const task = await screened(server, uploaded);
    if (task.state !== "admitted" || task.digest === null) return screeningReport(task);
    // Each id is printed as soon as it exists, so that a later failure loses no work.
    const tell = (lines: string[]): void => printLines([...lines, ""], options.json ? process.stderr : process.stdout);
    tell(describeTask(task, { brief: task.approvedAt !== null }));

    const body = { ...asked, task: task.id, fundWithin: options.fundWithin, ...(invited.length > 0 && { invited }) };
    const job = await adviseApproval(server.client.openJob({ body }), [
      `fixbond task approve ${task.id}`,
      `fixbond post ${task.id} …`,
    ]);
    checkJob(job, job.id, ledger);
    checkTerms(job.terms, { ...asked, task: task.digest, client: seat.address, invited: invitations(invited).root });
    tell(describeView(job, ledger).filter((line) => !/^(State|Title):/.test(line)));
    const report = options.fund
      ? await fundJob(seat, job, options)
      : { lines: describeSteps(job, ledger), json: { job } };
    return { ...report, json: { admitted: true, task, ...report.json } };
  });
}

/** Every amount and window is named in the request, so that none is left to the service. */
function askedTerms(
  options: PostOptions,
  token: TokenUnit,
): Windows & Pick<Terms, "bounty" | "deposit" | "bond"> & { reviewer?: string } {
  const { claimWindow, submitWindow, verdictWindow, disputeWindow, reviewWindow, reviewer } = options;
  const bounty = parseAmount(options.bounty, token);
  const bond = options.bond === undefined ? bounty / 10n : parseAmount(options.bond, token);
  if (bounty === 0n) throw new EscrowRefusal("ZERO_BOUNTY");
  if (bond > bounty) throw new EscrowRefusal("BOND_ABOVE_BOUNTY");
  return {
    ...{ bounty: `${bounty}`, deposit: `${parseAmount(options.deposit, token)}`, bond: `${bond}` },
    ...{ claimWindow, submitWindow, verdictWindow, disputeWindow, reviewWindow },
    ...(reviewer !== undefined && { reviewer: readAddress(reviewer, "--reviewer") }),
  };
}

function demandOf({ isolation }: PostOptions, { isolation: { minimum, offered } }: ServiceView): Isolation {
  const demand = isolation && meetsIsolation(isolation, minimum) ? isolation : minimum;
  if (offered.includes(demand)) return demand;
  throw new Refusal("ISOLATION_UNAVAILABLE", `The service has no worker for jobs that demand ${demand}.`, {
    hint: `It offers ${offered.join(", ") || "nothing"} now. Its operator can add a worker.`,
  });
}

async function checkMeans(seat: Seat, bounty: string, options: FundOptions): Promise<void> {
  if (!seat.party) return;
  await trustIn(seat, options);
  await requireTokens(seat.party, bounty);
}
