import { Argument, type Command } from "commander";
import { examples, printJson, printLines } from "../output.js";
import { watched } from "../watched.js";

export function registerSandbox(program: Command): void {
  program
    .command("sandbox")
    .description("prepare a back end that isolates code")
    .command("build")
    .description("build a back end's image from this system's packages, and try it; first use builds it too")
    .addArgument(new Argument("<name>", "the back end").choices(["microvm"]))
    .option("--json", "print one JSON object")
    .addHelpText("after", examples("fixbond sandbox build microvm"))
    .action(async (_name: string, { json }: { json?: true }) => {
      const { buildMicrovm } = await import("../../../sandbox/microvm/build-microvm.js");
      const { summary, ...built } = await watched(({ home, progress, signal }) =>
        buildMicrovm({ home, signal, onProgress: (text) => progress.step(text) }),
      );
      if (json) printJson(built);
      else printLines([`The microVM is ready: ${summary}`, `Image: ${built.image}`, `Folder: ${built.folder}`]);
    });
}
