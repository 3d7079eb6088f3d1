import type { SelectQueryBuilder } from "kysely";
import type { Tables } from "../../store/database.js";
import { NO_ADDRESS, NO_DIGEST } from "../actions/value-types.js";
import { otherSubmissions } from "../records/patches.js";
import { addressOfAccount } from "../records/people.js";
import { noTask } from "../records/uploaded-tasks.js";
import type { Observation } from "./observe.js";

async function count<Table extends keyof Tables>(rows: SelectQueryBuilder<Tables, Table, object>): Promise<number> {
  const counted = rows.select((row) => row.fn.countAll().as("count")).$castTo<{ count: string }>();
  return Number((await counted.executeTakeFirstOrThrow()).count);
}

const anHourAgo = ({ clock }: Observation): Date => new Date(clock().getTime() - 3_600_000);
const agentOf = async (at: Observation): Promise<string> => (await at.job())?.agent ?? NO_ADDRESS;
const used = ({ db }: Observation) => db.selectFrom("gate_certificates").where("state", "=", "used");
const uploads = ({ db, jobId }: Observation) => db.selectFrom("gate_uploads").where("job", "=", jobId);

/** The facts that count the gate's own records. */
export const COUNTS = {
  payoutsSent: (at) => count(used(at).where("type", "=", "payout.send").where("target", "=", `job:${at.jobId}`)),
  patchUploads: (at) => count(uploads(at)),
  committedUploads: async (at) => count(uploads(at).where("patch", "=", (await at.job())?.patch ?? NO_DIGEST)),
  runAttempts: ({ db, jobId }) => count(db.selectFrom("gate_runs").where("job", "=", jobId)),
  screeningAttempts: async (at) =>
    count(at.db.selectFrom("gate_screenings").where("upload", "=", ((await at.task()) ?? noTask()).upload)),
  // A submission counts from its upload, or an agent could have any number waiting in the queue.
  async judgedSubmissions(at) {
    const [job, { actor }] = [await at.job(), at.action.context];
    const agent = job?.agent ?? (await addressOfAccount(at.db, actor)) ?? NO_ADDRESS;
    const others = otherSubmissions(at.db, { task: job?.terms.task ?? NO_DIGEST, job: at.jobId, agent, actor });
    return (await others.execute()).length;
  },
  async agentRunsLastHour(at) {
    const runs = at.db.selectFrom("gate_runs").where("agent", "=", await agentOf(at));
    return count(runs.where("started_at", ">", anHourAgo(at)));
  },
  actorActionsLastHour(at) {
    const own = used(at).where("actor", "=", at.action.context.actor).where("type", "=", at.action.type);
    return count(own.where("issued_at", ">", anHourAgo(at)));
  },
  actorTasks: ({ db, action }) =>
    count(db.selectFrom("gate_tasks").where("owner", "=", action.context.actor).where("erased", "=", false)),
} satisfies Record<string, (at: Observation) => Promise<number>>;
