// Installs whatever a fresh clone lacks, and says what. It uses only Node's own modules, since it runs first.
import { stop } from "./run.mjs";
import { installDocker, installGvisor } from "./setup/docker.mjs";
import { installMicrovm } from "./setup/microvm.mjs";
import { installNpmPackages } from "./setup/npm-packages.mjs";
import { postgresInstalled } from "./setup/postgres.mjs";
import { findPython, installPythonTools, pythonToolsInstalled } from "./setup/python-tools.mjs";
import { installSystemPackages, onPath } from "./setup/system-packages.mjs";

if (process.platform !== "linux") stop("fixbond's sandbox needs Linux. Use a Linux virtual machine.");
if (process.versions.node.localeCompare("20.19", "en", { numeric: true }) < 0) {
  stop(`fixbond needs Node 20.19 or newer, and this is ${process.versions.node}.`);
}

installNpmPackages();
installSystemPackages([
  { name: "bubblewrap", met: () => onPath("bwrap") },
  { name: "git", met: () => onPath("git") },
  { name: "util-linux", apk: "flock", met: () => onPath("flock") },
  { name: "python3", "apt-get": "python3-venv", pacman: "python", met: () => pythonToolsInstalled() || findPython() },
  { name: "postgresql", dnf: "postgresql-server", zypper: "postgresql-server", met: postgresInstalled },
]);
installPythonTools();
// Only the tests need it: without REDIS_URL the queue is in PostgreSQL.
if (process.argv.includes("--redis")) {
  const redis = { name: "redis", "apt-get": "redis-server", met: () => onPath("redis-server") };
  if (!redis.met()) console.error("The tests run the queue on a private Redis as well. The demo needs none.");
  installSystemPackages([redis]);
}
// Large, and needed by only the tests that drive a browser.
if (process.argv.includes("--browser")) {
  installSystemPackages([{ name: "chromium", met: () => onPath("chromium") || onPath("chromium-browser") }]);
}
if (process.argv.includes("--microvm")) installMicrovm();
if (process.argv.includes("--docker")) installDocker();
if (process.argv.includes("--gvisor")) installGvisor();
