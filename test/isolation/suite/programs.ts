import { program } from "../../sandbox/trial.js";

export const EXITED = { kind: "exited", status: 0 };

export const outlive = program("converse", "outlive");

/** A subject that resists being stopped, and a judge that sends one event once that subject runs. */
export function stubborn(marker: string, then = "wait") {
  return {
    judge: program("converse", "announce", `${marker}-judge`, then),
    subject: program("converse", "linger", `${marker}-subject`),
  };
}
