import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { PUBLIC_JOB } from "../../verifier-js/format/terms.js";
import { parseAddress } from "./calls.js";
import { EscrowRefusal } from "./refusals.js";

export interface Invitations {
  /** The terms' `invited`. */
  readonly root: string;
  /** What that agent gives with its claim. */
  proof(agent: string): string[];
}

/** The Merkle tree of a job's invited agents. Their order and repeats make no difference. With none, the job is public. */
export function invitations(agents: readonly string[]): Invitations {
  const leaves = [...new Set(agents.map((agent) => leafOf(parseAddress(agent))))].sort();
  // OpenZeppelin's layout: a heap, whose node n has the children 2n + 1 and 2n + 2.
  const nodes = [...leaves.slice(1), ...leaves.toReversed()];
  const at = (index: number): string => nodes[index] ?? PUBLIC_JOB;
  for (let index = leaves.length - 2; index >= 0; index--) nodes[index] = parent(at(2 * index + 1), at(2 * index + 2));
  return {
    root: at(0),
    proof(agent) {
      const proof: string[] = [];
      let index = nodes.lastIndexOf(leafOf(parseAddress(agent)));
      if (index < 0 && leaves.length > 0) throw new EscrowRefusal("NOT_INVITED");
      for (; index > 0; index = (index - 1) >> 1) proof.push(at(index % 2 === 1 ? index + 1 : index - 1));
      return proof;
    },
  };
}

export function isInvited(root: string, agent: string, proof: readonly string[]): boolean {
  return root === PUBLIC_JOB || proof.reduce(parent, leafOf(agent)) === root;
}

const hash = (hex: string): string => bytesToHex(keccak_256(hexToBytes(hex)));
const leafOf = (agent: string): string => hash(hash(agent.slice(2).padStart(64, "0")));
const parent = (a: string, b: string): string => hash(a < b ? a + b : b + a);
