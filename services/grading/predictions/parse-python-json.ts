const STRING_OR_NON_NUMBER = /("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity/gs;

/** Parses JSON as Python writes it. `NaN`, which pandas puts for a missing value, and the infinities become null. */
export function parsePythonJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
    return JSON.parse(text.replace(STRING_OR_NON_NUMBER, (_, string?: string) => string ?? "null"));
  }
}
