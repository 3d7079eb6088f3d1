import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { sha256Hex } from "../../../../verifier-js/crypto/sha256-hex.js";
import { invitations, isInvited } from "../../../escrow/invitations.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { decodePatch } from "../../../verdict/patch/decode-patch.js";
import { checkPatchSize, PATCH_LIMITS } from "../../../verdict/patch/limits.js";
import { parsePatch } from "../../../verdict/patch/parse-patch.js";
import { Repairs } from "../../../verdict/patch/repairs.js";
import { readFileStart } from "../../verify/read-file-start.js";
import { checkBeforeClaim } from "../check-before-paying.js";
import type { TrustOptions } from "../check-job-key.js";
import { type NamedJob, nameJob } from "../name-job.js";
import type { Report } from "../report.js";
import { putUp, requireJob, sendForJob } from "../send-for-job.js";
import { asParty, type PartyOptions } from "../with-escrow.js";
import { money } from "../words/quantities.js";
import { writeNew } from "../write-new.js";

export async function claim(argument: string, options: PartyOptions & TrustOptions): Promise<Report> {
  const named = await nameJob(argument);
  return asParty(options, async (party) => {
    const before = await requireJob(party.escrow, named.job);
    const { terms } = before;
    const proof = proofFor(named, terms.invited, party.wallet.address);
    // Otherwise the rules refuse the claim, and say better why.
    const claimable = before.state === "open" && !before.keyRevoked;
    const warnings = claimable ? await checkBeforeClaim(party, before, options) : [];
    const report = await sendForJob(party, { type: "claim", job: terms, proof }, before.agent !== null, () => [
      `Claimed: ${putUp(party, `a deposit of ${money(terms.deposit, party.escrow.ledger)}`)}`,
      `A PASS earns ${money(terms.bounty, party.escrow.ledger)}. A FAIL, or no patch in time, forfeits the deposit.`,
    ]);
    return { ...report, warnings };
  });
}

export async function submit(argument: string, patchFile: string, options: PartyOptions): Promise<Report> {
  const named = await nameJob(argument);
  const bytes = await readPatch(patchFile);
  const patch = sha256Hex(bytes);
  return asParty(options, async (party) => {
    const before = await requireJob(party.escrow, named.job);
    // Only these very bytes will do from now on, and the file may be edited or have come down a pipe.
    const kept = join(party.home, "submitted", `${patch}.patch`);
    await mkdir(join(party.home, "submitted"), { recursive: true, mode: 0o700 });
    await writeNew(kept, [bytes]);
    const report = await sendForJob(party, { type: "submit", job: before.terms, patch }, before.patch !== null, () => [
      `Submitted: ${party.wallet.address} committed to the patch with SHA-256 ${patch}. No money moved.`,
      `The ledger has only that digest. The operator needs the file itself, byte for byte; a copy is in ${kept}.`,
    ]);
    return { ...report, json: { ...report.json, kept } };
  });
}

/** A digest cannot be changed, and one with no readable patch behind it costs the deposit. */
async function readPatch(path: string): Promise<Buffer> {
  const bytes = await readFileStart(path, "the patch", PATCH_LIMITS.bytes);
  checkPatchSize(bytes.length);
  const repairs = new Repairs();
  parsePatch(decodePatch(bytes, repairs), repairs);
  return bytes;
}

function proofFor({ file }: NamedJob, root: string, agent: string): string[] {
  if (file) return invitations(file.invited ?? []).proof(agent);
  if (isInvited(root, agent, [])) return [];
  throw new Refusal("TERMS_NEEDED", "The job is for invited agents, and the ledger does not have their list.", {
    hint: "Give the job's terms file in place of its id.",
  });
}
