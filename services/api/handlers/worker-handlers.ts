import { packageVersion } from "../../../sandbox/package-root.js";
import type { Context } from "../../gate/actions/actions.js";
import type { Caller } from "../../jobs/caller.js";
import { admitWorker, notePresence } from "../../jobs/fleet/admit-worker.js";
import type { FleetSettings } from "../../jobs/fleet/offered-isolation.js";
import type { Parts } from "../../jobs/parts.js";
import type { QueueParts } from "../../jobs/queue/finish-work.js";
import { handOut } from "../../jobs/queue/hand-out.js";
import { DEFAULT_LEASES, endLease, type LeaseSettings, renewLease, takeLease } from "../../jobs/queue/leases.js";
import { takeReport } from "../../jobs/queue/take-report.js";
import type { WORKER_ROUTES } from "../../wire/routes/worker-routes.js";
import type { Handlers } from "../handlers.js";

const asWorker = ({ name, session }: Caller): Context => ({ actor: name, role: "worker", session });

export function workerHandlers(
  parts: QueueParts & Pick<Parts, "home">,
  settings: LeaseSettings & FleetSettings = DEFAULT_LEASES,
): Handlers<typeof WORKER_ROUTES> {
  const { db } = parts;
  const { leaseSeconds } = settings;
  return {
    async greetService({ caller, body }) {
      await admitWorker(db, caller.name, body.sandbox, settings);
      return { worker: caller.name, version: packageVersion, leaseSeconds };
    },
    async takeLease({ caller, body: { offered, sandbox } }) {
      await admitWorker(db, caller.name, sandbox, settings);
      return { taken: (await takeLease(db, caller.name, offered, settings, sandbox)) ?? null, leaseSeconds };
    },
    async takeMaterial({ caller, body }) {
      return { content: await handOut(parts, asWorker(caller), body, settings) };
    },
    async sendHeartbeat({ caller, body }) {
      await notePresence(db, caller.name, settings);
      return { wanted: (await renewLease(db, { ...body, worker: caller.name }, settings)) !== "unwanted" };
    },
    async giveUpLease({ caller, body }) {
      await endLease(db, { ...body, worker: caller.name }, body.reason, settings);
      return {};
    },
    async reportScreening({ caller, params: { task, attempt }, query: { lease }, body: json }) {
      await takeReport(parts, asWorker(caller), { work: { kind: "screen", id: task }, lease, attempt, json }, settings);
      return {};
    },
    async reportChallenge({ caller, params: { challenge: id, attempt }, query: { lease }, body: json }) {
      await takeReport(parts, asWorker(caller), { work: { kind: "challenge", id }, lease, attempt, json }, settings);
      return {};
    },
    async reportRun({ caller, params: { job, attempt }, query: { lease }, body: json }) {
      await takeReport(parts, asWorker(caller), { work: { kind: "run", id: job }, lease, attempt, json }, settings);
      return {};
    },
  };
}
