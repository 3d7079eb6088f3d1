// Starts a child worker with the settings on standard input, prints its process id, and dies.
import { writeSync } from "node:fs";
import { json } from "node:stream/consumers";
import { pino } from "pino";
import { startChildWorker } from "../../services/jobs/worker/start-child-worker.js";
import type { WorkerSettings } from "../../services/jobs/worker/start-worker.js";

const settings = (await json(process.stdin)) as WorkerSettings;
const child = await startChildWorker({ ...settings, log: pino({ level: "silent" }) });
writeSync(1, String(child.pid()));
process.kill(process.pid, "SIGKILL");
