import { z } from "zod";
import { VALUE_TYPES } from "../../actions/value-types.js";
import { NoAnswer, type Reply } from "../answer-of.js";
import { parseJson } from "../parse-json.js";
import type { ModelProvider } from "./model-provider.js";
import { type ModelInput, writePrompt } from "./write-prompt.js";

const REPLY = z.object({ opinion: VALUE_TYPES.opinion, reason: z.string().trim().min(1) });

export async function askModel(model: ModelProvider, input: ModelInput, signal: AbortSignal): Promise<Reply> {
  const reply = parseJson(await model.complete(writePrompt(input), signal), REPLY);
  if (!reply) throw new NoAnswer("The model's reply is not one JSON object with an opinion and a reason.");
  return { opinion: reply.opinion, reason: model.redact(reply.reason), verdict: "NONE" };
}
