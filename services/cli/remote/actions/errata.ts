import { allItems, type ErratumView } from "../../../client/index.js";
import type { ErrataFilter, NewErratum } from "../../../wire/erratum.js";
import type { Report } from "../../escrow/report.js";
import { writeOut } from "../../journal/write-out.js";
import { describeErratum } from "../../verify/describe-errata.js";
import type { ListOptions } from "../listing.js";
import type { Server } from "../open-server.js";

export async function listErrata({ client }: Server, options: ErrataFilter & ListOptions): Promise<Report> {
  const { receipt, task, limit } = options;
  const found: ErratumView[] = [];
  for await (const item of allItems(client.listErrata, { receipt, task, limit: Math.min(limit + 1, 100) })) {
    if (found.push(item) > limit) break;
  }
  const [items, more] = [found.slice(0, limit).map(({ id, erratum }) => ({ id, erratum })), found.length > limit];
  const lines = [...items.flatMap(describeErratum), ...(more ? ["There are more: raise --limit."] : [])];
  return { lines: items.length > 0 ? lines : ["There are no errata."], json: { items, more } };
}

export async function exportErrata(
  { client }: Server,
  { receipt, task, out }: ErrataFilter & { readonly out: string },
): Promise<Report> {
  await writeOut([Buffer.from(await client.downloadErrata({ receipt, task })).toString()], out);
  return { lines: [`Wrote ${out}.`, `Next: fixbond verify RECEIPT --root KEY --errata ${out}`], json: { path: out } };
}

export async function addErratum({ client }: Server, options: NewErratum): Promise<Report> {
  const { receipt, task, happened, why, changed, unchecked } = options;
  const { id, erratum } = await client.addErratum({ body: { receipt, task, happened, why, changed, unchecked } });
  return { lines: describeErratum({ id, erratum }), json: { id, erratum } };
}
