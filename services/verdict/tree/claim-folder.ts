import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { Refusal } from "../diagnostic.js";
import { fileRefusal } from "./file-refusal.js";

/** Makes sure that a folder exists and is empty. */
export function claimFolder(folder: string): void {
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0) {
      const details = { hint: "Name a new folder, or empty this one first.", path: folder };
      throw new Refusal("FOLDER_NOT_EMPTY", `${folder} is not empty.`, details);
    }
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileRefusal(error, "FOLDER_UNWRITABLE", "write", folder);
  }
}
