import { buildMicrovm } from "./build-microvm.js";
import { findParts } from "./find-parts.js";
import { isGuestBuilt } from "./image/build-guest.js";
import { readMicrovmSettings } from "./settings.js";

/** For `fixbond doctor`: a sentence on the microVM, or a HostError. It tries a guest only if one has been built. */
export async function examineMicrovm(home: string): Promise<string> {
  const parts = await findParts(readMicrovmSettings());
  if (isGuestBuilt({ home, parts })) return `a trial ran isolated: ${(await buildMicrovm({ home })).summary}`;
  const found = `QEMU ${parts.qemu.version}, Linux ${parts.kernel.release}`;
  return `${found}; untried until \`fixbond sandbox build microvm\` or the first use builds the guest`;
}
