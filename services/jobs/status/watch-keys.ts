import { HostError } from "../../../sandbox/host-error.js";
import { type InstalledList, KeyStore } from "../../signing/keys/key-store.js";
import { listWithRoles, SERVICE_ROLES, usableKey } from "../../signing/keys/usable-keys.js";
import type { Parts } from "../parts.js";
import { rememberFor } from "../remember-for.js";

const FRESH_MS = 5000;

export interface KeyStatus extends InstalledList {
  /** Why this host cannot sign receipts, settlements and checkpoints now. */
  readonly problem?: HostError;
}

/** The installed list, as of a few seconds ago: reading it takes a lock and checks a signature. */
export function watchKeys({ home, clock }: Pick<Parts, "home" | "clock">): () => Promise<KeyStatus> {
  return rememberFor(FRESH_MS, clock, () =>
    KeyStore.locked(home, async (store) => {
      const trust = await listWithRoles(store, SERVICE_ROLES, clock());
      try {
        for (const role of SERVICE_ROLES) usableKey(store, trust, role, clock());
        return trust;
      } catch (problem) {
        if (!(problem instanceof HostError)) throw problem;
        return { ...trust, problem };
      }
    }),
  );
}
