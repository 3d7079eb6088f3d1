// Every route, as every caller, at each stage of six jobs, with markers planted in all that is secret.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allItems } from "../../services/client/index.js";
import { issueReceipt } from "../../services/gate/steps/judge-job.js";
import { unpackTo } from "../../services/verdict/archive/unpack-to.js";
import { readTree } from "../../services/verdict/tree/read-tree.js";
import { treeDigest } from "../../services/verdict/tree/tree.js";
import { writeTree } from "../../services/verdict/tree/write-tree.js";
import { ROUTES } from "../../services/wire/routes.js";
import { eventually } from "../serve/served.js";
import { command, type Ended, fixbond } from "../support/command.js";
import { serviceHome } from "../support/service.js";
import { ask } from "./ask.js";
import { marker, markersIn } from "./markers.js";
import { repoOf } from "./planted.js";
import { CALLERS, isDelivered, mayKnow, PLOTS, STAGES } from "./plots.js";
import { PROBES } from "./probes.js";
import { playStory, type Told } from "./story.js";
import type { Call } from "./sweep.js";
import { openWorld, type World } from "./world.js";

let world: World;
let story: Awaited<ReturnType<typeof playStory>>;
let replayed: Promise<Ended>;
const forgeries: unknown[] = [];
const fixes: { diff: Uint8Array; receipt: Uint8Array; told: Told }[] = [];
const secretsKept: number[] = [];

/** The worker that holds an attempt adds a verdict to its report, and asks the gate itself for a receipt. */
async function forge([{ job }]: readonly Told[]): Promise<void> {
  const { service, reports, workerToken } = world;
  const report = reports.get(job)!;
  const body = JSON.stringify({ ...JSON.parse(report.body), verdict: "PASS" });
  forgeries.push((await ask(service.url, workerToken, "reportRun", { ...report, job, body })).code);
  const context = { actor: "at-work", role: "worker", session: "forgery" } as const;
  forgeries.push(await issueReceipt(service.parts.gate, context, job).catch((error: Error) => error.message));
}

/** The reviewer replays a failed patch, which shows the words that the service never keeps. */
async function replay(jobs: readonly Told[]): Promise<void> {
  const [home, { job }] = [serviceHome(), jobs.find(({ plot }) => plot.name === "upheld")!];
  const cwd = join(home, "held");
  await unpackTo(await world.cast.reviewer.client.downloadHold({ job }), cwd);
  replayed = fixbond(["replay", "receipt.json", "task", "fix.patch", "--json"], { cwd, env: { FIXBOND_HOME: home } });
}

async function countSecrets(): Promise<void> {
  for (const table of ["task_keys", "task_secrets"] as const) {
    secretsKept.push((await world.service.parts.db.selectFrom(table).select("upload").execute()).length);
  }
}

async function collectFixes(jobs: readonly Told[]): Promise<void> {
  const { client } = world.cast.owner;
  for (const told of jobs.filter(({ plot }) => isDelivered(plot, "settled"))) {
    fixes.push({ told, diff: await client.downloadFix(told), receipt: await client.getReceipt(told) });
  }
  await countSecrets();
}

beforeAll(async () => {
  expect(Object.keys(PROBES).sort(), "Each route needs a probe").toEqual(Object.keys(ROUTES).sort());
  world = await openWorld();
  story = await playStory(world, { running: forge, disputed: replay, settled: collectFixes, erased: countSecrets });
}, 900_000);
afterAll(() => world?.close());

const nameOf = ({ route, who, stage, plot }: Call): string => `${route} as ${who}, with ${plot} ${stage}`;
const seenBy = (who: string): string[] =>
  story.calls.filter((call) => call.who === who).flatMap((call) => call.markers);

test("the search sees through archives, base64 and hex, at any alignment", () => {
  const base64 = (text: string | Buffer) => Buffer.from(text).toString("base64");
  const hex = (text: string) => Buffer.from(text).toString("hex");
  for (const lead of ["", "a", "ab", "abc"]) {
    const text = `${lead} ${marker("sample")}.`;
    const forms = [
      gzipSync(text),
      lead + base64(text),
      `0x${lead}${hex(text)}`,
      base64(`"${hex(text)}"`),
      base64(gzipSync(text)),
    ];
    expect(forms.map(markersIn)).toEqual(forms.map(() => ["sample"]));
  }
  expect(markersIn(base64("Nothing that was planted is in here."))).toEqual([]);
});

describe("the routes", () => {
  test("each was called by each caller, and all but a job's at each stage", () => {
    const made = new Set(story.calls.flatMap(({ route, who, stage }) => [`${route} ${who}`, `${route} ${stage}`]));
    const due = Object.entries(PROBES).flatMap(([route, { about }]) =>
      [...CALLERS, ...STAGES.slice(about === "job" ? 1 : 0)].map((one) => `${route} ${one}`),
    );
    expect(due.filter((one) => !made.has(one))).toEqual(["deleteWebhook owner"]);
  });

  test("each caller is served or refused as the manual says", () => {
    const wrong = story.calls.filter(({ expected, status, code }) =>
      typeof expected === "string" ? code !== expected : status >= 500 || expected !== status < 300,
    );
    expect(wrong.map((call) => `${nameOf(call)}: ${call.code ?? call.status}, not ${call.expected}`)).toEqual([]);
  });

  test("no answer or event holds a marker that its caller may not know", () => {
    const leaks = story.calls.flatMap((call) =>
      call.markers.filter((name) => !mayKnow(call.who, name, call.stage)).map((name) => `${name} in ${nameOf(call)}`),
    );
    expect(leaks).toEqual([]);
  });

  test("each marker is found where it may be", async () => {
    const hidden = [
      "file",
      "name",
      "body",
      "input",
      "message",
      "excluded",
      "comment",
      "reference",
      "fixname",
      "alternative",
      "wrong",
    ].map((part) => `hidden_${part}`);
    const ofPatch = ["content", "path", "aside", "statement", "words"].map((part) => `upheld_${part}`);
    const expected = {
      owner: [...hidden, "hidden_setting", "paid_content", "paid_path", "rescued_content", "rescued_words"],
      reviewer: [...hidden, ...ofPatch, "hidden_quoted", "overturned_statement", "unwound_content"],
      agent: ["refunded_aside", "upheld_words", "invited_code"],
      invitee: ["invited_title", "invited_report", "invited_code"],
      otherAgent: ["public_code"],
      anonymous: ["public_title", "public_report"],
    };
    for (const [who, names] of Object.entries(expected))
      expect([...new Set(seenBy(who))], who).toEqual(expect.arrayContaining(names));
    const { stdout, stderr } = await replayed;
    expect(markersIn(stdout), stderr).toEqual(expect.arrayContaining(["upheld_exception", "hidden_input"]));
  });
});

describe("no marker gets into", () => {
  test("a webhook, and only a job's parties and the operator hear of it", async () => {
    const told = (type: string) => world.webhooks.filter(({ body }) => body.includes(type)).map(({ who }) => who);
    const listeners = ["agent", "operator", "owner", "reviewer"];
    await eventually(() =>
      expect(told("job.settled").sort()).toEqual(listeners.flatMap((who) => PLOTS.map(() => who))),
    );
    for (const type of ["job.judged", "job.held"]) expect([...new Set(told(type))].sort()).toEqual(listeners);
    expect(markersIn(JSON.stringify(world.webhooks))).toEqual([]);
  });

  test("the journal", async () => {
    const entries: string[] = [];
    for await (const { text } of allItems(world.service.anonymous.readJournal, { limit: 1000 })) entries.push(text);
    for (const action of ["evidence.submit", "receipt.sign", "hidden_tests.erase", '"deny"'])
      expect(entries.join().includes(action), action).toBe(true);
    expect(markersIn(entries.join("\n"))).toEqual([]);
  });

  test("the service's log, the worker's log or Redis, and nor does a token", () => {
    const { job } = story.jobs[0]!;
    const heard = [
      [world.service.logs, '"level":"debug"'],
      [world.workerLogs, job],
      [[...world.redisCommands], job],
    ] as const;
    for (const [lines, sign] of heard) {
      const text = lines.join("\n");
      expect(text.includes(sign), sign).toBe(true);
      expect([...markersIn(text), ...(text.match(/fxb_\w+/g) ?? [])]).toEqual([]);
    }
  });

  test("the database or a data folder in plain, but for a title and what a PASS's receipt lists", () => {
    expect(story.inPlain.filter((found) => !/^((public|invited)_title|(paid|overturned)_aside) /.test(found))).toEqual(
      [],
    );
    expect(story.inPlain).toContain("public_title in gate_tasks");
  });
});

test("a worker can neither use another's attempt, nor write a verdict, nor sign", () => {
  // The sweep posts the real reports under the real leases, so only the account is wrong.
  const posted = story.calls.filter(({ who, route, stage }) => {
    return (
      who === "worker" &&
      (route === "reportRun" ? stage === "running" : route === "reportScreening" && stage === "screening")
    );
  });
  expect(posted.map(({ code }) => code)).toEqual(Array(8).fill("RULES_BROKEN"));
  expect(forgeries).toEqual(["REPORT_INVALID", expect.stringContaining("worker")]);
});

test("a delivered fix applies with git, and gives the tree that the receipt names", async () => {
  expect(fixes.map(({ told }) => told.plot.name)).toEqual(["paid", "overturned", "rescued"]);
  for (const { diff, receipt, told } of fixes) {
    const folder = serviceHome();
    const cwd = join(folder, "repo");
    writeTree(repoOf(told.plot.audience), cwd);
    writeFileSync(join(folder, "fix.patch"), diff);
    expect(await command("git", ["apply", "../fix.patch"], { cwd })).toMatchObject({ status: 0, stderr: "" });
    const { payload } = JSON.parse(Buffer.from(receipt).toString()).envelope;
    expect(treeDigest(readTree(cwd))).toBe(
      JSON.parse(Buffer.from(payload, "base64").toString()).predicate.candidate.tree,
    );
  }
});

test("erasing leaves neither a task's key nor anything that was kept under it", () => {
  expect(secretsKept.map((rows) => rows > 0)).toEqual([true, true, false, false]);
});
