import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { createClient } from "../../../services/client/index.js";
import { admittedTask, serveCommand } from "../../serve/served.js";
import { examplePatch, fixbond } from "../../support/command.js";
import { newParty, serviceHome } from "../../support/service.js";
import { BILLSPLIT } from "../../support/tasks.js";
import type { Opened } from "../suite/back-end.js";
import { docker } from "./back-end.js";

const json = async (...args: string[]) => {
  const { status, stdout, stderr } = await fixbond([...args, "--json"]);
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
};

export function commands({ sandbox, home }: Opened): void {
  test("sandbox build names the image, and the doctor then tries it", async () => {
    expect(await json("sandbox", "build", "container")).toMatchObject(sandbox().description);
    const tried = { name: "container", status: "ok", message: expect.stringContaining("a trial ran isolated") };
    expect((await json("doctor", "--sandbox", "container")).checks).toContainEqual(tried);
  });

  test("check signs a receipt that names the image and the runtime", async () => {
    const [task, out] = [join(home, "task"), join(home, "receipt.json")];
    cpSync(BILLSPLIT, task, { recursive: true });
    // Without the time limit, which a busy machine could reach.
    writeFileSync(join(task, "task.yaml"), "title: Splitting a bill\nruns: 2\n");
    await json("check", task, examplePatch("right-rewritten"), "--sandbox", "container", "--out", out);
    const { statement } = await json("verify", out, "--root", (await fixbond(["keys", "root"])).stdout.trim());
    expect(statement.predicate).toMatchObject({ verdict: "PASS", sandbox: sandbox().description });
  });

  test("serve hands the engine to its worker", async () => {
    const served = await serveCommand(serviceHome(), ["--port", "0", "--sandbox", "container"]);
    const since = Date.now() / 1000;
    const operator = createClient({ url: served.url, token: served.token! });
    await admittedTask((await newParty(served.url, operator, "client")).client);
    const filters = { type: ["container"], event: ["start"] };
    expect(await text(await docker.getEvents({ since, until: Date.now() / 1000, filters }))).toContain("-subject");
    expect(await served.end("SIGTERM")).toBe(0);
  });
}
