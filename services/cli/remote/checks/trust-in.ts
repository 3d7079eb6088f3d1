import { parsePublicKey } from "../../../../verifier-js/crypto/public-key.js";
import { LOCAL_CHAIN_ID } from "../../../escrow/chain/networks.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import type { TrustOptions } from "../../escrow/check-job-key.js";
import { keepCopy } from "../keep-copy.js";
import type { Seat } from "../take-seat.js";

export type KeyCheckOptions = Omit<TrustOptions, "keys">;

/** What a job's key is checked against before money goes in: the pinned root, and the service's current list. */
export async function trustIn({ server, service }: Seat, options: KeyCheckOptions): Promise<TrustOptions> {
  if (options.skipKeyCheck && !options.root) return { skipKeyCheck: true };
  // The local chain is the service's own, and no pin could protect anything on it.
  const local = service.ledger.chainId === LOCAL_CHAIN_ID && parsePublicKey(service.root) !== undefined;
  const root = options.root || (local ? service.root : undefined);
  if (root === undefined) {
    throw new Refusal("KEY_UNCHECKED", "Nothing shows that the job's key is the operator's.", {
      hint: "Give the root key that you have from the operator with --root, or take the risk with --skip-key-check.",
    });
  }
  return { root, keys: await keepCopy("key-lists", await server.client.getKeys(), "json") };
}
