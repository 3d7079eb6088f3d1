import { randomUUID } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALLOWANCES } from "../../../sandbox/allowances.js";
import { findInterpreter } from "../../../sandbox/environment/find-interpreter.js";
import { makeReadable } from "../../../sandbox/make-readable.js";
import { program } from "../../sandbox/trial.js";
import type { BackEnd, Opened } from "./back-end.js";
import { marked } from "./processes.js";
import { stubborn } from "./programs.js";

export function endings({ kills, traces, short }: BackEnd, { run, home }: Opened): void {
  test.each(Object.keys(kills).slice(0, short ? 1 : undefined))("killing %s from outside is a fault", async (what) => {
    const marker = randomUUID();
    let killing: unknown;
    const { ending } = await run({ ...stubborn(marker), onEvent: () => (killing = kills[what]!(marker)) });
    await killing;
    expect(ending).toEqual({ kind: "fault", cause: expect.stringContaining("killed") });
    await expect.poll(async () => [...marked(marker), ...(await traces(process.pid))], { timeout: 60_000 }).toEqual([]);
  });

  if (short) return;

  test("with the judge's status, its whole lines and its output", async () => {
    expect(await run({ judge: program("converse", "leave", "7") })).toMatchObject({
      ending: { kind: "exited", status: 7 },
      events: ["één", "two"],
      output: { judge: "to output\nto error\n", subject: "" },
    });
  });

  test("a program that runs alone cannot turn its own death into a fault", async () => {
    expect((await run({ judge: program("converse", "self_kill") })).ending).toEqual({ kind: "exited", status: 137 });
  });

  test("a program that runs alone has the subject's memory limit, and a judge has more", async () => {
    const judge = program("consume", "memory", "200");
    expect((await run({ judge, memoryMb: 64 })).ending).toEqual({ kind: "memory_limit" });
    const paired = await run({ judge, subject: program("converse", "linger"), memoryMb: 64 });
    expect(paired.ending).toEqual({ kind: "exited", status: 0 });
  });

  test("too much output is cut to its end, and too many events end the run", async () => {
    const { ending, output } = await run({ judge: program("consume", "output") });
    expect(ending).toEqual({ kind: "exited", status: 0 });
    expect(output.judge).toBe("the end\n".padStart(ALLOWANCES.outputBytes, "x"));
    const flood = await run({ judge: program("consume", "events") });
    expect(flood).toMatchObject({ ending: { kind: "output_limit" }, events: ["first"] });
  });

  test("a time limit that passes before the sandbox is up is still a time limit", async () => {
    expect((await run({ ...stubborn(randomUUID()), seconds: 0.001 })).ending).toEqual({ kind: "time_limit" });
  });

  test.each([
    ["is missing", () => join(home, "missing"), /missing/],
    ["has no interpreter", () => mkdtempSync(join(home, "empty-")), /did not start: .*python/],
  ])("an environment that %s is a fault", async (state, make, cause) => {
    const [interpreter, folder] = [await findInterpreter(), make()];
    if (state !== "is missing") makeReadable(folder);
    const environment = { lock: { python: interpreter.version, packages: [] }, folder, interpreter };
    const { ending } = await run({ ...stubborn(randomUUID()), environment });
    expect(ending).toEqual({ kind: "fault", cause: expect.stringMatching(cause) });
  });

  test("runs at the same time do not meet", async () => {
    const words = ["a", "b", "c"];
    const share = (word: string) => ({ ...program("converse", "share"), input: Buffer.from(word) });
    const outcomes = await Promise.all(
      words.map((word) => run({ judge: program("converse", "collect"), subject: share(word) })),
    );
    expect(outcomes.map(({ events }) => events[0])).toEqual(words);
  });
}
