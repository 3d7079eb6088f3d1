import { spawn } from "node:child_process";
import { HostError } from "../../../sandbox/host-error.js";
import type { PublicKey } from "../../../verifier-js/crypto/public-key.js";
import type { Signer } from "./signer.js";

const MAX_OUTPUT_BYTES = 64 * 1024;

/** Signs through a program that fronts an HSM or a KMS: the message on standard input, the raw signature on output. */
export function commandSigner(key: PublicKey, command: readonly [string, ...string[]], seconds = 30): Signer {
  return { key, sign: (message) => run(command, message, seconds) };
}

function run([program, ...args]: readonly [string, ...string[]], input: Uint8Array, seconds: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // It starts in `/`, so that it acts the same wherever fixbond is run.
    // Standard error is dropped and the arguments are never shown: either may carry a PIN or a token.
    const child = spawn(program, args, { cwd: "/", stdio: ["pipe", "pipe", "ignore"] });
    const fail = (problem: string): void => {
      clearTimeout(timer);
      child.kill("SIGKILL");
      child.stdout.destroy();
      const hint = "Run it by hand to see its messages. It must read standard input and write only the raw signature.";
      reject(new HostError("SIGNER_FAILED", `The signing command ${program} ${problem}.`, hint));
    };
    const timer = setTimeout(() => fail(`gave no answer in ${seconds} s`), seconds * 1000);
    let output = Buffer.alloc(0);
    child.stdout.on("data", (chunk: Buffer) => {
      output = Buffer.concat([output, chunk]);
      if (output.length > MAX_OUTPUT_BYTES) fail("wrote far more than a signature");
    });
    child.on("error", (error: NodeJS.ErrnoException) => fail(`could not be started (${error.code})`));
    child.on("close", (status, signal) => {
      clearTimeout(timer);
      if (status === 0) resolve(output);
      else fail(signal ? `was ended by ${signal}` : `exited with status ${status}`);
    });
    // A program that exits without reading breaks the pipe. Its status says more than that error does.
    child.stdin.on("error", () => undefined).end(input);
  });
}
