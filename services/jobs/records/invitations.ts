import { invitations } from "../../escrow/invitations.js";
import type { Database } from "../../store/database.js";
import type {} from "./tables.js";

export async function invitedAgents(db: Database, job: string): Promise<string[]> {
  const rows = await db.selectFrom("job_invitations").select("agent").where("job", "=", job).orderBy("agent").execute();
  return rows.map(({ agent }) => agent);
}

/** What an invited agent's claim must carry. It is stored, since a tree of thousands is too slow to build for each read. */
export async function proofOfInvitation(db: Database, job: string, agent: string): Promise<string[]> {
  const own = db.selectFrom("job_invitations").select("proof").where("job", "=", job).where("agent", "=", agent);
  const stored = (await own.executeTakeFirst())?.proof;
  if (stored) return stored;
  const proof = invitations(await invitedAgents(db, job)).proof(agent);
  const update = db.updateTable("job_invitations").set({ proof: JSON.stringify(proof) });
  await update.where("job", "=", job).where("agent", "=", agent).execute();
  return proof;
}
