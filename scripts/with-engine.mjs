// Runs a command with a Docker engine of its own, which is gone afterwards. docs/container.md has examples.
import { spawn } from "node:child_process";
import { startPrivateEngine } from "./engine/private-engine.mjs";
import { stop } from "./run.mjs";
import { installDocker } from "./setup/docker.mjs";

const [file, ...args] = process.argv.slice(2);
if (!file) stop("Usage: node scripts/with-engine.mjs COMMAND [ARGUMENT]...");

installDocker();
const engine = await startPrivateEngine().catch((error) => stop(error.message));
const hosts = { DOCKER_HOST: engine.host, FIXBOND_DOCKER_HOST: engine.host, FIXBOND_TEST_DOCKER_HOST: engine.host };
const child = spawn(file, args, { stdio: "inherit", env: { ...process.env, ...hosts } });
// A terminal sends Ctrl-C to the command as well, which needs the engine while it cleans up.
process.on("SIGINT", () => undefined).on("SIGTERM", () => child.kill());
child.on("error", (error) => console.error(`${file}: ${error.message}`));
process.exitCode = await new Promise((resolve) => child.on("close", (status) => resolve(status ?? 1)));
await engine.stop();
