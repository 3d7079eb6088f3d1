import { addressOf } from "../../../verifier-js/crypto/secp256k1.js";
import { signatureCheck } from "../../../verifier-js/crypto/public-key.js";
import type { ListedKey } from "../../../verifier-js/format/key-list.js";
import type { InstalledList } from "../../signing/keys/key-store.js";
import { printJson, printLines } from "../output.js";

export function printList({ root, list, held }: InstalledList & { held: readonly string[] }, json: boolean): void {
  const keys = list.keys.map((key) => ({ ...key, address: addressIfAny(key), held: held.includes(key.id) }));
  if (json) return printJson({ root, ...list, keys });
  printLines([
    `Root ${root}${list.development ? " (DEVELOPMENT KEYS)" : ""}`,
    `List ${list.serial}, issued ${list.issuedAt}, expires ${list.expiresAt}`,
    ...keys.map((key) => {
      const period = `from ${key.notBefore}${key.notAfter === null ? "" : ` to ${key.notAfter}`}`;
      const columns = [
        key.id.slice(0, 16),
        key.role.padEnd(10),
        key.algorithm.padEnd(9),
        key.status.padEnd(11),
        period,
      ];
      const notes = [key.name, key.address, key.lastGood && `last good at size ${key.lastGood.size}`].filter(Boolean);
      return `  ${[...columns, ...notes].join("  ")}${key.held ? "  (on this host)" : ""}`;
    }),
    ...(keys.length === 0 ? ["  No working keys yet. Add one with `fixbond keys issue`."] : []),
  ]);
}

function addressIfAny(key: ListedKey): string | undefined {
  return key.algorithm === "secp256k1" && signatureCheck(key) ? addressOf(key.publicKey) : undefined;
}
