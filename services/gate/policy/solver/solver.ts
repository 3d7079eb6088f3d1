import { setTimeout as sleep } from "node:timers/promises";
import type { Z3_context, Z3_model, Z3_solver } from "z3-solver";
import type { Term } from "../rules/term.js";
import { type Z3Module, Z3Terms } from "./z3-terms.js";

/** For one check. */
export interface Limits {
  readonly steps: number;
  readonly milliseconds: number;
}

/** The value of any term in one solution. */
export type Model = (term: Term) => boolean | bigint;

/** Emscripten's pool. */
interface Threads {
  readonly runningWorkers: readonly unknown[];
}

/** Z3 gave no answer. It is `orderly` if it stopped and said so. */
export class SolverError extends Error {
  override readonly name = "SolverError";

  constructor(
    message: string,
    readonly orderly: boolean,
  ) {
    super(message);
  }
}

const [UNSATISFIABLE, SATISFIABLE] = [-1, 1];
const [INTERRUPTS, MILLISECONDS_BETWEEN] = [300, 100];
const MOST_LOOKS_AT_THREADS = 5000;

export class Solver {
  readonly #z3: Z3Module["Z3"];
  readonly #threads: Threads;
  readonly #context: Z3_context;
  readonly #solver: Z3_solver;
  readonly #terms: Z3Terms;
  readonly #models: Z3_model[] = [];

  constructor(
    { Z3: z3, em }: Z3Module,
    private readonly limits: Limits,
  ) {
    const config = z3.mk_config();
    z3.set_param_value(config, "rlimit", String(limits.steps));
    this.#z3 = z3;
    this.#threads = (em as { PThread: Threads }).PThread;
    this.#context = z3.mk_context(config);
    z3.del_config(config);
    this.#terms = new Z3Terms(z3, this.#context);
    this.#solver = this.#terms.checked(z3.mk_simple_solver(this.#context));
    z3.solver_inc_ref(this.#context, this.#solver);
  }

  /** Holds for every later check. */
  assume(terms: readonly Term[]): void {
    for (const term of terms)
      this.#terms.checked(this.#z3.solver_assert(this.#context, this.#solver, this.#terms.of(term)));
  }

  /** A solution, or undefined if Z3 proves that there is none. Throws on any other ending. */
  solve(terms: readonly Term[]): Promise<Model | undefined> {
    return this.ask(terms, () => this.model());
  }

  /** Like `solve`, without the cost of building the solution. */
  async isSatisfiable(terms: readonly Term[]): Promise<boolean> {
    return (await this.ask(terms, () => true)) ?? false;
  }

  private async ask<Result>(terms: readonly Term[], ifSatisfiable: () => Result): Promise<Result | undefined> {
    const [z3, context, solver] = [this.#z3, this.#context, this.#solver];
    this.#terms.checked(z3.solver_push(context, solver));
    this.assume(terms);
    await this.threadIsBack();
    const answer = this.#terms.checked(await this.check());
    if (answer !== SATISFIABLE && answer !== UNSATISFIABLE) {
      throw new SolverError(`Z3 gave no answer (${z3.solver_get_reason_unknown(context, solver)})`, true);
    }
    const result = answer === SATISFIABLE ? ifSatisfiable() : undefined;
    this.#terms.checked(z3.solver_pop(context, solver, 1));
    return result;
  }

  close(): void {
    for (const model of this.#models) this.#z3.model_dec_ref(this.#context, model);
    this.#z3.solver_dec_ref(this.#context, this.#solver);
    this.#z3.del_context(this.#context);
  }

  /** A check is answered before its thread is back in the pool. The next would start another, which stays for good. */
  private async threadIsBack(): Promise<void> {
    for (let looks = 0; this.#threads.runningWorkers.length > 0 && looks < MOST_LOOKS_AT_THREADS; looks++)
      await sleep(1);
  }

  /** Z3's own time limit needs a second thread, so a timer interrupts it instead. */
  private check(): Promise<number> {
    return new Promise((resolve, reject) => {
      let interrupts = 0;
      // Z3 forgets an interrupt that comes before its thread has begun the check.
      const interrupt = (): void => {
        if (interrupts++ === INTERRUPTS) return reject(new SolverError("Z3 did not stop", false));
        this.#z3.interrupt(this.#context);
        timer = setTimeout(interrupt, MILLISECONDS_BETWEEN);
      };
      let timer = setTimeout(interrupt, this.limits.milliseconds);
      this.#z3
        .solver_check(this.#context, this.#solver)
        .then(
          (answer) => (interrupts > 0 ? reject(new SolverError("Z3 ran out of time", true)) : resolve(answer)),
          reject,
        )
        .finally(() => clearTimeout(timer));
    });
  }

  private model(): Model {
    const [z3, context] = [this.#z3, this.#context];
    const model = this.#terms.checked(z3.solver_get_model(context, this.#solver));
    z3.model_inc_ref(context, model);
    this.#models.push(model);
    return (term) => {
      const value = this.#terms.checked(z3.model_eval(context, model, this.#terms.of(term), true));
      if (!value) throw new Error("Z3 could not evaluate a term.");
      const truth = Number(z3.get_bool_value(context, value));
      return truth === 0 ? BigInt(this.#terms.checked(z3.get_numeral_string(context, value))) : truth > 0;
    };
  }
}
