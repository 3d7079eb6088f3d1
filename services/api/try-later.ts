import { Refusal } from "../verdict/diagnostic.js";

/** A refusal that passes by itself. It is sent with Retry-After. */
export class TryLater extends Refusal {
  constructor(
    code: string,
    message: string,
    readonly seconds: number,
  ) {
    super(code, message, { hint: `Send the same request again in ${seconds} s.` });
  }
}
