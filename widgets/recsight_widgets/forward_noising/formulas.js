// The three formulas that a drag needs. Tests hold each to its twin in recsight.adar.

/** One coordinate of x_t, where `signal` is abar_t. */
export const addNoise = (clean, signal, noise) =>
  Math.sqrt(signal) * clean + Math.sqrt(1 - signal) * noise;

/** The first step whose expected score is at or under the level, or -1 if none is. */
export function turningStep(signals, positive, level) {
  if (positive <= level) return 0;
  return level > 0 ? signals.findIndex((signal) => signal <= (level / positive) ** 2) : -1;
}

export function adaptiveStep(score, steps, omega, k) {
  const logit = omega * Math.exp(Math.min(k * score, 700));
  return Math.floor(((1 + Math.tanh(logit / 2)) / 2) * steps);
}
