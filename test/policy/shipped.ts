import { parse, stringify } from "yaml";
import type { ActionType } from "../../services/gate/actions/actions.js";
import type { FileData } from "../../services/gate/policy/files/file-schema.js";
import { readPolicyFolder, SHIPPED_POLICY } from "../../services/gate/policy/files/read-policy-folder.js";
import { requestOf } from "../../services/gate/policy/run-examples.js";

type Values = Record<string, unknown>;

export interface Request {
  action: { type: string; parameters: Values; context: Values };
  facts: Values;
}

export const SHIPPED: Readonly<Record<string, string>> = Object.fromEntries(
  Object.entries(await readPolicyFolder(SHIPPED_POLICY)).map(([name, bytes]) => [name, bytes.toString()]),
);

export function dataOf(type: ActionType): FileData {
  return parse(SHIPPED[`${type}.yaml`]!) as FileData;
}

/** A shipped file without its examples, after an edit. */
export function edited(type: ActionType, edit: (data: FileData) => void = () => undefined): string {
  const data = dataOf(type);
  delete data.examples;
  edit(data);
  return stringify(data);
}

/** The shipped rules alone, which load faster. */
export const BARE: Readonly<Record<string, string>> = Object.fromEntries(
  Object.keys(SHIPPED).map((name) => [name, edited(name.replace(/\.yaml$/, "") as ActionType)]),
);

export function allowedRequests(type: ActionType): Request[] {
  const examples = dataOf(type).examples!;
  const allowed = examples.filter(({ expect }) => expect === "allow");
  return allowed.map((example) => structuredClone(requestOf(type, examples[0]!, example)) as Request);
}

/** The action's first example, with some facts changed. */
export function request(type: ActionType, facts: Values = {}): Request {
  const first = allowedRequests(type)[0]!;
  return { ...first, facts: { ...first.facts, ...facts } };
}

/** Sets an input by the name that rules use for it. */
export function setInput({ action, facts }: Request, name: string, value: unknown): void {
  const [group, member] = name.split(".") as ["parameters" | "context", string?];
  if (member === undefined) facts[name] = value;
  else action[group][member] = value;
}
