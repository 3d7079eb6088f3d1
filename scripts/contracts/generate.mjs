// Compiles the contracts into the typed modules that the package ships, so that users need no compiler.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import solc from "solc";
import { parse } from "smol-toml";
import { root } from "../run.mjs";

const CONTRACTS = [
  { name: "FixbondEscrow", file: "fixbond-escrow.ts", prefix: "fixbondEscrow" },
  { name: "TestToken", file: "test-token.ts", prefix: "testToken" },
];

/** Returns each module's path and the text that it should have. */
export async function generate() {
  const compiled = compile();
  return Promise.all(
    CONTRACTS.map(async ({ name, file, prefix }) => {
      const { abi, evm } = compiled[`src/${name}.sol`][name];
      const path = join(root, "services/escrow/generated", file);
      const source = `// Written by \`npm run contracts\` from contracts/src/${name}.sol. Do not edit.

        export const ${prefix}Abi = ${JSON.stringify(abi)} as const;

        export const ${prefix}Bytecode: \`0x\${string}\` = "0x${evm.bytecode.object}";`;
      return { path, text: await format(source, { ...(await resolveConfig(path)), filepath: path }) };
    }),
  );
}

function compile() {
  const profile = parse(readFileSync(join(root, "foundry.toml"), "utf8")).profile.default;
  const paths = CONTRACTS.map(({ name }) => `src/${name}.sol`);
  const input = {
    language: "Solidity",
    sources: Object.fromEntries(paths.map((path) => [path, { content: read(path) }])),
    settings: {
      evmVersion: profile.evm_version,
      optimizer: { enabled: profile.optimizer, runs: profile.optimizer_runs },
      metadata: { bytecodeHash: profile.bytecode_hash },
      outputSelection: Object.fromEntries(paths.map((path) => [path, { "*": ["abi", "evm.bytecode.object"] }])),
    },
  };
  const output = JSON.parse(solc.compile(JSON.stringify(input), { import: (path) => ({ contents: read(path) }) }));
  const problems = (output.errors ?? []).filter(
    ({ severity, sourceLocation }) => severity === "error" || sourceLocation?.file.startsWith("src/"),
  );
  if (problems.length > 0) throw new Error(problems.map((problem) => problem.formattedMessage).join(""));
  return output.contracts;
}

function read(path) {
  return readFileSync(join(root, path.startsWith("@") ? "node_modules" : "contracts", path), "utf8");
}
