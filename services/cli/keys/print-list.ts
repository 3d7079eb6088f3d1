import type { InstalledList } from "../../signing/keys/key-store.js";
import { printJson, printLines } from "../output.js";

export function printList({ root, list, held }: InstalledList & { held: readonly string[] }, json: boolean): void {
  const keys = list.keys.map((key) => ({ ...key, held: held.includes(key.id) }));
  if (json) return printJson({ root, ...list, keys });
  printLines([
    `Root ${root}${list.development ? " (DEVELOPMENT KEYS)" : ""}`,
    `List ${list.serial}, issued ${list.issuedAt}, expires ${list.expiresAt}`,
    ...keys.map((key) => {
      const period = `from ${key.notBefore}${key.notAfter === null ? "" : ` to ${key.notAfter}`}`;
      const columns = [key.id.slice(0, 16), key.role.padEnd(7), key.algorithm, key.status.padEnd(11), period];
      return `  ${columns.join("  ")}${key.held ? "  (on this host)" : ""}`;
    }),
    ...(keys.length === 0 ? ["  No working keys yet. Add one with `fixbond keys issue`."] : []),
  ]);
}
