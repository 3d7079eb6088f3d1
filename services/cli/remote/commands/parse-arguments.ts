import { InvalidArgumentError } from "commander";

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function parseDigest(text: string): string {
  const [, digits] = /^(?:0x)?([0-9a-f]{64})$/.exec(text.trim().toLowerCase()) ?? [];
  if (digits === undefined) throw new InvalidArgumentError("Give all of its 64 hex digits.");
  return digits;
}

export function isUuid(text: string): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);
}

export function parseUuid(text: string): string {
  if (!isUuid(text.trim())) throw new InvalidArgumentError("Give the id as `list` shows it.");
  return text.trim().toLowerCase();
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}
