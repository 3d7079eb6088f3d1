import type { Runner } from "../../sandbox/trial.js";

/** Asks for every program to be started as a fork. */
export function forking(run: Runner, preload = "random"): Runner {
  return ({ judge, subject, ...rest }) =>
    run({ ...rest, judge: { ...judge, preload }, ...(subject && { subject: { ...subject, preload } }) });
}
