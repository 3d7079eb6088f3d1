import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { Refusal } from "../../verdict/diagnostic.js";

/** An address as people paste it, in lower case. One in mixed case must pass its EIP-55 checksum. */
export function readAddress(text: string, what: string): string {
  const [, digits] = /^0x([0-9a-f]{40})$/i.exec(text.trim()) ?? [];
  // The text is not shown: it might be a secret given by mistake.
  if (digits === undefined) throw invalid(`${what} is not an address: 0x and 40 hex digits.`);
  const lower = digits.toLowerCase();
  const hash = bytesToHex(keccak_256(utf8ToBytes(lower)));
  const checked = lower.replace(/[a-f]/g, (char, at: number) => (hash.charAt(at) >= "8" ? char.toUpperCase() : char));
  if ([lower, lower.toUpperCase(), checked].includes(digits)) return `0x${lower}`;
  throw invalid(`${what}, 0x${digits}, fails its checksum, so it was mistyped.`);
}

function invalid(message: string): Refusal {
  return new Refusal("ADDRESS_INVALID", message, { hint: "Copy the address again." });
}
