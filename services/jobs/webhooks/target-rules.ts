import { lookup, Resolver } from "node:dns/promises";
import type { Resolve, TargetRules } from "./target-guard.js";

export interface WebhookOptions {
  readonly allowPrivate: boolean;
  readonly resolve?: Resolve;
  /** For one attempt, from its connection to its answer's status. */
  readonly timeoutMs?: number;
}

export function targetRules({ allowPrivate, resolve }: WebhookOptions): TargetRules {
  return { allowPrivate, resolve: resolve ?? (allowPrivate ? askSystem : askDns) };
}

/** A private name may be known only to the hosts file. */
async function askSystem(name: string): Promise<string[]> {
  return (await lookup(name, { all: true })).map(({ address }) => address);
}

/** The system's look-ups share two threads, which a stranger's slow name server could keep busy. These take none. */
async function askDns(name: string): Promise<string[]> {
  const resolver = new Resolver({ timeout: 1500, tries: 2 });
  const answers = await Promise.allSettled([resolver.resolve4(name), resolver.resolve6(name)]);
  return answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
}
