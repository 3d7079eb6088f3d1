import { createHash, randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { create } from "tar";
import { expect, onTestFinished, test } from "vitest";
import { packImage } from "../../../sandbox/container/image/pack-image.js";
import { openContainer } from "../../../sandbox/container/open-container.js";
import { startPrivateEngine } from "../../../scripts/engine/private-engine.mjs";
import { program, runnerOn } from "../../sandbox/trial.js";
import type { Opened } from "../suite/back-end.js";
import { marked } from "../suite/processes.js";
import { EXITED, stubborn } from "../suite/programs.js";
import { containerOf, docker } from "./back-end.js";

export function engine({ run, sandbox, home }: Opened): void {
  const briefRun = () => run({ judge: program("converse", "digest") });
  const tag = () => sandbox().description.image!.slice(0, 32);

  test("runs the judge and the subject in a container each, of the image that the receipt names", async () => {
    const marker = randomUUID();
    const controller = new AbortController();
    const inspect = () => Promise.all(["judge", "subject"].map((role) => containerOf(`${marker}-${role}`).inspect()));
    const onEvent = () => void inspect().then((found) => controller.abort(found));
    const [judge, subject] = await run({ ...stubborn(marker), onEvent, signal: controller.signal }).catch(
      (found) => found,
    );
    expect(judge.Id).not.toBe(subject.Id);
    for (const { Image, HostConfig } of [judge, subject]) {
      expect(HostConfig).toMatchObject({ Runtime: "runc", ReadonlyRootfs: true, LogConfig: { Type: "none" } });
      expect((await docker.getImage(Image).inspect()).RootFS.Layers).toEqual([`sha256:${sandbox().description.image}`]);
    }
  });

  test("gets the same image from another data folder", async () => {
    const { folder } = await packImage({ home: mkdtempSync(join(home, "other-")) });
    const digest = createHash("sha256").update(readFileSync(join(folder, "image.tar")));
    expect(digest.digest("hex")).toBe(sandbox().description.image);
  });

  test("gets the image again once it has been removed, or another has taken its name", async () => {
    await docker.getImage(`fixbond-sandbox:${tag()}`).remove();
    expect((await briefRun()).ending).toEqual(EXITED);
    const file = join(home, "other.tar");
    await create({ cwd: import.meta.dirname, file }, ["engine.ts"]);
    await text(await docker.importImage(file, { repo: "fixbond-sandbox", tag: tag() }));
    expect((await briefRun()).ending).toEqual(EXITED);
  });

  test("loses what an unseen worker left once its time is over, and nothing else", async () => {
    const left = (expires: number) => ({
      "fixbond.run": "fixbond-1-1-1-1",
      "fixbond.user": "0",
      "fixbond.expires": `${expires}`,
    });
    const labels = { expired: left(Date.now() / 1000 - 1), running: left(Date.now() / 1000 + 3600), foreign: {} };
    for (const [name, Labels] of Object.entries(labels)) {
      await docker.createContainer({ name, Labels, Image: `fixbond-sandbox:${tag()}`, Cmd: ["true"] });
      await docker.createVolume({ Name: name, Labels });
    }
    await briefRun();
    const containers = (await docker.listContainers({ all: true })).map(({ Names }) => Names[0]!.slice(1));
    const volumes = (await docker.listVolumes()).Volumes.map(({ Name }) => Name);
    for (const names of [containers, volumes])
      expect(names.filter((name) => name in labels).sort()).toEqual(["foreign", "running"]);
  });

  test("that dies makes a fault of the run, and of the next", async () => {
    const { host, stop } = await startPrivateEngine();
    onTestFinished(stop);
    const settings = { socket: host.replace("unix://", ""), runtime: undefined };
    const runThere = await runnerOn(await openContainer(home, { settings }), home);
    const marker = randomUUID();
    expect((await runThere({ ...stubborn(marker), onEvent: () => void stop() })).ending.kind).toBe("fault");
    await stop();
    expect(marked(marker)).toEqual([]);
    expect((await runThere(stubborn(marker))).ending).toEqual({
      kind: "fault",
      cause: expect.stringContaining("engine"),
    });
  });
}
