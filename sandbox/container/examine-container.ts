import { buildContainer } from "./build-container.js";
import { connectEngine } from "./engine/connect-engine.js";
import { findImage } from "./image/load-image.js";
import { packedImage } from "./image/pack-image.js";
import { readContainerSettings } from "./settings.js";

/** For `fixbond doctor`: a sentence on the engine, or a HostError. It tries containers only if their image is there. */
export async function examineContainer(home: string): Promise<string> {
  const { docker, version, runtime } = await connectEngine(readContainerSettings());
  const image = packedImage(home);
  if (image && (await findImage(docker, image).catch(() => undefined))) {
    return `a trial ran isolated: ${(await buildContainer({ home })).summary}`;
  }
  return `Docker ${version}, with ${runtime}; untried until \`fixbond sandbox build container\` or the first use builds the image`;
}
