// The whole story, through `fixbond serve` and the parties' own commands. Each line with a tick has been checked.
import { constants } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { packageRoot } from "../sandbox/package-root.js";
import { parseDuration } from "../services/cli/gate/parse-duration.js";
import { gatherCast } from "./cast.js";
import { serve } from "./commands.js";
import { chapter, say, showCommand, Surprise } from "./narrate.js";
import { Stage } from "./stage.js";
import { watchBalances } from "./story/balances.js";
import { flakyFix, forgedReport, openJobs, honestFix } from "./story/jobs.js";
import { verifyOffline } from "./story/receipts.js";

const options = new Command("npm run demo --")
  .option("--window <time>", "the dispute window", parseDuration, 5)
  .option("--caches <dir>", "where Python environments are kept between runs", join(packageRoot, ".demo"))
  .parse()
  .opts<{ window: number; caches: string }>();

async function tell(stage: Stage): Promise<void> {
  stage.furnish(resolve(options.caches));
  chapter("fixbond: escrow for bug fixes");
  showCommand("operator", ["fixbond", "serve"]);
  const service = await serve(stage);
  say(`The API, a worker, PostgreSQL and a local chain are up, at ${service.url}.`);
  const cast = await gatherCast(stage, service);
  const showBalances = await watchBalances(stage, cast);

  const jobs = await openJobs(stage, cast, options.window);
  await forgedReport(cast, jobs);
  await flakyFix(cast, jobs);
  await honestFix(cast, jobs);
  await showBalances();
  await verifyOffline(stage, service);
  chapter(`Done in ${Math.round(process.uptime())} s. To post a bug of your own, see docs/posting.md.`);
}

const interrupted = new Promise<number>((end) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.on(signal, () => end(128 + constants.signals[signal]));
  // As under `| head`.
  process.stdout.on("error", () => end(128 + constants.signals.SIGPIPE));
});
const stage = new Stage();
const status = await Promise.race([tell(stage).then(() => 0), interrupted]).catch((error: unknown) => {
  console.error("\nerror:", error instanceof Surprise ? error.message : error);
  return 1;
});
await stage.close();
process.exit(status);
