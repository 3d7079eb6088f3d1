import type { Verified, VerifiedErratum } from "../../../verifier-js/index.js";

/** What follows a receipt's rows. Nothing unless errata were given. */
export function describeErrata({ errata, errataChecked }: Pick<Verified, "errata" | "errataChecked">): string[] {
  if (!errata) return [];
  const found = errata.length === 0 ? "none" : errata.length;
  return [
    `Errata: ${found} about this receipt or its task, of ${errataChecked} authentic in the file. A file cannot show that none was left out.`,
    ...errata.flatMap(describeErratum),
  ];
}

export function describeErratum({ id, erratum }: VerifiedErratum): string[] {
  const { issuedAt, source, reason, task, job, receipt, happened, why, changed } = erratum;
  const rows = {
    about: receipt === null ? `the whole task ${task}` : `the receipt ${receipt}`,
    ...(job !== null && { job }),
    issued: `${issuedAt}; source: ${source}`,
    // Quoted, so that a line break in the issuer's words cannot pass for a row.
    happened: JSON.stringify(happened),
    why: JSON.stringify(why),
    changed: JSON.stringify(changed),
  };
  return [`Erratum ${id} (${reason})`, ...Object.entries(rows).map(([name, text]) => `  ${name.padEnd(12)} ${text}`)];
}
