import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";

/** The deployment that a signature is for. A job's terms are one. */
export interface Domain {
  readonly chainId: number;
  readonly contract: string;
}

/** One member of a struct: a whole number, or the hex of a bytes32 or an address. */
export type Word = bigint | number | string;

const DOMAIN_TYPE = "EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)";

/** The EIP-712 digest, in hex, of a struct whose members each fill one word. They are given in the type's order. */
export function typedDigest({ chainId, contract }: Domain, type: string, members: readonly Word[]): string {
  const domain = hashStruct(DOMAIN_TYPE, [hashText("fixbond"), hashText("1"), chainId, contract]);
  return hashHex(`1901${domain}${hashStruct(type, members)}`);
}

function hashStruct(type: string, members: readonly Word[]): string {
  return hashHex([hashText(type), ...members].map(encodeWord).join(""));
}

function encodeWord(value: Word): string {
  const hex = typeof value === "string" ? value.replace(/^0x/, "") : BigInt(value).toString(16);
  // A longer value would shift the members after it, and so could pass for another struct.
  if (!/^[0-9a-f]{1,64}$/i.test(hex)) throw new RangeError("A member is too long.");
  return hex.padStart(64, "0");
}

function hashText(text: string): string {
  return bytesToHex(keccak_256(utf8ToBytes(text)));
}

function hashHex(hex: string): string {
  return bytesToHex(keccak_256(hexToBytes(hex)));
}
