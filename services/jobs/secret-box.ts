import { createHmac } from "node:crypto";
import { decrypt, encrypt } from "../gate/tasks/store/cipher.js";
import { openMasterKey } from "../gate/tasks/store/master-key.js";
import type { Database } from "../store/database.js";
import type { Parts } from "./parts.js";

const IDENTITY = ["secret_box"] as const;

/** Encrypts the API's own secrets. What is sealed for one `purpose` opens for no other. */
export interface SecretBox {
  seal(purpose: string, text: string): Buffer;
  open(purpose: string, sealed: Buffer): string;
  /** 64 hex digits that only this service can work out from `purpose`. */
  derive(purpose: string): string;
}

const boxes = new WeakMap<Database, SecretBox>();

/** Its keys derive from the task store's, so that there is one file to back up and to give to each server. */
export async function openSecretBox({ db, home }: Pick<Parts, "db" | "home">): Promise<SecretBox> {
  const box = boxes.get(db) ?? boxUnder(await openMasterKey(db, home));
  boxes.set(db, box);
  return box;
}

function boxUnder(master: Buffer): SecretBox {
  const keyFor = (purpose: string): Buffer => createHmac("sha256", master).update(`secret box ${purpose}`).digest();
  return {
    seal: (purpose, text) => encrypt(keyFor(purpose), IDENTITY, Buffer.from(text)),
    open: (purpose, sealed) => decrypt(keyFor(purpose), IDENTITY, sealed).toString(),
    derive: (purpose) => createHmac("sha256", master).update(`derived ${purpose}`).digest("hex"),
  };
}
