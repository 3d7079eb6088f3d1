import { Refusal } from "../../verdict/diagnostic.js";
import type { Caller } from "../caller.js";

export function walletOf({ address }: Caller): string {
  if (address !== null) return address;
  const hint = "Prove one first, by its signature of a challenge.";
  throw new Refusal("WALLET_NOT_PROVED", "The account has no wallet.", { hint });
}
