// One of several processes that append at once: appender URL NAME COUNT. It starts when its input ends.
import { once } from "node:events";
import { Journal } from "../../services/journal/journal.js";
import { connect } from "../../services/store/connect.js";
import { clock, event } from "./sample.js";

const [url, name, count] = process.argv.slice(2) as [string, string, string];
const db = connect(url);
const journal = new Journal(db, clock);
console.log("ready");
await once(process.stdin.resume(), "end");
for (let number = 0; number < Number(count); number += 3) {
  await Promise.all([journal.append(event(number, name)), journal.append(event(number + 1, name))]);
  await db.transaction().execute((transaction) => journal.appendIn(transaction, event(number + 2, name)));
}
await db.destroy();
