import { pipeline } from "node:stream/promises";
import { time } from "../../../../verifier-js/format/scalars.js";
import { invoiceCsv } from "../../../escrow/shadow/invoice-csv.js";
import { type InvoiceLine, invoiceLines } from "../../../escrow/shadow/invoice-lines.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { printable } from "../../output.js";
import { readAddress } from "../read-address.js";
import type { Report } from "../report.js";
import { withEscrow } from "../with-escrow.js";
import { writeNew } from "../write-new.js";

interface InvoiceOptions {
  readonly since?: string;
  readonly until?: string;
  readonly account?: string;
  readonly out?: string;
  readonly json?: boolean;
}

export function invoices(options: InvoiceOptions): Promise<Report> {
  const period = { since: readTime(options.since, "--since"), until: readTime(options.until, "--until") };
  if (period.since && period.until && period.until <= period.since) {
    throw new Refusal("PERIOD_INVALID", "--until must be later than --since.", { hint: "Its own day is left out." });
  }
  const account = options.account === undefined ? undefined : readAddress(options.account, "--account");
  return withEscrow({ chain: "shadow" }, async ({ escrow: { ledger }, db }) => {
    if (!db) throw new Error("Shadow mode has no database.");
    let count = 0;
    const chosen = async function* (): AsyncGenerator<InvoiceLine> {
      for await (const line of invoiceLines(db, period)) {
        if (account !== undefined && account !== line.payer && account !== line.payee) continue;
        count++;
        yield line;
      }
    };
    if (options.out !== undefined) {
      await writeNew(options.out, invoiceCsv(chosen(), ledger.token));
      return { lines: [`Wrote ${count} invoice lines to ${options.out}.`], json: { ledger, count, path: options.out } };
    }
    const all: InvoiceLine[] = [];
    if (options.json) for await (const line of chosen()) all.push(line);
    else await printCsv(invoiceCsv(chosen(), ledger.token));
    return { lines: [], json: { ledger, count, lines: all } };
  });
}

/** A file gets a client's label as it is, but a terminal must not obey it. */
async function printCsv(rows: AsyncIterable<string>): Promise<void> {
  const shown = async function* (): AsyncGenerator<string> {
    for await (const row of rows) yield process.stdout.isTTY ? printable(row.replace(/\r\n$/, "\n")) : row;
  };
  await pipeline(shown, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    // A reader such as `head` has had enough.
    if (error.code !== "EPIPE") throw error;
  });
}

function readTime(text: string | undefined, name: string): Date | undefined {
  if (text === undefined) return undefined;
  const whole = text.includes("T") ? text : `${text}T00:00:00Z`;
  if (time.fault(whole, name) === undefined) return new Date(whole);
  throw new Refusal("PERIOD_INVALID", `${name} is not a date or a time in UTC.`, {
    hint: "Write 2030-01-31 or 2030-01-31T12:00:00Z.",
  });
}
