import type Docker from "dockerode";
import { ownerHasDied } from "../../owned-names.js";

const [RUN, USER, EXPIRES] = ["fixbond.run", "fixbond.user", "fixbond.expires"];
/** Far more than starting and removing take, so that a step of the clock does not end a run that is still wanted. */
const MARGIN_SECONDS = 3600;

type Labels = Readonly<Record<string, string>>;

/** For each container and volume of the run that has this owned name and time limit. */
export function labelsFor(run: string, seconds: number): Labels {
  const expires = Math.ceil(Date.now() / 1000 + seconds + MARGIN_SECONDS);
  return { [RUN]: run, [USER]: String(process.geteuid?.()), [EXPIRES]: String(expires) };
}

/** Removes what a killed fixbond left behind. Whatever fails here, the next run tries again. */
export async function sweep(docker: Docker): Promise<void> {
  const filters = { label: [RUN] };
  const containers = await docker.listContainers({ all: true, filters }).catch(() => []);
  await Promise.allSettled(
    containers
      .filter(({ Labels }) => isAbandoned(Labels))
      .map(({ Id }) => docker.getContainer(Id).remove({ force: true })),
  );
  const volumes = (await docker.listVolumes({ filters }).catch(() => undefined))?.Volumes ?? [];
  await Promise.allSettled(
    volumes.filter(({ Labels }) => isAbandoned(Labels)).map(({ Name }) => docker.getVolume(Name).remove()),
  );
}

/** Another user's process may be hidden from this one, so only the time can tell that its run is over. */
function isAbandoned(labels: Labels): boolean {
  const isOwn = labels[USER] === String(process.geteuid?.());
  return (isOwn && ownerHasDied(labels[RUN] ?? "")) || Number(labels[EXPIRES]) < Date.now() / 1000;
}
