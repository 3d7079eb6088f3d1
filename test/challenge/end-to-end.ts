import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findInterpreter } from "../../sandbox/environment/find-interpreter.js";
import { readEntries } from "../../services/journal/read-entries.js";
import { MARKER, smallTask } from "../gate/small-task.js";
import { storedText } from "../gate/stored-text.js";
import { until } from "../queue/coordinator.js";
import { fixbond } from "../support/command.js";
import { openBrowser, region, see, signIn } from "../web/browser.js";
import { DISPUTE_WINDOW, type Scene } from "./scene.js";

const LETTERS = '"".join(set("abcdefghijklmnop"))';

/** Each passes only after the one before it. */
const IN_ORDER = `import pytest

seen = []


@pytest.mark.parametrize("step", range(10))
def test_steps(step):
    seen.append(step)
    assert seen == sorted(seen)
`;

export function endToEndTest(scene: Scene): void {
  test("a test that turns flaky after screening becomes noise, its job is frozen before it pays, and /trust says so", async () => {
    const { service, owner, reviewer, operator, db } = scene;
    // The hidden test expects a set in the order that it has under the pinned hash seed, as it does at screening.
    const python = (await findInterpreter()).executable;
    const pinned = execFileSync(python, ["-c", `print(${LETTERS}, end="")`], { env: { PYTHONHASHSEED: "0" } });
    const folder = smallTask(`assert value.VALUE == 2 and ${LETTERS} == "${pinned.toString()}"`);
    writeFileSync(join(folder, "repo/test_steps.py"), IN_ORDER);
    const worker = await service.addWorker();
    onTestFinished(() => worker.stop());
    const task = await scene.upload(folder);
    const { digest } = await until(async () => {
      const view = await owner.client.getTask({ task });
      return (expect(view.state).toBe("admitted"), view);
    });
    await owner.client.approveTask({ task, body: { digest: digest! } });
    const { id: job } = await scene.submit(task);
    await scene.reaches(job, { state: "judged", verdict: "PASS" });
    const [receipt, before] = [await operator.getReceipt({ job }), await scene.beliefs(task)];
    const hidden = `tests/test_value.py::test_${MARKER}`;
    expect(before.find(({ test }) => test === hidden)).toMatchObject({ tag: "fact", source: "screening" });

    const env = { FIXBOND_SERVER: service.url, FIXBOND_TOKEN: service.operatorToken };
    const { status, stdout, stderr } = await fixbond(["challenge"], { env });
    expect(status, stderr).toBe(1);
    expect(stdout).toMatch(new RegExp(`CONTRADICTED +task ${task}[^]*Job ${job} is frozen for its reviewer`));

    const [noise, ...others] = await scene.beliefs(task);
    expect(noise).toMatchObject({
      test: hidden,
      tag: "noise",
      source: "challenge",
      history: [{}, { finding: "seed_dependent" }],
    });
    expect(others.filter(({ tag }) => tag === "noise")).toEqual([]);
    const reordered = others.filter(({ history }) => history.at(-1)?.finding === "needs_pinning");
    expect(reordered[0]).toMatchObject({ test: expect.stringContaining("test_steps"), tag: "fact" });

    await service.skip(DISPUTE_WINDOW + 1);
    expect(await scene.job(job)).toMatchObject({ state: "held", hold: "freeze", verdict: "PASS", outcome: null });
    const entries = await readEntries(db);
    const onJob = entries.filter(({ target_resource }) => target_resource === `job:${job}`);
    expect(onJob.slice(-2).map(({ action_type }) => action_type)).toEqual(["verdict.post", "job.freeze"]);
    expect(await operator.getReceipt({ job })).toEqual(receipt);

    const browser = await openBrowser(service.url);
    onTestFinished(browser.close);
    const page = await browser.tab();
    await page.goto("/trust");
    const errata = region(page, "Errata");
    for (const words of ["TEST_SEED_DEPENDENT", "The job was frozen", `Job ${job.slice(0, 12)}`])
      await see(errata, words);
    const everywhere = [stdout, stderr, await page.content(), ...service.logs, await storedText(db)];
    expect(everywhere.join()).not.toContain(MARKER);

    await page.goto(`/review/${job}`);
    await signIn(page, reviewer.token);
    for (const words of [`test_${MARKER}`, "PYTHONHASHSEED="]) await see(region(page, "Why it is held"), words);
  });
}
