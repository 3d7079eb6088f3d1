import { statSync } from "node:fs";
import { Refusal } from "../../../verdict/diagnostic.js";
import { readPatch } from "../../../verdict/patch/read-patch.js";
import { patchOfDownload } from "../../../verdict/task/patch-of-download.js";
import { readDownload } from "../../../verdict/task/read-download.js";
import { sha256 } from "../../../verdict/tree/tree.js";
import { listed } from "../../check/describe-check.js";
import { rows } from "../../escrow/words/quantities.js";
import { printLines } from "../../output.js";
import { mismatch, readJob } from "../checks/check-job.js";
import type { Ending } from "../commands/define.js";
import { explainOutage } from "../explain-outage.js";
import { keepCopy } from "../keep-copy.js";
import { sendOwn } from "../make-call.js";
import type { Server } from "../open-server.js";
import { pinnedRoot } from "../save-receipt.js";
import { type ChainOptions, takeSeat } from "../take-seat.js";
import { oneLine } from "../words/table.js";
import { wait, type WaitOptions } from "./wait.js";

type SubmitOptions = ChainOptions & WaitOptions & { readonly wait?: true; readonly json?: true };

export async function submit(server: Server, id: string, source: string, options: SubmitOptions): Promise<Ending> {
  await pinnedRoot(options);
  const isFolder = source !== "-" && statSync(source, { throwIfNoEntry: false })?.isDirectory();
  const download = isFolder ? readDownload(source) : undefined;
  const { patch: bytes, ignored } = download
    ? patchOfDownload(download)
    : { patch: await readPatch(source), ignored: [] };
  const patch = sha256(bytes);

  const submission = await takeSeat(server, options, async ({ service, party }) => {
    const { terms } = await readJob(server.client, id, service);
    // Two bugs often share a repo, so the wrong folder's edits would apply, and FAIL.
    if (download && download.task !== terms.task) {
      const message = `${source} is the download of job ${download.job}, which is about another task.`;
      throw new Refusal("WRONG_DOWNLOAD", message, { hint: "Check the job's id and the folder." });
    }
    // The upload comes first: a refusal then costs nothing, and a digest cannot be changed.
    const taken = await server.client.submitPatch({ job: id, body: bytes });
    if (taken.patch !== patch) throw mismatch(`The service has the patch ${taken.patch}, and yours is ${patch}.`);
    const kept = await keepCopy("submitted", bytes, "patch");
    // The chain is asked, not the service: an agent that wrongly thinks it has submitted loses its deposit.
    const due = party && (await party.escrow.job(terms))?.patch !== patch;
    const transaction = due ? await sendOwn(party, { type: "submit", job: terms, patch }) : null;
    return { ...taken, committed: taken.committed || party !== undefined, kept, ignored, transaction };
  }).catch((error: unknown) => explainOutage(error, id, bytes));

  const lines = [
    `Submitted the patch ${patch}.`,
    ...rows({
      Copy: submission.kept,
      Sent: submission.transaction,
      "Set aside": oneLine(submission.setAside.join(", ")),
      Ignored: oneLine(listed(ignored)),
    }),
    ...submission.repairs.map(({ message }) => `Repaired:   ${oneLine(message)}`),
  ];
  const waits = options.wait ?? options.settled ?? options.timeout ?? options.out;
  if (waits === undefined) return { lines: [...lines, `Next: fixbond wait ${id}`], json: { submission } };
  printLines(lines, options.json ? process.stderr : process.stdout);
  const ending = await wait(server, id, options);
  return { ...ending, json: { submission, ...ending.json } };
}
