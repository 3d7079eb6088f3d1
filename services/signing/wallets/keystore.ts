import { z } from "zod";
import { Refusal } from "../../verdict/diagnostic.js";
import { MIN_PASSPHRASE } from "../keys/root-file.js";

// It takes 128 MiB. The library's default has r = 1, which RFC 7914 forbids at this n, so other programs refuse it.
const SCRYPT = { n: 2 ** 17, r: 8, p: 1 };
// A file names its own costs. These admit geth's, and keep a damaged file from taking minutes or gigabytes.
const MOST_SCRYPT_WORK = 2 ** 22;
const MOST_ITERATIONS = 2_000_000;

const bytes = (size: string) => z.string().regex(new RegExp(`^(?:[0-9a-fA-F]{2}){${size}}$`));
const derived = { dklen: z.literal(32), salt: bytes("1,256") };
const cipher = z.object({
  cipher: z.literal("aes-128-ctr"),
  ciphertext: bytes("32"),
  cipherparams: z.object({ iv: bytes("16") }),
  mac: bytes("32"),
});

const cryptoSchema = z.discriminatedUnion("kdf", [
  cipher.extend({
    kdf: z.literal("scrypt"),
    kdfparams: z
      .object({ ...derived, n: z.int().min(2), r: z.int().min(1), p: z.int().min(1) })
      .refine(({ n, r, p }) => n * r * p <= MOST_SCRYPT_WORK && (n & (n - 1)) === 0),
  }),
  cipher.extend({
    kdf: z.literal("pbkdf2"),
    kdfparams: z.object({ ...derived, prf: z.literal("hmac-sha256"), c: z.int().min(1).max(MOST_ITERATIONS) }),
  }),
]);

const outer = z.object({
  version: z.literal(3),
  address: z
    .string()
    .regex(/^(0x)?[0-9a-fA-F]{40}$/)
    .optional(),
});

/** Web3 Secret Storage, version 3. ethers writes `Crypto` with a capital. */
export const keystoreSchema = z.union([
  outer.extend({ crypto: cryptoSchema }),
  outer.extend({ Crypto: cryptoSchema }).transform(({ Crypto, ...rest }) => ({ ...rest, crypto: Crypto })),
]);

export type Keystore = z.infer<typeof keystoreSchema>;

export async function encryptKeystore(secret: string, password: string): Promise<object> {
  if ([...password].length < MIN_PASSPHRASE) {
    throw new Refusal("PASSPHRASE_TOO_SHORT", `The passphrase has fewer than ${MIN_PASSPHRASE} characters.`, {
      hint: "Use several random words.",
    });
  }
  const { encrypt, scryptAsync } = await import("ox/Keystore");
  const [key, options] = await scryptAsync({ password: password.normalize("NFKC"), ...SCRYPT });
  return encrypt(`0x${secret}`, key, options);
}

export async function decryptKeystore({ crypto }: Keystore, passphrase: string): Promise<string> {
  const { decrypt, toKeyAsync } = await import("ox/Keystore");
  const keystore = { crypto, id: "", version: 3 } as const;
  // Keyboards differ in how they spell an accent. ethers normalises it, as fixbond does, but geth takes it as typed.
  for (const password of new Set([passphrase.normalize("NFKC"), passphrase])) {
    try {
      return decrypt(keystore, await toKeyAsync(keystore, { password })).slice(2);
    } catch {
      continue;
    }
  }
  throw new Refusal("PASSPHRASE_WRONG", "The passphrase is wrong, or the wallet's file was altered.", {
    hint: "Try again, or use a backup of the file.",
  });
}
