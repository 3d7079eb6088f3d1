import { existsSync } from "node:fs";
import { installSystemPackages, onPath } from "./system-packages.mjs";

/** The engine itself. Debian keeps it off an ordinary user's PATH, and a `docker` command may be only the client. */
export function installDocker() {
  const met = () => onPath("dockerd") || existsSync("/usr/sbin/dockerd");
  installSystemPackages([{ name: "docker", "apt-get": "docker.io", dnf: "moby-engine", met }]);
}

export function installGvisor() {
  installSystemPackages([{ name: "runsc", met: () => onPath("runsc") }]);
}
