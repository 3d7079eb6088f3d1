import { anyString, count, digest } from "../../../verifier-js/format/scalars.js";
import { array, openObject, type Shape, type TypeOf } from "../../../verifier-js/format/shape.js";
import { readStored, writeStored } from "../frame/stored.js";

const checkpointShape = openObject({
  rootKey: anyString,
  size: count,
  root: digest,
  notes: array(anyString, 0, 100),
  at: anyString,
});
const alarmShape = openObject({ message: anyString, at: anyString });

/** The largest checkpoint that an audit here has passed, with the signed notes that prove it. */
export type Remembered = TypeOf<typeof checkpointShape>;
/** The first sign of tampering that this browser saw. */
export type Alarm = TypeOf<typeof alarmShape>;

export const recallCheckpoint = (): Remembered | undefined => recall("checkpoint", checkpointShape);
export const recallAlarm = (): Alarm | undefined => recall("alarm", alarmShape);

/** False if the browser keeps nothing. After an alarm the old checkpoint stays, since it is the evidence. */
export function rememberCheckpoint(checkpoint: Remembered): boolean {
  if (recallAlarm() || checkpoint.size < (recallCheckpoint()?.size ?? 0)) return true;
  return writeStored("localStorage", "checkpoint", JSON.stringify(checkpoint));
}

export function raiseAlarm(message: string): void {
  if (!recallAlarm()) writeStored("localStorage", "alarm", JSON.stringify({ message, at: new Date().toISOString() }));
}

export function forget(): void {
  for (const name of ["checkpoint", "alarm"]) writeStored("localStorage", name, undefined);
}

function recall<T>(name: string, shape: Shape<T>): T | undefined {
  try {
    const value: unknown = JSON.parse(readStored("localStorage", name) ?? "null");
    return shape.fault(value, name) === undefined ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}
