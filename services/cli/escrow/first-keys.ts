import { existsSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "../../../sandbox/with-lock.js";
import type { LedgerKeys } from "../../escrow/escrow.js";
import { serviceAddresses } from "../../signing/keys/service-addresses.js";
import { createWallet, walletPath } from "../../signing/wallets/wallet-store.js";
import { walletAddress } from "../wallet/open-wallet.js";
import { ADMIN_WALLET } from "../wallet/wallet-options.js";

/** The keys of a local chain or a shadow ledger that is being made: this host's, and the wallet `admin`. */
export async function firstKeys(home: string): Promise<LedgerKeys> {
  const { settlement } = await serviceAddresses(home, new Date());
  const keyAdmin = await withLock(join(home, "admin-wallet.lock"), async () => {
    if (!existsSync(walletPath(home, ADMIN_WALLET))) await createWallet(home, ADMIN_WALLET);
    return walletAddress(home, { wallet: ADMIN_WALLET });
  });
  return { settlementKey: settlement, keyAdmin };
}
