/** A metric as it is now. One without samples is still described. */
export interface Family {
  readonly name: `fixbond_${string}`;
  readonly help: string;
  readonly samples: readonly (readonly [labels: Readonly<Record<string, string>>, value: number])[];
}

/** Metrics that are read together, and so fail together. A name that ends in `_total` is a counter's. */
export interface Source {
  readonly name: string;
  /** How long a reading is used for. */
  readonly freshMs: number;
  read(): Promise<readonly Family[]>;
}

/** A metric with no labels, and with no sample if there is no value. */
export function single(name: Family["name"], help: string, value: number | undefined): Family {
  return { name, help, samples: value === undefined ? [] : [[{}, value]] };
}

/** A metric with a sample for each item. */
export function each<Item>(
  name: Family["name"],
  help: string,
  items: readonly Item[],
  sampleOf: (item: Item) => Family["samples"][number],
): Family {
  return { name, help, samples: items.map(sampleOf) };
}

/** Since 1970. Never is 0. */
export const secondsOf = (time: Date | string | undefined): number => new Date(time ?? 0).getTime() / 1000;
