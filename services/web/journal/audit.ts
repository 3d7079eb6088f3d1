import { checkKeyListFile, checkRoot } from "../../../verifier-js/checks/key-list.js";
import type { TreeHead } from "../../../verifier-js/journal/merkle.js";
import type { Client } from "../../client/index.js";
import { Finding } from "../../journal/audit/finding.js";
import { trustedHeads } from "../../journal/audit/trusted-heads.js";
import { Chain } from "./chain.js";

export const PAGE = 1000;
/** How long hashing may keep the page from answering. */
const SLICE_MS = 12;

export interface Audit {
  /** The largest checkpoint that stands. Its size is 0 if there is none yet. */
  readonly head: ReturnType<typeof trustedHeads>;
  readonly notes: readonly string[];
  /** All entries, also those that no checkpoint covers yet. */
  readonly size: number;
  /** The hash of the entry before each page, and then that of the last entry. */
  readonly links: readonly string[];
  readonly development: boolean;
}

export interface AuditOptions {
  readonly root: string;
  /** What an earlier audit ended with. */
  readonly remembered?: TreeHead | undefined;
  readonly onProgress: (done: number, total: number) => void;
  readonly signal: AbortSignal;
}

type Source = Pick<Client, "getKeys" | "listCheckpoints" | "readJournal">;

/** Recomputes the whole journal, a page at a time. A Finding says that it was tampered with. */
export async function auditJournal(
  api: Source,
  { root, remembered, onProgress, signal }: AuditOptions,
): Promise<Audit> {
  // The key list is read last, so that it names whichever key signed the newest checkpoint.
  const notes = (await api.listCheckpoints({ limit: 20, signal })).items.map(({ note }) => note);
  const { keys, development } = checkKeyListFile(
    await api.getKeys({ signal }),
    checkRoot(root),
    "The service's key list",
  ).list;
  const head = trustedHeads(notes, [], keys);
  const total = Math.max(head.size, remembered?.size ?? 0);

  const chain = new Chain();
  const links = [chain.lastLeaf];
  let rested = performance.now();
  for (let more = true; more;) {
    const { items, next } = await api.readJournal({ cursor: String(chain.size), limit: PAGE, signal });
    for (const { text } of items) {
      chain.add(text);
      compare(chain, remembered, "the checkpoint that this browser remembers");
      for (const signed of head.heads) compare(chain, signed, "a signed checkpoint");
      if (chain.size % PAGE === 0) links.push(chain.lastLeaf);
      if (performance.now() - rested < SLICE_MS) continue;
      onProgress(chain.size, Math.max(total, chain.size));
      await rest();
      signal.throwIfAborted();
      rested = performance.now();
    }
    onProgress(chain.size, Math.max(total, chain.size));
    more = next !== null && items.length > 0;
  }
  if (chain.size < total) {
    throw new Finding(
      "JOURNAL_TRUNCATED",
      `The journal has ${chain.size} entries, but a checkpoint had ${total}.`,
      chain.size,
    );
  }
  if (chain.size % PAGE !== 0) links.push(chain.lastLeaf);
  return { head, notes, size: chain.size, links, development };
}

function compare(chain: Chain, head: TreeHead | undefined, what: string): void {
  if (head?.size !== chain.size || head.root === chain.root()) return;
  throw new Finding("HISTORY_REWRITTEN", `The first ${head.size} entries are not those of ${what}.`, 0, head.size - 1);
}

/** Lets the browser draw. A timer would be slowed to one a second in a hidden tab. */
function rest(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}
