import { HostError } from "../../../sandbox/host-error.js";
import { runTool } from "../../../sandbox/run-tool.js";
import { joinChannels } from "./join-channels.js";
import { readModelSettings } from "./model/model-settings.js";
import { openAiProvider } from "./model/openai-provider.js";
import type { SecondCheck, SecondCheckOptions } from "./second-check.js";
import { installVerifier } from "./verifier/install-verifier.js";
import { VerifierProcess } from "./verifier/verifier-process.js";

/** Rejects for wrong settings or a verifier that cannot start, so that the caller can name the cause. */
export async function openSecondCheck({ home, env, signal }: SecondCheckOptions): Promise<SecondCheck> {
  const settings = readModelSettings(env);
  const { command, folder } = await installVerifier({ home, signal });
  const verifier = new VerifierProcess(command);
  try {
    await verifier.ask({ kind: "ready" });
  } catch (error) {
    await verifier.close();
    // Asked nothing, it knows no secret, so this time what it prints can be shown.
    const { stderr } = await runTool(command.file, command.args, { env: command.env, signal });
    const cause = stderr.trim().split("\n").at(-1) || (error as Error).message;
    const hint = `Delete ${folder}, and it will be built again.`;
    throw new HostError("SECOND_CHECK_UNAVAILABLE", `The Python verifier does not start: ${cause}`, hint);
  }
  return joinChannels(verifier, settings && openAiProvider(settings));
}
