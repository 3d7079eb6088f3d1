import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { withLock } from "../with-lock.js";

export interface RecordRequest<T> {
  readonly path: string;
  readonly isCurrent: (value: T) => boolean;
  readonly make: () => Promise<T>;
  readonly signal?: AbortSignal | undefined;
}

/** A JSON value cached in a file. When it is missing, damaged or out of date, one process makes it again. */
export async function cachedRecord<T>({ path, isCurrent, make, signal }: RecordRequest<T>): Promise<T> {
  const read = (): T | undefined => {
    try {
      const value = JSON.parse(readFileSync(path, "utf8")) as T;
      return isCurrent(value) ? value : undefined;
    } catch {
      return undefined;
    }
  };
  const write = async (): Promise<T> => {
    const value = await make();
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.draft`, JSON.stringify(value));
    renameSync(`${path}.draft`, path);
    return value;
  };
  return read() ?? withLock(`${path}.lock`, () => read() ?? write(), signal);
}
