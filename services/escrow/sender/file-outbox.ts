import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { HostError } from "../../../sandbox/host-error.js";
import { withLock } from "../../../sandbox/with-lock.js";
import { replacePrivateFile } from "../../signing/keys/private-file.js";
import { takeTurns } from "../in-turn.js";
import type { Outbox, OutboxEntries, OutboxEntry } from "./outbox.js";

/** The outbox of a party's commands: one file for each wallet in `folder`. */
export function fileOutbox(folder: string): Outbox {
  const inTurn = takeTurns();
  const locked = <T>(name: string, work: () => Promise<T>): Promise<T> =>
    inTurn(name, () => withLock(join(folder, `${name}.lock`), work));
  return {
    open: (wallet, work) => locked(wallet, () => work(entriesIn(join(folder, `${wallet}.json`)))),
    reserve: (wallet, work) => locked(`${wallet}.reserved`, work),
  };
}

function entriesIn(path: string): OutboxEntries {
  return {
    find: async (key) => (await read(path)).find((entry) => entry.key === key),
    unfinished: async () => (await read(path)).filter(({ ending }) => !ending).sort((a, b) => a.nonce - b.nonce),
    async save(entry) {
      const others = (await read(path)).filter(({ key }) => key !== entry.key);
      await replacePrivateFile(path, { entries: [...others, entry] });
    },
  };
}

async function read(path: string): Promise<OutboxEntry[]> {
  try {
    const { entries } = JSON.parse(await readFile(path, "utf8")) as { entries: OutboxEntry[] };
    return [...entries];
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return [];
    const hint = "Restore it, or move it away once the wallet has no pending transaction.";
    throw new HostError("OUTBOX_UNREADABLE", `Cannot read the record of sent transactions, ${path}.`, hint, { cause });
  }
}
