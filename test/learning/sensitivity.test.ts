import { expect, test } from "vitest";
import { Random } from "../../shared/core/numerics/random.ts";
import { SensitivitySchema } from "../../shared/features/learning/sensitivity-schemas.ts";
import { volMarket } from "../../shared/quant/training/sample-chain.ts";
import { syntheticMarket } from "../../shared/quant/training/synthetic-market.ts";
import { SKEWED_MARKET } from "../support/jobs.ts";
import { learningApi } from "../support/learning.ts";

const api = learningApi();
const regime = { longVol: 0.22, frontVol: 0.18, reversion: 3, correlation: -0.6 };
const dense = volMarket(syntheticMarket(new Random(5), { regime, expiries: 6, strikesPerExpiry: 40 }));
const weighted = (market) => ({
  ...market,
  quotes: market.quotes.map((quote, i) => ({ ...quote, weight: 1 + (i % 3) })),
});
const sensitivity = async ({ id }) => SensitivitySchema.parse(await api.get(`/v1/calibrations/${id}/sensitivity`));

function bumped(market, direction, size) {
  return {
    ...market,
    quotes: market.quotes.map((quote, i) => ({ ...quote, impliedVol: quote.impliedVol + size * direction[i] })),
  };
}

test("Black-Scholes' sigma is the weighted mean vol, so each gradient is the quote's share of the weight, to 5e-6", async () => {
  const { optimum } = await sensitivity(await api.calibrate(weighted(SKEWED_MARKET), { model: "black-scholes" }));
  expect(optimum.gradients.sigma).toEqual(SKEWED_MARKET.quotes.map((_, i) => expect.closeTo((1 + (i % 3)) / 42, 5)));
});

test.each([
  ["sparse", SKEWED_MARKET],
  ["dense", weighted(dense)],
])("both gradients foretell a new calibration of a bumped %s chain, to 2%% of their size", async (_, market) => {
  const found = await sensitivity(await api.calibrate(market));
  const random = new Random(1);
  const direction = market.quotes.map(() => random.normal());
  const size = 2e-4;
  const refit = {
    network: async (moved) => (await api.calibrate(moved, { polish: false, store: false })).parameters,
    optimum: async (moved) => (await sensitivity(await api.calibrate(moved))).optimum.parameters,
  };
  for (const [source, parametersOn] of Object.entries(refit)) {
    const [up, down] = [
      await parametersOn(bumped(market, direction, size)),
      await parametersOn(bumped(market, direction, -size)),
    ];
    for (const [name, gradient] of Object.entries(found[source].gradients)) {
      const foretold = found.quotes.reduce((sum, { index }, i) => sum + gradient[i] * direction[index], 0);
      expect(Math.abs((up[name] - down[name]) / (2 * size) - foretold), `${source} ${name}`).toBeLessThanOrEqual(
        0.02 * Math.hypot(...gradient),
      );
    }
  }
});

test("a shifted market has the gradients of the market that it stands for, to 0.005", async () => {
  const shift = 0.02;
  const lowered = {
    underlying: "RATE",
    asOf: "2026-06-01",
    shift,
    forwards: [0.1, 0.5, 1.5].map((expiry) => ({ expiry, forward: 0.01 - shift })),
    quotes: SKEWED_MARKET.quotes.map((quote) => ({ ...quote, strike: quote.strike / 1e4 - shift })),
  };
  const { gradients } = (await sensitivity(await api.calibrate(lowered))).optimum;
  const plain = (await sensitivity(await api.calibrate(SKEWED_MARKET))).optimum.gradients;
  expect(gradients.rho).toEqual(plain.rho.map((slope) => expect.closeTo(slope, 2)));
});

test("a fixed parameter does not move, and the report draws the others", async () => {
  const calibration = await api.calibrate(SKEWED_MARKET, { fixed: { kappa: 2 } });
  const { optimum, network } = await sensitivity(calibration);
  expect(new Set([...optimum.gradients.kappa, ...network.gradients.kappa])).toEqual(new Set([0]));
  const { text } = await api.send("GET", `/v1/calibrations/${calibration.id}/report`);
  expect([text.includes("rho, network"), text.includes("kappa, network")]).toEqual([true, false]);
});

test.each(["merton", "heston", "bates"])(
  "%s on one expiry, where little is identified, has finite gradients",
  async (model) => {
    const quotes = dense.quotes.filter(({ expiry }) => expiry === dense.quotes[0].expiry);
    const { optimum } = await sensitivity(await api.calibrate({ ...dense, quotes }, { model }));
    expect(Object.values(optimum.gradients)[0]).toHaveLength(quotes.length);
  },
);

test("a model with no Fourier pricer is refused by name", async () => {
  const { id } = await api.calibrate(SKEWED_MARKET, { model: "svi" });
  const { status, body } = await api.send("GET", `/v1/calibrations/${id}/sensitivity`);
  expect([status, body.detail]).toEqual([422, expect.stringMatching(/heston.*not for svi/)]);
});
