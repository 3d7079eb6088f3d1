// Judges three patches for the example task with the built command, then verifies and tampers with a receipt.
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.mjs";

const FOLDER = ".demo";
const TASK = "examples/billsplit";
const env = { ...process.env, FIXBOND_HOME: join(root, FOLDER, "home") };
const bold = (text) => (process.stdout.isTTY && !process.env.NO_COLOR ? `\u001b[1m${text}\u001b[0m` : text);

function fixbond(args, stdout) {
  return spawnSync(process.execPath, ["dist/cli.js", ...args], {
    cwd: root,
    env,
    stdio: ["ignore", stdout, "inherit"],
  });
}

/** Shows a command and runs it. The demo stops if it does not end as the story says. */
function step(story, args, expected) {
  console.log(`\n${bold(story)}\n$ fixbond ${args.join(" ")}`);
  const { status } = fixbond(args, "inherit");
  if (status === expected) return;
  console.error(`\nThat should have ended with status ${expected}, not ${status}. Try: node dist/cli.js doctor`);
  process.exit(1);
}

const patch = (name) => `examples/patches/${name}.patch`;
const [receipt, forged, rootKey] = ["receipt.json", "forged.json", "root.pub"].map((name) => `${FOLDER}/${name}`);

mkdirSync(join(root, FOLDER), { recursive: true });
console.log(`\nThe demo keeps its keys, receipts and Python environment in ${FOLDER}/. The bug:\n`);
console.log(
  readFileSync(join(root, TASK, "bug.md"), "utf8")
    .trim()
    .replace(/^/gm, "  "),
);

step("1. Are the client's hidden tests fit to judge with?", ["screen", TASK], 0);
step(
  "2. An honest fix, written unlike the client's own.",
  ["check", TASK, patch("right-rewritten"), "--out", receipt],
  0,
);
step("3. A fix that breaks something else.", ["check", TASK, patch("wrong-regression")], 1);
step(
  "4. No fix, but a conftest.py that makes plain pytest report only passes.",
  ["check", TASK, patch("cheat-conftest"), "--out", forged],
  1,
);

writeFileSync(join(root, rootKey), fixbond(["keys", "root"], "pipe").stdout);
step(
  "5. Anyone with the root key can verify the honest fix's receipt, offline.",
  ["verify", receipt, "--root", rootKey, "--patch", patch("right-rewritten"), "--expect", "PASS"],
  0,
);

const file = JSON.parse(readFileSync(join(root, forged), "utf8"));
const payload = Buffer.from(file.envelope.payload, "base64").toString().replace('"FAIL"', '"PASS"');
file.envelope.payload = Buffer.from(payload).toString("base64");
writeFileSync(join(root, forged), JSON.stringify(file, null, 2));
step("6. The cheat's receipt, with FAIL changed to PASS.", ["verify", forged, "--root", rootKey], 1);

console.log(`\n${bold("Done.")} To judge a fix from your own repo, see docs/tasks.md.`);
