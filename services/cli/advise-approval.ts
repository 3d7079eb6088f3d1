import { ApiError } from "../client/api-error.js";
import { Refusal } from "../verdict/diagnostic.js";

/** Names the commands that go on from a refusal for want of approval, so that the task is not screened twice. */
export async function adviseApproval<T>(signing: Promise<T>, [approve, again]: readonly [string, string]): Promise<T> {
  try {
    return await signing;
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof ApiError)) throw error;
    const { code } = error instanceof Refusal ? error.diagnostic : error;
    if (code !== "TASK_NOT_APPROVED") throw error;
    const hint = `Mend the task and try again. Or, to accept its warnings, run \`${approve}\` and then \`${again}\`.`;
    throw new Refusal(code, error.message, { hint }, { cause: error });
  }
}
