import type { JobState } from "../../../client/index.js";
import { unpackTo } from "../../../verdict/archive/unpack-to.js";
import type { Report } from "../../escrow/report.js";
import { money } from "../../escrow/words/quantities.js";
import { writeNew } from "../../escrow/write-new.js";
import { readJob } from "../checks/check-job.js";
import { listing, type ListOptions } from "../listing.js";
import type { Server } from "../open-server.js";
import { describeReceipt, type ReceiptOptions, saveReceipt } from "../save-receipt.js";
import { describeSteps, describeView } from "../words/describe-view.js";
import { quoted } from "../words/table.js";

export async function list(
  { client }: Server,
  options: ListOptions & { mine?: true; state?: JobState },
): Promise<Report> {
  const { ledger } = await client.getService();
  const { mine, state } = options;
  return listing((page) => client.listJobs({ ...page, state, mine: mine && "true" }), options, {
    columns: {
      JOB: ({ id }) => id,
      STATE: (job) => [job.state, job.outcome ?? job.verdict].filter(Boolean).join(": "),
      BOUNTY: ({ terms }) => money(terms.bounty, ledger),
      DEPOSIT: ({ terms }) => money(terms.deposit, ledger),
      CAUGHT: ({ strength }) => (strength ? `${strength.caught}/${strength.tried}` : "-"),
      WARNINGS: ({ warnings }) => `${warnings}`,
      TITLE: ({ title }) => title,
    },
    empty: mine || state ? "There are no such jobs." : "No job is open. --mine lists your own.",
    next: "fixbond job show JOB",
  });
}

export async function show({ client }: Server, id: string): Promise<Report> {
  const service = await client.getService();
  const job = await readJob(client, id, service);
  const lines = [
    ...describeView(job, service.ledger),
    ...quoted("Bug report", job.bugReport),
    ...quoted(`The reviewer chose to ${job.decision?.outcome}`, job.decision?.reasonText),
    "",
    ...describeSteps(job, service.ledger),
  ];
  return { lines, json: { job, ledger: service.ledger } };
}

export async function download({ client }: Server, job: string, { out }: { out: string }): Promise<Report> {
  await unpackTo(await client.downloadJob({ job }), out);
  const lines = [
    `The bug report is ${out}/bug.md. Make your fix in ${out}/repo, which is a stranger's code: run it only in a sandbox.`,
    `Run the public tests as the judge would: fixbond try ${out}`,
    `Once you have claimed the job: fixbond submit ${job} ${out} --wait`,
  ];
  return { lines, json: { job, folder: out } };
}

export async function receipt(server: Server, id: string, options: ReceiptOptions): Promise<Report> {
  const job = await readJob(server.client, id, await server.client.getService());
  const saved = await saveReceipt(server, job, options);
  return { lines: describeReceipt(saved), json: { job: id, verdict: job.verdict, receipt: saved } };
}

export async function fix({ client }: Server, job: string, { out }: { out: string }): Promise<Report> {
  await writeNew(out, [await client.downloadFix({ job })]);
  return {
    lines: [`The fix is in ${out}. Read it, then apply it at your repo's root with \`git apply\`.`],
    json: { job, path: out },
  };
}
