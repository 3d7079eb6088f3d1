import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { expect, vi } from "vitest";
import { registerEscrow } from "../../services/cli/commands/escrow.js";
import { registerWallet } from "../../services/cli/commands/wallet.js";
import { reportFailure } from "../../services/cli/failure.js";
import { formatWallet } from "../../services/signing/wallets/wallet-file.js";
import { sha256Hex } from "../../verifier-js/crypto/sha256-hex.js";
import { type Ended, fixbond } from "../support/command.js";
import { wallets } from "../support/chain.js";

const CLEAN = Object.fromEntries(
  ["CHAIN", "CONTRACT", "WALLET", "ROOT", "KEYS"].map((name) => [`FIXBOND_${name}`, undefined]),
);

/** A data folder with the test wallets in it, and ways to run commands there. */
export class Desk {
  readonly home = mkdtempSync(join(tmpdir(), "fixbond-party-"));
  readonly env: NodeJS.ProcessEnv = { ...CLEAN, FIXBOND_HOME: this.home };

  static async open(env: NodeJS.ProcessEnv = {}): Promise<Desk> {
    const desk = new Desk();
    Object.assign(desk.env, env);
    mkdirSync(join(desk.home, "wallets"));
    for (const name of Object.keys(wallets)) {
      const { content } = await formatWallet(sha256Hex(`test wallet ${name}`));
      desk.save(`wallets/${name}.json`, content);
    }
    return desk;
  }

  save(name: string, content: string | Buffer | object): string {
    const path = join(this.home, name);
    const raw = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(path, raw ? content : JSON.stringify(content), { mode: 0o600 });
    return path;
  }

  /** The built command, in a process of its own. */
  built(...args: string[]): Promise<Ended> {
    return fixbond(args, { env: this.env });
  }

  /** The same commands and options in this process, which saves a second for each. One at a time. */
  async run(...args: string[]): Promise<Ended> {
    const ended = { status: 0, signal: null, stdout: "", stderr: "" };
    for (const [name, value] of Object.entries(this.env)) vi.stubEnv(name, value);
    const spies = (["stdout", "stderr"] as const).map((name) =>
      vi.spyOn(process[name], "write").mockImplementation((text) => Boolean((ended[name] += String(text)))),
    );
    try {
      const program = new Command("fixbond").exitOverride();
      registerWallet(program);
      registerEscrow(program);
      await program.parseAsync(args, { from: "user" });
    } catch (error) {
      ended.status = reportFailure(error, args.includes("--json"));
    } finally {
      for (const spy of spies) spy.mockRestore();
      vi.unstubAllEnvs();
    }
    return ended;
  }

  /** The JSON of an `escrow` command that must succeed. */
  async as(wallet: string, ...args: string[]) {
    return jsonOf(await this.run("escrow", ...args, "--wallet", wallet, "--json"));
  }

  /** The code with which an `escrow` command must be refused. */
  async refused(wallet: string, ...args: string[]): Promise<string> {
    return codeOf(await this.run("escrow", ...args, "--wallet", wallet, "--json"));
  }

  remove(): void {
    rmSync(this.home, { recursive: true, force: true });
  }
}

export function textOf({ status, stdout, stderr }: Ended): string {
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

export function jsonOf(ended: Ended) {
  return JSON.parse(textOf(ended));
}

export function codeOf({ status, stdout, stderr }: Ended): string {
  expect(status, stdout + stderr).toBe(3);
  return JSON.parse(stdout).diagnostics[0].code;
}

export function warningsOf({ diagnostics }: { diagnostics: { code: string }[] }): string[] {
  return diagnostics.map(({ code }) => code);
}
