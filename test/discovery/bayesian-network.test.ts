import { expect, test } from "vitest";
import { fitBayesianNetwork, probabilities } from "../../shared/core/networks/bayesian-network.ts";
import { Random } from "../../shared/core/numerics/random.ts";
import { combine } from "../../shared/quant/discovery/combination.ts";

/** Rises at even odds, and witnesses who are each right so often, independently. */
function witnessed(rows, accuracies, seed = 1) {
  const random = new Random(seed);
  const rises = Uint8Array.from({ length: rows }, () => Number(random.chance(0.5)));
  const signals = accuracies.map((accuracy) =>
    Float64Array.from(rises, (rise) => (random.chance(accuracy) === !!rise ? 1 : -1)),
  );
  const prices = new Float64Array(rows + 1);
  for (const [row, rise] of rises.entries()) prices[row + 1] = prices[row] + 2 * rise - 1;
  return { rises, signals, prices };
}
const at = (network, ...values) =>
  probabilities(
    network,
    values.map((value) => Float64Array.of(value)),
  )[0];

test("independent witnesses multiply the odds as Bayes's rule has it, within 0.015", () => {
  const { rises, signals } = witnessed(10_000, [0.6, 0.7]);
  const network = fitBayesianNetwork(signals, rises);
  expect(network.nodes.map(({ parent }) => parent)).toEqual([undefined, undefined]);
  expect(Math.abs(at(network, 1, 1) - 0.42 / (0.42 + 0.12))).toBeLessThan(0.015);
  expect(Math.abs(at(network, 1, -1) - 0.18 / (0.18 + 0.28))).toBeLessThan(0.015);
});

test("a witness who is heard three times counts once, within 0.005", () => {
  const {
    rises,
    signals: [signal],
  } = witnessed(5000, [0.6]);
  const thrice = fitBayesianNetwork([signal, signal, signal.map((value) => -value / 2)], rises);
  expect(at(thrice, 1, 1, -0.5)).toBeCloseTo(at(fitBayesianNetwork([signal], rises), 1), 2);
});

test.each([
  [[-1, 0, 0, 0, 0, 1]],
  [[-1, 0, 1, 1, 1, 1]],
  [[-1, -1, -1, -1, -1, 0, 1]],
  [[-1, -1, -1, 0, 1, 1, 1]],
  [[-1, 0, 0, 0, 1, 1, 1]],
  [[-1, -1, -1, 0, 0, 0, 0, 1]],
])("short, flat and long are kept apart in %j", (values) => {
  const { nodes } = fitBayesianNetwork([Float64Array.from(values)], new Uint8Array(values.length));
  expect(nodes[0].cuts).toEqual([-1, 0]);
});

test("a combination beats each of its rules on rows held out, and noise is seldom significant", () => {
  const { signals, prices } = witnessed(4000, [0.6, 0.6, 0.6]);
  const { logLoss, logLossesAlone, isSignificant } = combine(signals, prices);
  expect([logLoss < Math.min(...logLossesAlone), isSignificant]).toEqual([true, true]);
  const noises = Array.from({ length: 20 }, (_, seed) => witnessed(400, [0.5, 0.5], seed));
  expect(noises.filter(({ signals, prices }) => combine(signals, prices).isSignificant).length).toBeLessThanOrEqual(1);
  expect(() => combine(signals, new Float64Array(4001))).toThrow(/moves in 0/);
});
