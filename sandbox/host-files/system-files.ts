import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { librariesOf } from "./stage.js";

/** What tests commonly start. Those that the host lacks are left out. */
const PROGRAMS = `[ awk base64 basename bash cat chmod cmp cp cut date dd df diff dirname du echo env expr false find
  getconf grep gzip head hostname id kill ldconfig ln locale ls md5sum mkdir mkfifo mktemp mv nice nohup nproc od printenv
  printf pwd readlink realpath rm rmdir sed seq sh sha1sum sha256sum sleep sort stat stty tail tar tee test timeout touch
  tr true uname uniq wc which whoami xargs yes`.split(/\s+/);

/** What a manylinux wheel may expect of the system, but for the graphical libraries. */
const LIBRARIES =
  `libanl.so.1 libatomic.so.1 libcrypt.so.1 libdl.so.2 libexpat.so.1 libgcc_s.so.1 libm.so.6 libmvec.so.1
  libnsl.so.1 libpthread.so.0 libresolv.so.2 librt.so.1 libstdc++.so.6 libutil.so.1 libz.so.1`.split(/\s+/);

const DATA = ["/etc/ld.so.cache", "/usr/lib/locale/C.utf8", "/usr/lib/locale/C.UTF-8", "/usr/share/zoneinfo"];

/** The host's files that a container's image and a microVM's guest hold, with all that `tools` need. */
export async function systemFiles(tools: readonly string[]): Promise<string[]> {
  const folders = ["/usr/bin", "/bin", "/usr/sbin", "/sbin"];
  const programs = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).filter(existsSync);
  const loaded = await librariesOf([...tools, ...programs]);
  const libraries = [...new Set(loaded.map(dirname))].flatMap((folder) => LIBRARIES.map((name) => join(folder, name)));
  return [...new Set([...programs, ...loaded, ...libraries, ...DATA])].filter(existsSync);
}
