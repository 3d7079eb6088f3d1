import { HostError } from "../../../sandbox/host-error.js";
import { FIRST_OPERATOR } from "../../jobs/accounts/local-tokens.js";
import { printable } from "../output.js";
import type { Settings } from "./settings.js";
import type { Service } from "./start-service.js";

/** Says on standard output that the service is ready, and resolves once that is written. */
export async function announce(
  { url, parts }: Service,
  { publicUrl = url, workers }: Settings,
  token: string | undefined,
  json: boolean,
): Promise<void> {
  const { root, list } = await parts.keys();
  const { kind, name, contract } = parts.escrow.ledger;
  const lines = [
    `fixbond is serving at ${publicUrl}${publicUrl === url ? "" : `, and on this host at ${url}`}`,
    `  Ledger   ${kind === "shadow" ? "shadow mode" : `${name} chain, contract ${contract}`}`,
    `  Root     ${root}${list.development ? " (DEVELOPMENT KEYS)" : ""}`,
    `  Workers  ${workers} on this host`,
    "",
    token === undefined
      ? "`fixbond serve token` issues a new operator token."
      : `This token is for the operator account ${FIRST_OPERATOR}, and is shown only once:`,
    `  export FIXBOND_SERVER=${publicUrl}`,
    ...(token === undefined ? [] : [`  export FIXBOND_TOKEN=${token}`]),
  ];
  const facts = { url, publicUrl, root, ledger: parts.escrow.ledger, token: token ?? null };
  const text = json ? JSON.stringify(facts) : printable(lines.join("\n"));
  const failure = await new Promise((resolve) => process.stdout.write(`${text}\n`, resolve));
  if (!failure || token === undefined) return;
  const hint = "Start it with an open standard output, or run `fixbond serve token` first.";
  throw new HostError("OUTPUT_CLOSED", "The operator's token cannot be shown.", hint);
}
