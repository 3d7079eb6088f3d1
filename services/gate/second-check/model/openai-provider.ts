import { z } from "zod";
import { NoAnswer } from "../answer-of.js";
import { parseJson } from "../parse-json.js";
import type { ModelProvider, Prompt } from "./model-provider.js";
import type { ModelSettings } from "./model-settings.js";

const MAX_RESPONSE_BYTES = 1_048_576;

const COMPLETION = z.object({
  choices: z.tuple([z.object({ finish_reason: z.literal("stop"), message: z.object({ content: z.string() }) })]),
});

/** Any endpoint that speaks OpenAI's chat completions. */
export function openAiProvider(settings: ModelSettings): ModelProvider {
  const { key, timeoutMilliseconds } = settings;
  return {
    async complete(prompt, closing) {
      const timeout = AbortSignal.timeout(timeoutMilliseconds);
      try {
        return await post(settings, prompt, AbortSignal.any([closing, timeout]));
      } catch (error) {
        if (error instanceof NoAnswer) throw error;
        if (timeout.aborted) throw new NoAnswer(`The model did not answer within ${timeoutMilliseconds / 1000} s.`);
        if (closing.aborted) throw new NoAnswer("The second check was stopped.");
        const code = (error as { cause?: NodeJS.ErrnoException }).cause?.code ?? "no code";
        throw new NoAnswer(`The connection to the model's endpoint failed (${code}).`);
      }
    },
    redact: (words) => (key ? words.replaceAll(key, "[key]") : words),
  };
}

async function post({ url, name, key }: ModelSettings, prompt: Prompt, signal: AbortSignal): Promise<string> {
  // No temperature and no limit on tokens: endpoints disagree on which of those they accept.
  const body = JSON.stringify({
    model: name,
    response_format: { type: "json_object" },
    messages: [
      { role: "system", content: prompt.instructions },
      { role: "user", content: prompt.material },
    ],
  });
  const headers = { "content-type": "application/json", ...(key ? { authorization: `Bearer ${key}` } : {}) };
  // Following a redirect would send the patch to a host that the operator never named.
  const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal });
  if (response.status !== 200) {
    await response.body?.cancel();
    throw new NoAnswer(`The model's endpoint answered with HTTP status ${response.status}.`);
  }
  const completion = parseJson(await readBounded(response), COMPLETION);
  if (!completion) throw new NoAnswer("The model's endpoint did not send one finished chat completion.");
  return completion.choices[0].message.content;
}

async function readBounded({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_RESPONSE_BYTES) throw new NoAnswer("The model's endpoint sent more than 1 MiB.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
