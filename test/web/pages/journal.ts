import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { sql } from "kysely";
import type { Page } from "playwright-core";
import { expect, inject, onTestFinished, test } from "vitest";
import { signCheckpoint } from "../../../services/journal/sign-checkpoint.js";
import { WitnessFolder } from "../../../services/journal/witness/witness-folder.js";
import { witnessServer } from "../../../services/journal/witness/witness-server.js";
import { askWitnesses } from "../../../services/journal/witnessing/ask-witnesses.js";
import { changeList } from "../../../services/signing/keys/change-list.js";
import { openJournalSigner } from "../../../services/signing/keys/open-journal-signer.js";
import type { Database } from "../../../services/store/database.js";
import { fill, keyOf, newLog } from "../../journal/sample.js";
import { testDatabase } from "../../support/database.js";
import { download, expectAccessible, expectMarkupAsText, MARKUP, press, region, see } from "../browser.js";
import type { Scene } from "../scene.js";

const clock = () => new Date();
const [INTACT, CHANGED] = ["The Merkle root matches", "This journal's history has changed"];

export function journalTests(scene: Scene): void {
  const logSigner = () => openJournalSigner(scene.service.parts.home, clock());

  /** Shows the page another database's journal, with a good signature, as an operator who rewrote it could. */
  async function serveFork(page: Page, db: Database, log = logSigner()): Promise<void> {
    await signCheckpoint(db, await log, clock());
    const notes = await db
      .selectFrom("journal_checkpoints")
      .select("note")
      .orderBy("signed_at", "desc")
      .limit(1)
      .execute();
    const entries = await db.selectFrom("journal_entries").select("entry").orderBy("index").execute();
    await page.unrouteAll();
    await page.route("**/v1/journal/checkpoints?*", (route) =>
      route.fulfill({
        json: { items: notes.map(({ note }) => ({ note, size: entries.length, signedAt: clock() })), next: null },
      }),
    );
    await page.route("**/v1/journal?*", (route) =>
      route.fulfill({ json: { items: entries.map(({ entry }, index) => ({ index, text: entry })), next: null } }),
    );
  }

  test("it audits several pages of entries and a witness's cosignature, and filters them", async () => {
    const { db, home } = scene.service.parts;
    const log = await logSigner();
    const folder = await WitnessFolder.create(mkdtempSync(join(inject("home"), "witness-")), "witness.example/w");
    const server = witnessServer({ folder, logs: [keyOf(log)], clock, warn: () => undefined });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const key = { algorithm: "ed25519", publicKey: folder.key.publicKey };
    await changeList(home, { kind: "issue", role: "witness", key, name: folder.key.name }, { now: clock() });
    await fill(db, 1100, MARKUP);

    const page = await scene.tab();
    await page.goto("/journal");
    await see(page, "A witness has cosigned no recent checkpoint");
    const checkpoint = await signCheckpoint(db, log, clock());
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await askWitnesses(db, checkpoint, [{ ...folder.key, url }], { clock, signal: new AbortController().signal });
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    await page.route("**/v1/journal?cursor=1000*", (route) => released.then(() => route.continue()));
    await press(page, "Check again");
    await page.getByRole("progressbar", { name: /1,000 of 1,\d+ entries/ }).waitFor();
    release();
    await see(page, `A witness cosigned the first ${checkpoint.size.toLocaleString("en")} entries`);
    await see(page, "It extends the history that you saw before");
    await expectMarkupAsText(region(page, "Entries"));

    // These are on the first page of entries, a thousand back.
    await page.getByLabel("Job, action").fill(scene.job.toUpperCase());
    await see(region(page, "Entries"), "receipt.sign");
    await expectAccessible(page);
    await page.getByLabel("Kind").selectOption("roster");
    await see(page, "No entry matches");
  });

  test("a history that was rewritten or cut short is caught, and the warning outlasts its repair", async () => {
    const [page, { db: first }, { db: second }] = [await scene.tab(), await testDatabase(), await testDatabase()];
    await Promise.all([fill(first, 5), fill(second, 4, "forger")]);
    await serveFork(page, first);
    await page.goto("/journal");
    await see(page, INTACT);
    for (const [more, code] of [
      [0, "JOURNAL_TRUNCATED"],
      [3, "HISTORY_REWRITTEN"],
    ] as const) {
      await fill(second, more);
      await serveFork(page, second);
      await page.reload();
      await see(page, code);
      await see(page, CHANGED);
    }
    await serveFork(page, first);
    await page.reload();
    await see(page, INTACT);
    await see(page, CHANGED);
    expect(JSON.parse((await download(page, "Save the evidence")).toString()).remembered.size).toBe(5);
    page.once("dialog", (dialog) => dialog.accept());
    await press(page, "Forget it");
    await see(page, "no earlier checkpoint");
    expect(await page.getByText(CHANGED).count()).toBe(0);

    await serveFork(page, second, Promise.resolve(newLog((await logSigner()).origin)));
    await page.reload();
    await see(page, "CHECKPOINT_SIGNATURE_INVALID");
  });

  test("an entry that was edited in the database is caught by a new visitor", async () => {
    const { db } = scene.service.parts;
    await sql`alter table journal_entries disable trigger append_only`.execute(db);
    await sql`update journal_entries set entry = replace(entry, '"allow"', '"deny"') where index = 1020`.execute(db);
    const page = await scene.tab();
    await page.goto("/journal");
    await see(page, "Entry 1020 or 1021 was changed");
    expect(await page.getByText(INTACT).count()).toBe(0);
    expect(await region(page, "Entries").count()).toBe(0);
  });
}
