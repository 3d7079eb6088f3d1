import { formatTime } from "../../../verifier-js/format/scalars.js";
import { ACTIONS } from "../../gate/actions/actions.js";
import { Denial } from "../../gate/denial.js";

const LAST_TIME = 253_402_300_799;

/** Adds the values that broke a denial's rules. The gate's own message has none, as not every caller may see them. */
export function explainDenial(error: unknown): never {
  const decision = error instanceof Denial ? error.decision : undefined;
  if (!(error instanceof Denial) || !decision?.action) throw error;
  const { facts, parameters } = ACTIONS[decision.action.type];
  const values = new Map(decision.broken.flatMap(({ core }) => Object.entries(core)));
  const shown = [...values].map(([name, value]) => {
    const isTime = (facts[name] ?? parameters[name.replace("parameters.", "")]) === "time";
    const inRange = typeof value === "number" && value > 0 && value <= LAST_TIME;
    return `${name} is ${isTime && inRange ? formatTime(new Date(value * 1000)) : JSON.stringify(value)}`;
  });
  throw shown.length === 0 ? error : new Denial(error.code, error.message, `Here ${shown.join(", and ")}.`, decision);
}
