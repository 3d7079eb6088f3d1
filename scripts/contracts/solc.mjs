#!/usr/bin/env node
// Stands in for the native compiler, which forge would have to download: forge needs only these two requests.
import { text } from "node:stream/consumers";
import solc from "solc";

if (process.argv.includes("--version")) {
  console.log(`solc, the solidity compiler commandline interface\nVersion: ${solc.version()}`);
} else {
  console.log(solc.compile(await text(process.stdin)));
}
