import { join } from "node:path";
import { text } from "node:stream/consumers";
import type Docker from "dockerode";
import type { EnvironmentContext } from "../../environment/environment-context.js";
import { HostError } from "../../host-error.js";
import { withLock } from "../../with-lock.js";
import { ARCHIVE, type Image } from "./pack-image.js";

const REPOSITORY = "fixbond-sandbox";

/** Gives the engine the image, unless it has it, and resolves to the engine's id for it. No registry is asked. */
export async function loadImage(docker: Docker, image: Image, context: EnvironmentContext): Promise<string> {
  const load = async (): Promise<string> => {
    context.onProgress?.("Giving the container image to the engine");
    const said = await text(
      await docker.importImage(join(image.folder, ARCHIVE), { repo: REPOSITORY, tag: tagOf(image) }),
    );
    const id = await findImage(docker, image);
    if (id !== undefined) return id;
    throw new Error(
      `it does not have the layer sha256:${image.digest} afterwards, and said ${said.trim().slice(-300)}`,
    );
  };
  try {
    const loadOnce = async (): Promise<string> => (await findImage(docker, image)) ?? load();
    return (await findImage(docker, image)) ?? (await withLock(`${image.folder}.lock`, loadOnce, context.signal));
  } catch (cause) {
    if (cause instanceof HostError || context.signal?.aborted) throw cause;
    const message = `The Docker engine did not take the image: ${(cause as Error).message}`;
    const hint = `Check that the engine runs and has free space. If the archive is damaged, delete ${image.folder}.`;
    throw new HostError("IMAGE_UNAVAILABLE", message, hint, { cause });
  }
}

/** Anyone can give any image the tag, so the layer decides: the receipt names its digest. */
export async function findImage(docker: Docker, image: Image): Promise<string | undefined> {
  try {
    const { Id, RootFS } = await docker.getImage(`${REPOSITORY}:${tagOf(image)}`).inspect();
    return RootFS.Layers?.join() === `sha256:${image.digest}` ? Id : undefined;
  } catch (error) {
    if ((error as { statusCode?: number }).statusCode === 404) return undefined;
    throw error;
  }
}

function tagOf({ digest }: Pick<Image, "digest">): string {
  return digest.slice(0, 32);
}
