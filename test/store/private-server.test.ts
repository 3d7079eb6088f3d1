import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chownSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { sql } from "kysely";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { journalSize } from "../../services/journal/tree/stored-tree.js";
import { examinePostgres } from "../../services/store/examine-postgres.js";
import { openStore } from "../../services/store/open-store.js";
import { findPostgres } from "../../services/store/private-server/find-postgres.js";
import { serverPid } from "../../services/store/private-server/server-pid.js";
import { fill } from "../journal/sample.js";
import { fixbond } from "../support/command.js";

const PATIENT = { timeout: 200_000 };
// Only its owner can enter it, and a socket's path could not be this long.
const top = mkdtempSync(join(tmpdir(), "fixbond-store-"));
const home = join(top, "it's a, long é path ".repeat(8));
const path = join(home, "database/server");
const pid = () => serverPid({ path });
afterAll(() => rmSync(top, { recursive: true }));

async function clusterState(): Promise<string | undefined> {
  const program = join((await findPostgres()).folder, "pg_controldata");
  const { stdout } = spawnSync(program, [join(path, "data")], { encoding: "utf8", env: {} });
  return /cluster state: +(.*)/.exec(stdout)?.[1];
}

/** A process that uses the database until it is killed. */
async function startUser() {
  const source = JSON.stringify(join(import.meta.dirname, "../../services/store/open-store.ts"));
  const script = `const { openStore } = await import(${source}); await openStore(process.argv[1]); console.log(1); process.stdin.resume();`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script, home]);
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  return child;
}

// These share a data folder, since making one takes a second or two. Each counts from what it finds.
describe("the private server", () => {
  test("is made once by first users who come together, and stopped cleanly by the last", async () => {
    mkdirSync(join(path, "draft/left-by-a-crash"), { recursive: true, mode: 0o700 });
    const commands = [1, 2].map(() =>
      fixbond(["journal", "status"], { env: { FIXBOND_HOME: home, DATABASE_URL: "" } }),
    );
    const [first, second] = await Promise.all([openStore(home, undefined), openStore(home, "")]);
    expect(await Promise.all(commands)).toMatchObject([{ status: 0 }, { status: 0 }]);
    const { rows } =
      await sql`select current_setting('listen_addresses') as tcp, current_setting('fsync') as fsync`.execute(first.db);
    expect(rows).toEqual([{ tcp: "", fsync: "on" }]);
    expect(statSync(join(path, ".s.PGSQL.5432")).isSocket()).toBe(true);
    expect([statSync(top).mode & 0o77, statSync(path).mode & 0o77]).toEqual([0, 0]);

    const running = pid();
    await first.close();
    await fill(second.db, 3);
    expect(pid()).toBe(running);
    await second.close();
    expect([pid(), await clusterState()]).toEqual([undefined, "shut down"]);
  });

  test("comes back after SIGKILL under an open store, with all that was committed", async () => {
    const { db, close } = await openStore(home, undefined);
    onTestFinished(close);
    const size = (await fill(db, 50)).at(-1)!.index + 1;
    const killed = pid()!;
    process.kill(killed, "SIGKILL");
    const after = async () => ({ size: await journalSize(db), restarted: ![killed, undefined].includes(pid()) });
    await expect.poll(after, PATIENT).toEqual({ size, restarted: true });
    expect(readFileSync(join(home, "database/server.log"), "utf8")).toContain("automatic recovery");
  });

  test("stops by itself when its last user is killed", async () => {
    const user = await startUser();
    expect(pid()).toBeDefined();
    user.kill("SIGKILL");
    await expect.poll(pid, PATIENT).toBeUndefined();
    await expect.poll(clusterState, PATIENT).toBe("shut down");
  });

  test("starts although its old process id now belongs to another process", async () => {
    await (await openStore(home, undefined)).close();
    const { uid, gid } = statSync(path);
    const bystander = spawn("sleep", ["600"], { uid, gid });
    onTestFinished(() => void bystander.kill());
    writeFileSync(join(path, "data/postmaster.pid"), `${bystander.pid}\n`);
    await (await openStore(home, undefined)).close();
    expect([bystander.exitCode, bystander.signalCode, await clusterState()]).toEqual([null, null, "shut down"]);
  });

  test.each([
    ["postgresql.conf", "no_such_setting = 1\n", "POSTGRES_FAILED", "no_such_setting"],
    ["PG_VERSION", "9\n", "POSTGRES_VERSION", "PostgreSQL 9"],
  ])("says why it cannot start with a bad %s", async (name, content, code, cause) => {
    await (await openStore(home, undefined)).close();
    const file = join(path, "data", name);
    const sound = readFileSync(file);
    onTestFinished(() => writeFileSync(file, sound));
    writeFileSync(file, content);
    await expect(openStore(home, undefined)).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
  });
});

test("an ordinary user gets a server too, even one without an account", async () => {
  // The checkout, Node and TMPDIR may be closed to that user, so the store is bundled into a folder of theirs.
  const folder = mkdtempSync("/tmp/fixbond-store-user-");
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const uid = process.getuid!() || 65_532;
  const contents = `import { openStore } from "./open-store.ts"; openStore("home").then((store) => store.close());`;
  const stdin = { contents, resolveDir: join(import.meta.dirname, "../../services/store") };
  await build({ stdin, outfile: join(folder, "user.cjs"), bundle: true, platform: "node", logLevel: "error" });
  copyFileSync(process.execPath, join(folder, "node"));
  chownSync(folder, uid, -1);
  const { status, stderr } = spawnSync("./node", ["user.cjs"], {
    cwd: folder,
    uid,
    gid: process.getuid!() ? undefined : uid,
    encoding: "utf8",
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  const data = join(folder, "home/database/server/data");
  expect([statSync(data).uid, existsSync(join(data, "postmaster.pid"))]).toEqual([uid, false]);
});

test("without PostgreSQL the doctor only warns, and the store says what to install", async () => {
  const empty = mkdtempSync(join(top, "empty-"));
  expect(await examinePostgres(undefined)).toMatchObject({ status: "ok" });
  vi.stubEnv("FIXBOND_POSTGRES_BIN", empty);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await examinePostgres(undefined)).toMatchObject({ status: "warning", code: "POSTGRES_MISSING" });
  await expect(openStore(empty, undefined)).rejects.toMatchObject({ code: "POSTGRES_MISSING" });
  expect(readdirSync(join(empty, "database/server"))).toEqual([]);
});
