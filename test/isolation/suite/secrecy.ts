import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { program, type Runner } from "../../sandbox/trial.js";
import type { BackEnd, Opened } from "./back-end.js";
import { marked } from "./processes.js";
import { EXITED } from "./programs.js";

const keeping = (secret: string) => ({ ...program("converse", "keep"), input: Buffer.from(secret) });

export function unseenBySubject(run: Runner, forked = false, sockets = [1, 2]): void {
  test("are out of the subject's reach, as are the judge's process and events", async () => {
    const secret = randomUUID();
    const subject = { ...program("look", "reach"), input: Buffer.from("its own") };
    const { ending, events, output } = await run({ judge: keeping(secret), subject });
    expect({ ending, events }).toEqual({ ending: EXITED, events: [secret] });
    const seen = JSON.parse(output.subject);
    // A forked program has a shell beside it, which keeps the sandbox open.
    expect(seen).toMatchObject({ processes: forked ? 3 : 2, descriptors: [0, 1, 2, 3, 4] });
    // Its peer, and its input where that is a socket.
    expect(seen.sockets).toBeOneOf(sockets);
    expect(seen.text).toContain("its own");
    expect(seen.text).not.toContain(secret);
  });
}

export function secrecy({ folders = [], short }: BackEnd, { run, home }: Opened): void {
  unseenBySubject(run);
  if (short) return;

  test("are in no file and on no command line of the host, during the run or after it", async () => {
    const secret = randomUUID();
    const holders = () => {
      const options = { input: secret, encoding: "utf8" } as const;
      const { stdout, error } = spawnSync("grep", ["-rlsF", "--devices=skip", "-f", "-", home, ...folders], options);
      return [error, ...stdout.split("\n"), ...marked(secret)].filter(Boolean);
    };
    const controller = new AbortController();
    const onEvent = () => controller.abort(holders());
    const trial = { judge: keeping(secret), subject: program("converse", "linger"), signal: controller.signal };
    await expect(run({ ...trial, onEvent })).rejects.toEqual([]);
    expect(holders()).toEqual([]);
  });
}
