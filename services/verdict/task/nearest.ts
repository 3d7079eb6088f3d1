/** The word that `typed` most likely stands for, if any is close. */
export function nearest(typed: string, words: readonly string[]): string | undefined {
  const plain = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, "");
  const wanted = plain(typed.slice(0, 64));
  const ranked = words.map((word) => {
    const related = wanted.length >= 4 && (plain(word).includes(wanted) || wanted.includes(plain(word)));
    return { word, distance: Math.min(editDistance(wanted, plain(word)), related ? 2 : Infinity) };
  });
  return ranked.sort((a, b) => a.distance - b.distance).find(({ distance }) => distance <= 2)?.word;
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (const [index, char] of [...from].entries()) {
    const next = [index + 1];
    for (let column = 0; column < to.length; column++) {
      const replace = (row[column] ?? 0) + (char === to[column] ? 0 : 1);
      next.push(Math.min(replace, (row[column + 1] ?? 0) + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return row[to.length] ?? 0;
}
