import { randomUUID } from "node:crypto";
import type { Sent } from "../../../escrow/escrow.js";
import { serviceAddresses } from "../../../signing/keys/service-addresses.js";
import { openHome } from "../../home.js";
import { readAddress } from "../read-address.js";
import { type Report, warning } from "../report.js";
import { REPEAT } from "../send-for-job.js";
import { asParty, type Party, type PartyOptions } from "../with-escrow.js";
import { rows } from "../words/quantities.js";

/** Without an address, to the settlement key that this host now signs with. */
export async function rotateKey(given: string | undefined, options: PartyOptions): Promise<Report> {
  const key =
    given === undefined ? (await serviceAddresses(openHome(), new Date())).settlement : readAddress(given, "The key");
  return asParty(options, async (party) => {
    const { escrow, wallet } = party;
    const current = (await escrow.keys()).settlementKey === key && !(await escrow.isRevoked(key));
    // A key may become current more than once, so the ledger's state says what is a repeat.
    const sent = current ? undefined : await escrow.send(wallet, { type: "rotateKey", key }, randomUUID());
    return keyReport(party, key, sent, [
      `${key} is the ledger's settlement key. No money moved.`,
      "Terms that are not funded yet must be signed by it. Its verdict on an earlier key's job goes to the reviewer.",
    ]);
  });
}

export function revokeKey(given: string, options: PartyOptions): Promise<Report> {
  const key = readAddress(given, "The key");
  return asParty(options, async (party) => {
    const { escrow, wallet } = party;
    const revoked = await escrow.isRevoked(key);
    const sent = revoked ? undefined : await escrow.send(wallet, { type: "revokeKey", key }, randomUUID());
    const report = keyReport(party, key, sent, [
      `${key} is revoked for good. No money moved.`,
      "Its open jobs take no claim, and its unsettled verdicts go to their reviewers.",
      "The root's list is separate: revoke the key there too, with `fixbond keys revoke`.",
    ]);
    const { settlementKey } = await escrow.keys();
    const notice =
      settlementKey === key
        ? warning(
            "NO_CURRENT_KEY",
            "No job can be funded until there is a new key.",
            "Run `fixbond escrow rotate-key`.",
          )
        : warning("KEY_NOT_CURRENT", `That was not the current key. ${settlementKey} still is.`);
    return { ...report, warnings: [notice] };
  });
}

function keyReport({ escrow, wallet }: Party, key: string, sent: Sent | undefined, did: string[]): Report {
  const { transaction = null, events = [] } = sent ?? {};
  return {
    lines: [...(sent ? [] : [REPEAT]), ...did, ...rows({ Sent: transaction })],
    json: { ledger: escrow.ledger, wallet: wallet.address, repeat: !sent, transaction, events, key },
  };
}
