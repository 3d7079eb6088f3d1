import type { PythonEnvironment } from "../../../sandbox/environment/python-environment.js";
import type { Sandbox } from "../../../sandbox/sandbox.js";
import type { Task } from "../task/task.js";
import { pytestPrograms } from "./pytest-programs.js";
import { PytestTranscript } from "./pytest-transcript.js";
import type { TestRunner } from "./test-runner.js";

export interface Workplace {
  readonly sandbox: Sandbox;
  readonly environment: PythonEnvironment;
  readonly signal?: AbortSignal | undefined;
}

export function pytestRunner(task: Task, { sandbox, environment, signal }: Workplace): TestRunner {
  const programsFor = pytestPrograms(task);
  return {
    async run(session) {
      const transcript = new PytestTranscript(session);
      const onEvent = (line: string): void => transcript.add(line);
      return transcript.result(
        await sandbox.run({ ...programsFor(session), environment, limits: session.limits, onEvent, signal }),
      );
    },
  };
}
