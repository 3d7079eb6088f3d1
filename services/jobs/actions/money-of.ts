import type { Terms } from "../../../verifier-js/format/terms.js";
import { EscrowRefusal } from "../../escrow/refusals.js";
import { Refusal } from "../../verdict/diagnostic.js";

/** In shadow mode no balance bounds a pledge, and the sum of an account's credits must still fit 256 bits. */
const TOO_MUCH = 2n ** 128n;

interface Asked {
  readonly bounty: string;
  readonly deposit?: string | undefined;
  readonly bond?: string | undefined;
}

/** By default there is no deposit, and the bond is a tenth of the bounty. */
export function moneyOf(asked: Asked, proven: boolean): Pick<Terms, "bounty" | "deposit" | "bond"> {
  const { bounty, deposit = "0", bond = `${BigInt(bounty) / 10n}` } = asked;
  for (const [path, amount] of Object.entries({ bounty, deposit, bond })) {
    if (BigInt(amount) >= TOO_MUCH)
      throw new Refusal("AMOUNT_TOO_LARGE", `The ${path} does not fit 128 bits.`, { path });
  }
  if (bounty === "0") throw new EscrowRefusal("ZERO_BOUNTY");
  if (BigInt(bond) > BigInt(bounty)) throw new EscrowRefusal("BOND_ABOVE_BOUNTY");
  if (proven || deposit === "0") return { bounty, deposit, bond };
  throw new Refusal(
    "DEPOSIT_ON_UNPROVEN_TASK",
    "No reference shows that this task can be solved, so it takes no deposit.",
    {
      hint: "Leave the deposit out, or upload the task with a reference.patch.",
      path: "deposit",
    },
  );
}
