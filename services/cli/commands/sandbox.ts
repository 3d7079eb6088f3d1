import { Argument, type Command } from "commander";
import { examples, printJson, printLines } from "../output.js";
import { watched } from "../watched.js";

export function registerSandbox(program: Command): void {
  program
    .command("sandbox")
    .description("prepare a back end that isolates code")
    .command("build")
    .description("build a back end's image from this system's packages, and try it; first use builds it too")
    .addArgument(new Argument("<name>", "the back end").choices(["container", "microvm"]))
    .option("--json", "print one JSON object")
    .addHelpText("after", examples("fixbond sandbox build container", "fixbond sandbox build microvm"))
    .action(async (name: "container" | "microvm", { json }: { json?: true }) => {
      const build =
        name === "container"
          ? (await import("../../../sandbox/container/build-container.js")).buildContainer
          : (await import("../../../sandbox/microvm/build-microvm.js")).buildMicrovm;
      const { summary, ...built } = await watched(({ home, progress, signal }) =>
        build({ home, signal, onProgress: (text) => progress.step(text) }),
      );
      if (json) printJson(built);
      else printLines([`The ${name} sandbox is ready: ${summary}`, `Image: ${built.image}`, `Folder: ${built.folder}`]);
    });
}
