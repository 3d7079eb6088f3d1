/** The sandboxes, from the weakest to the strongest. A name's position is its number in the Terms struct. */
export const ISOLATIONS = ["bubblewrap", "container", "microvm"] as const;

export type Isolation = (typeof ISOLATIONS)[number];

/** Every sandbox meets it, so terms with it demand nothing more. */
export const LEAST_ISOLATION = ISOLATIONS[0];

/** A name that is not known meets no demand. */
export function meetsIsolation(sandbox: string, demanded: Isolation): boolean {
  return ISOLATIONS.findIndex((name) => name === sandbox) >= ISOLATIONS.indexOf(demanded);
}
