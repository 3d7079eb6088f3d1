import type { Isolation } from "../format/isolation.js";
import type { Predicate } from "../format/statement.js";

const DEMANDS: Readonly<Record<Isolation, string>> = {
  bubblewrap: "any sandbox",
  container: "a container or a microVM",
  microvm: "a microVM",
};

const KINDS = new Map([
  ["bubblewrap", "bubblewrap, on the host's kernel"],
  ["container", "a container"],
  ["microvm", "a microVM with its own kernel"],
]);

const ACCELERATORS = new Map([
  ["kvm", "under KVM"],
  ["tcg", "under software emulation"],
]);

/** Completes "The patch must run in". */
export function describeDemand(isolation: Isolation): string {
  return DEMANDS[isolation];
}

/** Completes "The patch ran in". The issuer's own words are quoted, so that they cannot pass for these. */
export function describeSandbox({ name, accelerator, runtime }: Predicate["sandbox"]): string {
  const parts = [KINDS.get(name) ?? JSON.stringify(name)];
  if (accelerator !== undefined) parts.push(ACCELERATORS.get(accelerator) ?? `under ${JSON.stringify(accelerator)}`);
  if (runtime !== undefined) parts.push(`with the runtime ${JSON.stringify(runtime)}`);
  return parts.join(", ");
}
