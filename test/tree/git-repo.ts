import { execFileSync } from "node:child_process";
import { scratch } from "./scratch.js";
import { type Files, treeOf } from "./tree-of.js";

const MODES = { file: "100644", executable: "100755", link: "120000" };
const ENV = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", LC_ALL: "C" };

/** A bare repository that lasts for the current test. */
export class GitRepo {
  readonly folder = scratch();
  #commits = 0;

  constructor() {
    this.git(["init", "--quiet", "--bare", "--template="]);
  }

  git(args: readonly string[], input?: Buffer): Buffer {
    return execFileSync("git", ["-C", this.folder, ...args], { env: ENV, input, stdio: "pipe" });
  }

  /** Commits exactly these files, and returns a name for the commit. */
  commit(
    files: Files,
    parents: readonly string[] = [],
    message = "Fix the bug",
    submodules: Record<string, string> = {},
  ): string {
    const name = `c${++this.#commits}`;
    const data = (content: Buffer): Buffer[] => [Buffer.from(`data ${content.length}\n`), content, Buffer.from("\n")];
    const stream = [
      Buffer.from(`commit refs/heads/${name}\ncommitter Dev <dev@example.com> 1700000000 +0000\n`),
      ...data(Buffer.from(message)),
      ...parents.map((parent, index) => Buffer.from(`${index === 0 ? "from" : "merge"} refs/heads/${parent}^0\n`)),
      Buffer.from("deleteall\n"),
      ...[...treeOf(files)].flatMap(([path, { kind, content }]) => [
        Buffer.from(`M ${MODES[kind]} inline ${JSON.stringify(path)}\n`),
        ...data(content),
      ]),
      ...Object.entries(submodules).map(([path, id]) => Buffer.from(`M 160000 ${id} ${path}\n`)),
    ];
    this.git(["fast-import", "--quiet"], Buffer.concat(stream));
    return name;
  }

  diff(before: Files, after: Files, ...options: string[]): Buffer {
    return this.git(["diff", "--binary", ...options, this.commit(before), this.commit(after)]);
  }
}
