export interface Prompt {
  /** fixbond's own words. */
  readonly instructions: string;
  /** The fenced, untrusted texts. */
  readonly material: string;
}

/** A language model. */
export interface ModelProvider {
  /** The model's whole reply. Rejects with NoAnswer, whose message has nothing from the request or the response. */
  complete(prompt: Prompt, signal: AbortSignal): Promise<string>;
  /** Takes the provider's secrets out of what the model said, in case the endpoint echoed them. */
  redact(words: string): string;
}
