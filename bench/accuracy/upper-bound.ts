/** Clopper and Pearson's one-sided 95% bound: the rate at which so few events would be seen one time in twenty. */
export function upperBound(events: number, trials: number): number {
  if (events >= trials) return 1;
  let [low, high] = [0, 1];
  while (high - low > 1e-9) {
    const rate = (low + high) / 2;
    if (chanceOfAtMost(events, trials, rate) > 0.05) low = rate;
    else high = rate;
  }
  return high;
}

function chanceOfAtMost(events: number, trials: number, rate: number): number {
  let [sum, logTerm] = [0, trials * Math.log1p(-rate)];
  for (let count = 0; count <= events; count++) {
    sum += Math.exp(logTerm);
    logTerm += Math.log(((trials - count) / (count + 1)) * (rate / (1 - rate)));
  }
  return sum;
}
