import { z } from "zod";
import type { Evidence } from "../../../verdict/evidence.js";
import { VALUE_TYPES } from "../../actions/value-types.js";
import { NoAnswer, type Reply } from "../answer-of.js";
import { parseJson } from "../parse-json.js";
import { type Command, LineProcess } from "./line-process.js";

/** Bytes are in base64. */
export type Question =
  | { kind: "ready" }
  | { kind: "evidence"; payload: string; evidence: Evidence; salt: string; hasPatch: boolean }
  | { kind: "signature" | "receipt"; file: string; root: string; id: string };

const TIMEOUT_MILLISECONDS = 60_000;

const REPLY = z.strictObject({
  serial: z.int(),
  opinion: VALUE_TYPES.opinion,
  reason: z.string().min(1),
  verdict: VALUE_TYPES.verdict,
});

/** Keeps the Python verifier running, and puts questions to it in turn. After any fault, the next one starts it anew. */
export class VerifierProcess {
  #process: LineProcess | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #serial = 0;
  #closed = false;

  constructor(
    private readonly command: Command,
    private readonly timeoutMilliseconds = TIMEOUT_MILLISECONDS,
  ) {}

  /** Rejects with NoAnswer. The time limit starts when the question's turn comes. */
  ask(question: Question): Promise<Reply> {
    const reply = this.#turn.then(() => this.#askNow(question));
    this.#turn = reply.catch(() => undefined);
    return reply;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#process?.end("was stopped");
  }

  async #askNow(question: Question): Promise<Reply> {
    if (this.#closed) throw new NoAnswer("The Python verifier was stopped.");
    if (!this.#process?.alive) this.#process = new LineProcess(this.command);
    const [process, serial] = [this.#process, ++this.#serial];
    const line = await process.exchange(JSON.stringify({ ...question, serial }), this.timeoutMilliseconds);
    const reply = parseJson(line, REPLY);
    const agreesWithNothing = question.kind !== "ready" && reply?.opinion === "agree" && reply.verdict === "NONE";
    if (reply?.serial === serial && !agreesWithNothing) return reply;
    await process.end("is out of step");
    throw new NoAnswer("The Python verifier gave a malformed answer.");
  }
}
