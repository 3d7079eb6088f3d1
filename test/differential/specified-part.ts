/** A result as plain JSON, without the wording, which each verifier chooses for itself. */
export function specifiedPart(result: object): Record<string, unknown> {
  const members = Object.entries(result).filter(([name]) => name !== "message" && name !== "hint");
  return JSON.parse(JSON.stringify(Object.fromEntries(members)));
}
