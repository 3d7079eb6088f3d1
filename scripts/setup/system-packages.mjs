import { run, stop, works } from "../run.mjs";

const MANAGERS = {
  "apt-get": { refresh: ["update", "-qq"], install: ["install", "-y", "-qq", "--no-install-recommends"] },
  dnf: { install: ["install", "-y"] },
  zypper: { install: ["--non-interactive", "install"] },
  pacman: { install: ["-S", "--noconfirm", "--needed"] },
  apk: { install: ["add"] },
};

export const onPath = (name) => works(["sh", "-c", 'command -v "$0"', name]);

/** Each need is `{ met, name }`, and may give the package another name under a manager's own key. */
export function installSystemPackages(needs) {
  const missing = needs.filter(({ met }) => !met());
  if (missing.length === 0) return;
  const manager = Object.keys(MANAGERS).find(onPath);
  const names = missing.map((need) => need[manager] ?? need.name);
  const byHand = `Install ${names.join(", ")} with the system's package manager, then run this again.`;
  const sudo = process.getuid() === 0 ? [] : ["sudo"];
  if (!manager) stop(`No known package manager was found. ${byHand}`);
  if (!sudo.every(onPath)) stop(`Installing packages needs root or sudo. ${byHand}`);

  console.error(`Installing ${names.join(", ")} with ${[...sudo, manager].join(" ")}`);
  const { refresh, install } = MANAGERS[manager];
  const command = [...sudo, "env", "DEBIAN_FRONTEND=noninteractive", manager];
  // One unreachable source fails the refresh, and the install may still work.
  if (refresh) run([...command, ...refresh]);
  if (!run([...command, ...install, ...names])) stop(`${manager} failed. ${byHand}`);
  const unmet = missing.find(({ met }) => !met());
  if (unmet) stop(`The system's ${unmet.name} is too old or incomplete. docs/sandbox.md lists what fixbond needs.`);
}
