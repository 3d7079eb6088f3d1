/** What has been opened so far. It is closed newest first, and all of it, whatever fails on the way. */
export class Closers {
  private readonly steps: (() => unknown)[] = [];
  private closing: Promise<void> | undefined;

  add(close: () => unknown): void {
    this.steps.push(close);
  }

  /** Passes on what it is to close. */
  keep<Opened extends { close(): unknown }>(opened: Opened): Opened {
    this.add(() => opened.close());
    return opened;
  }

  /** `failed` is told of each step that fails. */
  close(failed: (error: unknown) => void): Promise<void> {
    const closeAll = async (): Promise<void> => {
      for (let step = this.steps.pop(); step; step = this.steps.pop()) {
        try {
          await step();
        } catch (error) {
          failed(error);
        }
      }
    };
    return (this.closing ??= closeAll());
  }
}
