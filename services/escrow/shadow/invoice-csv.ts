import { stringify } from "csv-stringify/sync";
import { formatTime } from "../../../verifier-js/format/scalars.js";
import { formatAmount, type TokenUnit } from "../amounts.js";
import type { InvoiceLine } from "./invoice-lines.js";

// The label comes first. A spreadsheet that splits on semicolons honours its quotes only at the start of a row.
const COLUMNS = [
  "label",
  "line",
  "settled_at",
  "job",
  "outcome",
  "item",
  "payer",
  "payee",
  "amount",
  "due",
  "currency",
];
const FORMAT = { record_delimiter: "windows", quoted_match: /[;\t\r\n]/ } as const;

const MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
const READ_AS_VALUE = new RegExp(`^(\\P{L}|(true|false)\\s*$|${MONTH}[\\s,./-]*\\d[\\d\\s,./:-]*$)`, "iu");

/** The file's text, a row at a time. It starts with a byte order mark, without which Excel does not read UTF-8. */
export async function* invoiceCsv(
  lines: AsyncIterable<InvoiceLine> | Iterable<InvoiceLine>,
  currency: TokenUnit,
): AsyncGenerator<string> {
  yield `\ufeff${stringify([COLUMNS], FORMAT)}`;
  for await (const { label, line, settledAt, job, outcome, item, payer, payee, amount } of lines) {
    const money = [amount, payer === payee ? "0" : amount].map((units) => formatAmount(units, currency));
    const row = [asText(label), line, formatTime(settledAt), job, outcome, item, payer, payee, ...money];
    yield stringify([[...row, asText(currency.symbol)]], FORMAT);
  }
}

/** Quotes do not stop a spreadsheet from running a formula, or from turning text into a number or a date. This does. */
function asText(text: string): string {
  return READ_AS_VALUE.test(text) ? `'${text}` : text;
}
