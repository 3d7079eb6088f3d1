// The build makes this, with its libraries, into one script that is compiled ahead: dist/judging.cjs.
import { registerCheck } from "../commands/check.js";
import { registerScreen } from "../commands/screen.js";
import { runProgram } from "../run-program.js";

void runProgram((program) => {
  registerCheck(program);
  registerScreen(program);
});
