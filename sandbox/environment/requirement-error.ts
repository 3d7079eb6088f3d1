/** The task asks for something that cannot be installed. Unlike a HostError, another try would not help. */
export class RequirementError extends Error {
  override readonly name = "RequirementError";
}
