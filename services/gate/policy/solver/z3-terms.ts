// The low-level API is used because the high-level one frees terms from a FinalizationRegistry: at a time of the
// garbage collector's choosing, which may be while another thread is checking them.
import type { init, Z3_ast, Z3_context, Z3_sort } from "z3-solver";
import type { Operator, Term } from "../rules/term.js";

export type Z3Module = Pick<Awaited<ReturnType<typeof init>>, "Z3" | "em">;

/** Builds terms in one context, each of them once. */
export class Z3Terms {
  readonly #built = new Map<Term, Z3_ast>();
  readonly #sorts: Readonly<Record<"bool" | "int", Z3_sort>>;

  constructor(
    private readonly z3: Z3Module["Z3"],
    private readonly context: Z3_context,
  ) {
    this.#sorts = { bool: z3.mk_bool_sort(context), int: z3.mk_int_sort(context) };
  }

  of(term: Term): Z3_ast {
    const ast = this.#built.get(term) ?? this.checked(this.build(term));
    this.#built.set(term, ast);
    return ast;
  }

  /** Z3 reports an error only when asked, and forgets it at the next call. */
  checked<Result>(result: Result): Result {
    const code = this.z3.get_error_code(this.context);
    if (Number(code) !== 0) throw new Error(`Z3 failed: ${this.z3.get_error_msg(this.context, code)}`);
    return result;
  }

  private build(term: Term): Z3_ast {
    const { z3, context } = this;
    const { bool, int } = this.#sorts;
    switch (term.op) {
      case "constant":
        if (typeof term.value === "bigint") return z3.mk_numeral(context, String(term.value), int);
        return term.value ? z3.mk_true(context) : z3.mk_false(context);
      case "variable":
        return z3.mk_const(context, z3.mk_string_symbol(context, term.name), this.#sorts[term.sort]);
      case "member": {
        const contains = z3.mk_func_decl(context, z3.mk_string_symbol(context, term.list), [int], bool);
        return z3.mk_app(context, contains, [this.of(term.item)]);
      }
      default:
        return this.apply(
          term.op,
          term.args.map((arg) => this.of(arg)),
        );
    }
  }

  private apply(op: Operator, args: Z3_ast[]): Z3_ast {
    const { z3, context } = this;
    const [a, b, c] = args as [Z3_ast, Z3_ast, Z3_ast];
    switch (op) {
      case "and":
        return args.length === 0 ? z3.mk_true(context) : z3.mk_and(context, args);
      case "or":
        return args.length === 0 ? z3.mk_false(context) : z3.mk_or(context, args);
      case "not":
        return z3.mk_not(context, a);
      case "if":
        return z3.mk_ite(context, a, b, c);
      case "==":
        return z3.mk_eq(context, a, b);
      case "<":
        return z3.mk_lt(context, a, b);
      case "<=":
        return z3.mk_le(context, a, b);
      case "+":
        return z3.mk_add(context, args);
      case "-":
        return z3.mk_sub(context, args);
      case "*":
        return z3.mk_mul(context, args);
      case "div":
        return z3.mk_div(context, a, b);
    }
  }
}
