/** Whether `text` matches a pattern with `*`, `?` and `[...]`, as in Python's fnmatch. */
export function matchesGlob(text: string, pattern: string): boolean {
  const tokens = pattern.slice(0, 256).match(/\[[^\]]+\]|[^]/g) ?? [];
  // Going back only to the last star keeps the time low for any pattern, which a regular expression would not.
  let [token, char, star, starChar] = [0, 0, -1, 0];
  while (char < text.length) {
    if (tokens[token] === "*") [star, starChar] = [token++, char];
    else if (matchesChar(text.charAt(char), tokens[token] ?? "")) [token, char] = [token + 1, char + 1];
    else if (star === -1) return false;
    else [token, char] = [star + 1, ++starChar];
  }
  return tokens.slice(token).every((rest) => rest === "*");
}

function matchesChar(char: string, token: string): boolean {
  if (token.length <= 1) return token === "?" || token === char;
  const negated = token.startsWith("[!");
  const ranges = token.slice(negated ? 2 : 1, -1).match(/.-.|./g) ?? [];
  return negated !== ranges.some((range) => char >= range.charAt(0) && char <= range.slice(-1));
}
