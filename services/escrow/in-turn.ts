export type InTurn = <T>(name: string, work: () => Promise<T>) => Promise<T>;

/** Queues within one process: work under the same name runs one at a time, in the order asked. */
export function takeTurns(): InTurn {
  const tails = new Map<string, Promise<unknown>>();
  return (name, work) => {
    const result = (tails.get(name) ?? Promise.resolve()).then(work);
    const leave = (): boolean => tails.get(name) === tail && tails.delete(name);
    const tail: Promise<unknown> = result.then(leave, leave);
    tails.set(name, tail);
    return result;
  };
}
