import { Refusal } from "../../../verdict/diagnostic.js";
import { isLoopback } from "../open-server.js";
import { mismatch } from "./check-job.js";

const baseOf = (url: string): string => new URL(url).href.replace(/\/+$/, "");

/** A wallet signs whatever it is given, so a service could pass on a login to another site, or to another fixbond. */
export function checkChallenge(message: string, own: { url: string; name: string; address: string }): void {
  const lines = message.split("\n");
  const field = (name: string): string | undefined => {
    const found = lines.filter((line) => line.startsWith(`${name}: `));
    return found.length === 1 ? found[0]?.slice(name.length + 2) : undefined;
  };
  const service = field("Service") ?? "";
  if (
    !message.startsWith("fixbond: ") ||
    field("Account") !== own.name ||
    field("Wallet") !== own.address ||
    !URL.canParse(service)
  ) {
    throw mismatch("The service asks for a signature of something other than a proof of your wallet.");
  }
  // On its own host, or through a tunnel, a service goes by another address than its public one.
  if (isLoopback(own.url) || baseOf(service) === baseOf(own.url)) return;
  throw new Refusal("WRONG_SERVICE", `The message to sign is for ${service}, and you are talking to ${own.url}.`, {
    hint: "If that is this service's address, give it as --server. Otherwise its operator must set its public URL.",
  });
}
