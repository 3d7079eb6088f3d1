import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../run.mjs";
import { onPath } from "../setup/system-packages.mjs";

const PATIENCE_MS = 120_000;

/** Starts a Docker engine that nothing else uses. It ends with `stop`, or with this process however that ends. */
export async function startPrivateEngine() {
  // Not TMPDIR: the paths of the engine's sockets must be short.
  const folder = mkdtempSync("/tmp/fixbond-engine-");
  const socket = join(folder, "docker.sock");
  writeFileSync(join(folder, "daemon.json"), JSON.stringify(settings(folder, socket)));
  const [file, ...args] = [...(process.getuid() === 0 ? [] : ["sudo"]), "sh", join(root, "scripts/engine/engine.sh")];
  const child = spawn(file, [...args, folder], { stdio: ["pipe", "ignore", "pipe"] });
  let log = "";
  child.stderr.on("data", (text) => (log = (log + text).slice(-4000)));
  const ended = once(child, "close");
  const stop = async () => {
    child.stdin.destroy();
    await ended;
  };

  const deadline = Date.now() + PATIENCE_MS;
  while (!(await answers(socket))) {
    if (child.exitCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`The private Docker engine did not start. It needs root or sudo. Its log ends:\n${log}`);
    }
    await sleep(100);
  }
  return { folder, host: `unix://${socket}`, stop };
}

function settings(folder, socket) {
  return {
    hosts: [`unix://${socket}`],
    group: String(process.getgid()),
    "data-root": join(folder, "data"),
    "exec-root": join(folder, "exec"),
    pidfile: join(folder, "pid"),
    // Relative, so that containers stay within the limits of whoever started the engine.
    "cgroup-parent": basename(folder),
    "exec-opts": ["native.cgroupdriver=cgroupfs"],
    bridge: "none",
    iptables: false,
    "ip-forward": false,
    "ip-masq": false,
    runtimes: onPath("runsc") ? { runsc: { path: "runsc", runtimeArgs: ["--host-uds=all", "--network=none"] } } : {},
    "log-level": "warn",
  };
}

function answers(socketPath) {
  return new Promise((resolve) => {
    get({ socketPath, path: "/_ping", agent: false }, (answer) => resolve(answer.resume().statusCode === 200)).on(
      "error",
      () => resolve(false),
    );
  });
}
