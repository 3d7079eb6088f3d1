import type { Call } from "../../escrow/calls.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { hasCode } from "../session/connect.js";
import type { Session } from "../session/session.js";
import type { Say } from "../ui/action.js";

const CONFIRMED_WITHIN_MS = 5 * 60_000;

/**
 * Asks the API first. In shadow mode that makes the call. On a chain it says whether the call has taken effect, and
 * only if it has not does the wallet send it.
 */
export async function actOnLedger(
  { service, account }: Session,
  call: Call,
  request: () => Promise<unknown>,
  say: Say,
): Promise<void> {
  const tookEffect = async (): Promise<boolean> => {
    try {
      await request();
      return true;
    } catch (error) {
      if (hasCode(error, "SEND_ON_CHAIN")) return false;
      throw error;
    }
  };
  if (await tookEffect()) return;
  const { sendCall } = await import("./send-call.js");
  await sendCall(service.ledger, account?.address ?? "", call, say);
  say("Waiting for the chain's confirmations…");
  for (let [waited, pause] = [0, 250]; !(await tookEffect()); waited += pause, pause = Math.min(2 * pause, 4000)) {
    if (waited > CONFIRMED_WITHIN_MS) {
      const hint = "Do not send it again. This page shows the change once the service sees it.";
      throw new Refusal("NOT_CONFIRMED_YET", "Your transaction is mined, but the service has not seen it yet.", {
        hint,
      });
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
