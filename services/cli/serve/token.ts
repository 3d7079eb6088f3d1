import { openMasterKey } from "../../gate/tasks/store/master-key.js";
import { issueOperatorToken } from "../../jobs/accounts/local-tokens.js";
import { Journal } from "../../journal/journal.js";
import { openStore } from "../../store/open-store.js";
import { openHome } from "../home.js";
import { withInterrupt } from "../interrupt.js";
import { printJson, printLines } from "../output.js";

/** The service need not run. */
export async function token({ databaseUrl, json }: { databaseUrl?: string; json?: true }): Promise<void> {
  const [home, clock] = [openHome(), (): Date => new Date()];
  const issued = await withInterrupt(async () => {
    const store = await openStore(home, (databaseUrl ?? process.env.DATABASE_URL)?.trim());
    try {
      // It fails unless the data folder is the one that belongs to this database.
      await openMasterKey(store.db, home);
      return await issueOperatorToken({ db: store.db, clock, journal: new Journal(store.db, clock) });
    } finally {
      await store.close();
    }
  });
  if (json) return printJson(issued);
  printLines([`Token ${issued.id} is for the operator account ${issued.account}. Earlier ones stand.`], process.stderr);
  printLines([issued.token]);
}
