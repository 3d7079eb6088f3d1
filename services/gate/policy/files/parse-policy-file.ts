import { ACTION_TYPES, ACTIONS, type ActionType, isActionType } from "../../actions/actions.js";
import { parseStrictly, type Problem, problem, quoted, suggestion } from "../../actions/problem.js";
import type { ActionPolicy, PolicyDiagnostic } from "../policy.js";
import { compileRule, compileRules, type Rule } from "../rules/compile-rule.js";
import { RuleError } from "../rules/rule-error.js";
import { type Example, type FileData, fileSchema } from "./file-schema.js";
import type { Source } from "./source.js";

export interface PolicyFile {
  readonly diagnostics: readonly PolicyDiagnostic[];
  /** Known as soon as the file names an action, whatever else is wrong with it. */
  readonly type?: ActionType;
  /** Present if every rule could be compiled. A rule that reads an undeclared fact is left out. */
  readonly policy?: ActionPolicy;
  readonly examples?: readonly Example[];
}

export function parsePolicyFile(source: Source): PolicyFile {
  if (source.mistakes.length > 0) return { diagnostics: source.mistakes };
  const parsed = parseStrictly(fileSchema, source.value, []);
  if (!parsed.ok) return { diagnostics: parsed.problems.map((each) => source.place(each)) };
  const file = parsed.value;
  const type = file.action;
  if (!isActionType(type)) {
    const message = `There is no action ${quoted(type)}.`;
    return {
      diagnostics: [source.place(problem("ACTION_UNKNOWN", ["action"], message, suggestion(type, ACTION_TYPES)))],
    };
  }

  const diagnostics = [...classProblems(type, file), ...factProblems(type, file)].map((each) => source.place(each));
  const rules: Rule[] = [];
  let compiled = true;
  for (const [name, condition] of Object.entries(file.rules ?? {})) {
    try {
      const rule = compileRule(type, name, String(condition));
      const undeclared = undeclaredFacts(type, file, rule);
      diagnostics.push(...undeclared.map(([each, offset]) => source.place(each, offset)));
      if (undeclared.length === 0) rules.push(rule);
    } catch (error) {
      if (!(error instanceof RuleError)) throw error;
      const { code, message, hint, offset } = error;
      diagnostics.push(source.place(problem(code, ["rules", name], `In the rule ${name}: ${message}.`, hint), offset));
      compiled = false;
    }
  }
  if (!compiled) return { diagnostics, type };
  const policy = { type, class: file.class, consistency: compileRules(type, ACTIONS[type].consistency), rules };
  return { diagnostics, type, policy, examples: file.examples ?? [] };
}

function classProblems(type: ActionType, file: FileData): Problem[] {
  const least = ACTIONS[type].class;
  if (file.class >= least) return [];
  const message = `${type} is ${least}, and a policy cannot lower it to ${file.class}.`;
  return [problem("POLICY_CLASS_DEMOTED", ["class"], message, `Write "class: ${least}".`)];
}

function factProblems(type: ActionType, file: FileData): Problem[] {
  const supplied = ACTIONS[type].facts;
  return Object.entries(file.facts ?? {}).flatMap(([name, declared]) => {
    if (!Object.hasOwn(supplied, name)) {
      const message = `The gate supplies no fact ${quoted(name)} for ${type}.`;
      return problem("POLICY_FACT_UNKNOWN", ["facts", name], message, suggestion(name, Object.keys(supplied)));
    }
    if (declared === supplied[name]) return [];
    const message = `The fact ${name} is not of the type ${quoted(declared)}.`;
    return problem("POLICY_FACT_TYPE", ["facts", name], message, `Write "${name}: ${supplied[name]}".`);
  });
}

function undeclaredFacts(type: ActionType, file: FileData, rule: Rule): [Problem, number][] {
  return [...rule.reads]
    .filter(([name]) => !name.includes(".") && !Object.hasOwn(file.facts ?? {}, name))
    .map(([name, offset]) => {
      const message = `The rule ${rule.name} reads ${name}, which the file does not declare.`;
      const hint = `Add "${name}: ${ACTIONS[type].facts[name]}" under facts.`;
      return [problem("POLICY_FACT_UNDECLARED", ["rules", rule.name], message, hint), offset];
    });
}
