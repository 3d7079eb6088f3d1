import { readFileSync, writeFileSync } from "node:fs";
import { run, type Served } from "../commands.js";
import { chapter, confirm, showCommand } from "../narrate.js";
import type { Stage } from "../stage.js";

const VERIFIERS = [["fixbond", "verify"], ["fixbond-verify"]] as const;
const VERDICTS = { forger: "FAIL", gambler: "INCONCLUSIVE", fixer: "PASS" } as const;

interface Checked {
  readonly valid: boolean;
  readonly verdict?: string;
  readonly code?: string;
}

export async function verifyOffline(stage: Stage, service: Served): Promise<void> {
  chapter("6. The service stops. Anyone with its root key can still check each receipt");
  await service.stop();
  writeFileSync(stage.path("root.pub"), service.root);
  const settings = { FIXBOND_HOME: stage.path("anyone") };
  const check = (receipt: string, agent: string): Promise<Checked[]> => {
    const args = [receipt, "--root", "root.pub", "--patch", `${agent}.patch`];
    return Promise.all(
      VERIFIERS.map((verifier) => {
        if (receipt === "forger.json") showCommand("anyone", [...verifier, ...args]);
        return run<Checked>(stage, [...verifier, ...args], settings);
      }),
    );
  };

  for (const [agent, expected] of Object.entries(VERDICTS)) {
    const found = (await check(`${agent}.json`, agent)).map(({ valid, verdict }) => valid && verdict);
    const claim = `${`${agent}.json`.padEnd(14)}is an authentic ${expected}, in JavaScript and in Python.`;
    confirm(claim, found, [expected, expected]);
  }

  const file = JSON.parse(readFileSync(stage.path("forger.json"), "utf8")) as { envelope: { payload: string } };
  const payload = Buffer.from(file.envelope.payload, "base64").toString().replace('"FAIL"', '"PASS"');
  file.envelope.payload = Buffer.from(payload).toString("base64");
  writeFileSync(stage.path("edited.json"), JSON.stringify(file));
  const codes = (await check("edited.json", "forger")).map(({ code }) => code);
  confirm("With its FAIL edited to PASS, both refuse the forger's.", codes, Array(2).fill("SIGNATURE_INVALID"));
}
