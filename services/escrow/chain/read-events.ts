import { HostError } from "../../../sandbox/host-error.js";
import type { EventPage } from "../escrow.js";
import { EscrowRefusal } from "../refusals.js";
import type { Block, Chain } from "./connect-chain.js";
import { decodeEvents } from "./decode.js";
import type { Deployment } from "./deploy.js";
import type { LogReader } from "./log-reader.js";

const START = "start";

/** A cursor is the number and hash of the last block read, so a history that changed beneath it cannot go unnoticed. */
export async function readEvents(
  chain: Chain,
  reader: LogReader,
  deployment: Deployment,
  cursor = START,
): Promise<EventPage> {
  const last = parseCursor(cursor);
  const start = last ? last.number + 1n : BigInt(deployment.block);
  for (;;) {
    const confirmed = await chain.confirmed();
    const page = start <= confirmed.number ? await reader.read(start, confirmed.number) : undefined;
    const end = page && (await chain.block(page.end));
    if (last && last.number <= confirmed.number && (await chain.block(last.number)).hash !== last.hash) {
      const message = `The chain has replaced block ${last.number}, which had ${chain.confirmations} confirmations.`;
      const hint = "Read each unsettled job afresh and the events from the start, and ask for more confirmations.";
      throw new HostError("CHAIN_REORGANISED", message, hint);
    }
    if (!page || !end) return { events: [], cursor, more: false };
    // If the newest block still stands, the logs and the cursor are from one history.
    if ((await chain.block(confirmed.number)).hash === confirmed.hash) {
      const events = decodeEvents(deployment, page.logs);
      return { events, cursor: `${end.number}-${end.hash}`, more: end.number < confirmed.number };
    }
    await chain.pause();
  }
}

function parseCursor(cursor: string): Pick<Block, "number" | "hash"> | undefined {
  if (cursor === START) return undefined;
  const [, number, hash] = /^(\d{1,15})-0x([0-9a-f]{64})$/.exec(cursor) ?? [];
  if (!number || !hash) throw new EscrowRefusal("CURSOR_INVALID");
  return { number: BigInt(number), hash: `0x${hash}` };
}
