import type { SignedCheckpoint } from "../../../verifier-js/journal/checkpoint.js";
import {
  cosignedAt,
  COSIGNATURE,
  formatSignature,
  parseNote,
  signaturesBy,
} from "../../../verifier-js/journal/signed-note.js";
import type { Database } from "../../store/database.js";
import { consistencyProof, journalSize } from "../tree/stored-tree.js";
import { formatRequest, parseSize, readBody, SIZE_TYPE } from "../witness/protocol.js";
import type { WitnessAddress } from "./witness-addresses.js";

export interface Problem {
  readonly code:
    "WITNESS_NO_ADDRESS" | "WITNESS_ABSENT" | "WITNESS_REFUSED" | "WITNESS_BAD_ANSWER" | "WITNESS_SAW_FORK";
  readonly message: string;
}

/** "overtaken" is no fault: another process has sent the witness a later checkpoint of this journal. */
export type Reply = { readonly line: string } | { readonly problem: Problem } | "overtaken";

const ATTEMPTS = 4;

const REFUSALS: Readonly<Record<number, string>> = {
  403: "It does not trust the journal's key. Give its operator the output of `fixbond journal key`.",
  404: "It does not know this journal, or the URL is wrong.",
};

/** Sends one witness a checkpoint. `known` is the size that it is thought to have; a 409 corrects that. */
export async function askWitness(
  db: Database,
  witness: WitnessAddress,
  checkpoint: SignedCheckpoint,
  known: number,
  signal: AbortSignal,
): Promise<Reply> {
  if (witness.url === undefined) return problem("WITNESS_NO_ADDRESS", "FIXBOND_WITNESSES gives no URL for it.");
  for (let [attempt, old] = [0, Math.min(known, checkpoint.size)]; attempt < ATTEMPTS; attempt++) {
    const request = formatRequest({ old, proof: await consistencyProof(db, old, checkpoint.size), checkpoint });
    const answer = await post(`${witness.url}/add-checkpoint`, request, signal);
    if ("problem" in answer) return answer;
    const { status, body, type } = answer;
    if (status === 200) return cosignatureIn(body, witness, checkpoint);
    if (status !== 409 && status !== 422) {
      const code = status >= 500 ? "WITNESS_ABSENT" : "WITNESS_REFUSED";
      return problem(code, `It answered ${status}. ${REFUSALS[status] ?? ""}`.trim());
    }
    const size = status === 409 && type?.startsWith(SIZE_TYPE) ? parseSize(body) : undefined;
    if (size === undefined || size === old)
      return problem("WITNESS_SAW_FORK", `It holds another history at size ${old}.`);
    if (size > (await journalSize(db))) {
      return problem("WITNESS_SAW_FORK", `It has cosigned size ${size}, and this database has fewer entries.`);
    }
    if (size > checkpoint.size) return "overtaken";
    old = size;
  }
  return problem("WITNESS_BAD_ANSWER", `It named another size ${ATTEMPTS} times running.`);
}

async function post(
  url: string,
  body: string,
  signal: AbortSignal,
): Promise<{ status: number; body: string; type: string | null } | { problem: Problem }> {
  try {
    // A redirect is not followed: it would let a witness aim this host's requests.
    const response = await fetch(url, { method: "POST", body, signal, redirect: "manual" });
    const text = await readBody(response.body ?? []);
    if (text === undefined) return problem("WITNESS_BAD_ANSWER", "Its answer is too long.");
    return { status: response.status, body: text, type: response.headers.get("content-type") };
  } catch (error) {
    const code = ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code ?? "no connection";
    return problem("WITNESS_ABSENT", signal.aborted ? "It did not answer in time." : `It cannot be reached: ${code}.`);
  }
}

function cosignatureIn(body: string, witness: WitnessAddress, { note: { text } }: SignedCheckpoint): Reply {
  const note = parseNote(`${text}\n${body}`);
  const [line] = note ? signaturesBy(note, witness, COSIGNATURE) : [];
  if (line && cosignedAt({ text, signatures: [line] }, witness) !== undefined) return { line: formatSignature(line) };
  return problem("WITNESS_BAD_ANSWER", "Its answer has no good cosignature by its listed key.");
}

function problem(code: Problem["code"], message: string): { problem: Problem } {
  return { problem: { code, message } };
}
