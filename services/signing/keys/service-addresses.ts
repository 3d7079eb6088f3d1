import { addressOf } from "../../../verifier-js/crypto/secp256k1.js";
import { KeyStore } from "./key-store.js";
import { listWithRoles, SERVICE_ROLES, usableKey } from "./usable-keys.js";

/** The addresses that a deployment needs: whose verdicts the contract takes, and who needs coins for gas. */
export function serviceAddresses(home: string, now: Date): Promise<{ settlement: string; wallet: string }> {
  return KeyStore.locked(home, async (store) => {
    const settlement = usableKey(store, await listWithRoles(store, SERVICE_ROLES, now), "settlement", now);
    return { settlement: addressOf(settlement.publicKey), wallet: addressOf((await store.wallet()).publicKey) };
  });
}
