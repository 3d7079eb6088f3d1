import type { Logger } from "pino";
import { readPolicyFolder, SHIPPED_POLICY } from "../../gate/policy/files/read-policy-folder.js";
import type { Reload } from "../../gate/policy/watch-policy.js";
import { readModelSettings } from "../../gate/second-check/model/model-settings.js";
import { openMasterKey } from "../../gate/tasks/store/master-key.js";
import { openNotifications } from "../../jobs/notifications.js";
import type { Parts } from "../../jobs/parts.js";
import { openQueue } from "../../jobs/queue/open-queue.js";
import type { Probed } from "../../jobs/status/service-probes.js";
import { strandedJobs } from "../../jobs/status/stranded-jobs.js";
import { type KeyStatus, watchKeys } from "../../jobs/status/watch-keys.js";
import { witnessAddresses } from "../../journal/witnessing/witness-addresses.js";
import { serviceAddresses } from "../../signing/keys/service-addresses.js";
import { openStore } from "../../store/open-store.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { type OpenGateParts, openGateParts } from "../gate/open-gate-parts.js";
import type { Closers } from "./closers.js";
import type { Settings } from "./settings.js";

export interface ServiceOptions extends Pick<Parts, "home" | "log" | "clock"> {
  readonly settings: Settings;
  /** Ends a start that is under way, and every wait for the chain. */
  readonly signal: AbortSignal;
  /** Shadow mode's clock, in seconds. By default the database's. */
  readonly shadowClock?: () => number;
}

export interface OpenParts extends Parts, Probed, Pick<OpenGateParts, "local" | "secondCheck"> {
  readonly databaseUrl: string;
  readonly gasWallet: string;
}

/** What is quick to check comes first, so that a mistake is reported before anything slow is started. */
export async function openParts(options: ServiceOptions, closers: Closers): Promise<OpenParts> {
  const { home, log, clock, settings, signal, shadowClock } = options;
  const keys = watchKeys(options);
  checkKeys(await keys(), settings);
  readModelSettings(process.env);
  const readPolicy: OpenParts["readPolicy"] = () => readPolicyFolder(settings.policy ?? SHIPPED_POLICY);
  await readPolicy();

  const { db, url: databaseUrl } = closers.keep(await openStore(home, settings.databaseUrl));
  // The key is made now, so that the folder is whole when it is copied to another server or a backup.
  await openMasterKey(db, home);
  signal.throwIfAborted();
  const queue = closers.keep(await openQueue({ databaseUrl, redisUrl: settings.redisUrl }));
  const notifications = closers.keep(openNotifications(databaseUrl, log));
  const policy = { read: readPolicy, report: (reload: Reload) => logReload(log, reload) };
  const { witnesses } = settings;
  const gated = closers.keep(
    await openGateParts({ home, db, clock, signal, shadowClock, ledger: settings, policy, witnesses }),
  );
  signal.throwIfAborted();
  for (const stranded of await strandedJobs(gated))
    log.warn(stranded, "Jobs are live on a ledger that is not followed");
  const { wallet: gasWallet } = await serviceAddresses(home, clock());
  return { ...gated, log, notifications, queue, keys, readPolicy, databaseUrl, gasWallet };
}

function checkKeys({ list, problem }: KeyStatus, { workers, workersBesideKeys, witnesses }: Settings): void {
  if (!list.development && workers > 0 && !workersBesideKeys) {
    const message = "This host has production keys, which a candidate that escaped its sandbox could read.";
    const hint = "Give --workers 0 and run `fixbond worker` on other hosts, or accept that with --workers-beside-keys.";
    throw new Refusal("WORKERS_BESIDE_KEYS", message, { hint });
  }
  if (problem) throw problem;
  witnessAddresses(list, witnesses);
}

function logReload(log: Logger, reload: Reload): void {
  if (reload.kind === "loaded") log.info({ policy: reload.policy.hash }, "A new policy is in force");
  if (reload.kind === "rejected") log.error({ diagnostics: reload.diagnostics }, "A new policy was refused");
}
