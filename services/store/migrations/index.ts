import type { Migration } from "kysely";
import * as journal from "./001-journal.js";
import * as chainOutbox from "./002-chain-outbox.js";
import * as gate from "./003-gate.js";
import * as shadowLedger from "./004-shadow-ledger.js";
import * as tasks from "./005-tasks.js";
import * as accounts from "./006-accounts.js";
import * as jobs from "./007-jobs.js";
import * as webhooks from "./008-webhooks.js";
import * as work from "./009-work.js";
import * as isolation from "./010-isolation.js";
import * as fetchedFixes from "./011-fetched-fixes.js";
import * as errata from "./012-errata.js";
import * as fairness from "./013-fairness.js";
import * as beliefs from "./014-beliefs.js";
import * as countedWarnings from "./015-counted-warnings.js";
import * as jobsByTask from "./016-jobs-by-task.js";

/** Imported, not read from a folder, so that the bundle holds them. A released migration is never changed or renamed. */
export const MIGRATIONS: Record<string, Migration> = {
  "001-journal": journal,
  "002-chain-outbox": chainOutbox,
  "003-gate": gate,
  "004-shadow-ledger": shadowLedger,
  "005-tasks": tasks,
  "006-accounts": accounts,
  "007-jobs": jobs,
  "008-webhooks": webhooks,
  "009-work": work,
  "010-isolation": isolation,
  "011-fetched-fixes": fetchedFixes,
  "012-errata": errata,
  "013-fairness": fairness,
  "014-beliefs": beliefs,
  "015-counted-warnings": countedWarnings,
  "016-jobs-by-task": jobsByTask,
};
