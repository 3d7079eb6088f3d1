import type { InstalledList } from "../../signing/keys/key-store.js";
import type { Signer, EvmSigner } from "../../signing/signers/signer.js";
import type { Transaction } from "../../store/database.js";
import type { ActionType, Context, FactsOf, ParametersOf } from "../actions/actions.js";
import type { Draft } from "../door/draft-receipt.js";
import type { GateParts, Material, Results } from "../gate.js";

export interface Keys {
  readonly trust: InstalledList;
  readonly receipt: Signer;
  readonly settlement: EvmSigner;
  readonly wallet: EvmSigner;
}

/** An action's material, or the payload that the door has drafted for it. */
export interface Drafted extends Material {
  readonly draft?: Draft;
  readonly erratumDraft?: Uint8Array;
}

/** What the executor hands to an effect, once the certificate has verified. */
export interface Work<Type extends ActionType> extends GateParts {
  readonly parameters: ParametersOf<Type>;
  readonly context: Context;
  /** As certified. */
  readonly facts: FactsOf<Type>;
  readonly policy: string;
  /** The stored certificate's id. */
  readonly certificate: string;
  readonly material: Drafted;
  /** `issuedAt` is that of a stored payload which is to be signed, and `settlement` an address to use if possible. */
  readonly keys: (wanted?: { issuedAt?: Date; settlement?: string | undefined }) => Promise<Keys>;
}

export interface Effect<Type extends ActionType> {
  /**
   * Happens exactly once, in the transaction that uses up the certificate. It may leave a text for `finish`, or throw
   * a Denial before it writes.
   */
  begin?(work: Work<Type>, tx: Transaction): Promise<string | undefined>;
  /** Happens after that and again for each retry, perhaps in two processes at once, so a repeat must change nothing. */
  finish(work: Work<Type>, kept: string | null): Promise<Results[Type]>;
}

export type Effects<Types extends ActionType> = { readonly [Type in Types]: Effect<Type> };

/** The `finish` of an effect that has no result. */
export const nothing = (): Promise<undefined> => Promise.resolve(undefined);

/** Something that the door has checked, or that an earlier step has stored. */
export function present<T>(value: T | null | undefined, what: string): T {
  if (value === undefined || value === null) throw new Error(`The ${what} is missing.`);
  return value;
}
