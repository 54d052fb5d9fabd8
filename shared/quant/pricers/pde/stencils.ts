// Differences and interpolation on unevenly spaced nodes.

/** Weights on `count` nodes from `first` that give a value at a point, its first derivative and its second. */
export interface Interpolation {
  first: number;
  value: number[];
  slope: number[];
  curvature: number[];
}

const CUBIC = 4;

/** From the cubic through the four nodes around a point. The nodes may rise or fall. */
export function cubicAt(nodes: ArrayLike<number>, point: number): Interpolation {
  const direction = nodes[1] - nodes[0];
  let [low, high] = [1, nodes.length - 3];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((point - nodes[middle]) * direction >= 0) low = middle;
    else high = middle - 1;
  }
  const first = low - 1;
  const weights: Interpolation = { first, value: [], slope: [], curvature: [] };
  for (let i = 0; i < CUBIC; i++) {
    const own = nodes[first + i];
    const p = nodes[first + ((i + 1) % CUBIC)];
    const q = nodes[first + ((i + 2) % CUBIC)];
    const r = nodes[first + ((i + 3) % CUBIC)];
    const scale = 1 / ((own - p) * (own - q) * (own - r));
    const [a, b, c] = [point - p, point - q, point - r];
    weights.value.push(scale * a * b * c);
    weights.slope.push(scale * (a * b + b * c + c * a));
    weights.curvature.push(scale * 2 * (a + b + c));
  }
  return weights;
}

/**
 * Three weights for each node, on the one before it, itself and the next, which give drift·u′ + diffusion·u″. They are
 * central. At an end, u′ is one-sided and u″ is 0.
 */
export function differences(
  nodes: ArrayLike<number>,
  drift: (node: number) => number,
  diffusion: (node: number) => number = () => 0,
): Float64Array {
  const last = nodes.length - 1;
  const weights = new Float64Array(3 * nodes.length);
  weights[2] = drift(nodes[0]) / (nodes[1] - nodes[0]);
  weights[3 * last] = -drift(nodes[last]) / (nodes[last] - nodes[last - 1]);
  for (let i = 1; i < last; i++) {
    const before = nodes[i] - nodes[i - 1];
    const after = nodes[i + 1] - nodes[i];
    const first = drift(nodes[i]);
    const second = 2 * diffusion(nodes[i]);
    weights[3 * i] = (second - first * after) / (before * (before + after));
    weights[3 * i + 2] = (second + first * before) / (after * (before + after));
  }
  for (let i = 0; i <= last; i++) weights[3 * i + 1] = -weights[3 * i] - weights[3 * i + 2];
  return weights;
}
