import { heston } from "../heston/cumulant.ts";
import { cumulantOf, hasMomentAfter, riccati, riccatiStep } from "../heston/riccati.ts";
import type { PiecewiseFourierModel } from "../piecewise.ts";

const { v0, kappa, theta, sigma, rho } = heston.parameters;

/** Mikhailov and Nögel, "Heston's stochastic volatility model: implementation, calibration and some extensions" (2003). */
export const piecewiseHeston: PiecewiseFourierModel<"v0" | "kappa", "theta" | "sigma" | "rho"> = {
  name: "piecewise-heston",
  description: "Heston's model, with theta, sigma and rho constant within each of a few pieces of time.",
  parameters: { v0, kappa },
  termStructure: {
    name: "pieces",
    description: "The parameters up to each time. The last piece holds for ever.",
    time: "until",
    columns: { theta, sigma, rho },
  },
  constant: heston,

  cumulant({ v0, kappa }, periods, z) {
    const [last, ...earlier] = periods.toReversed();
    let affine = riccatiStep(riccati({ ...last, kappa }, z), last.years);
    for (const period of earlier) affine = riccatiStep(riccati({ ...period, kappa }, z), period.years, affine);
    return cumulantOf(affine, v0);
  },

  hasMoment: ({ kappa }, periods, order) =>
    hasMomentAfter(
      periods.map(({ years, theta, sigma, rho }) => ({ piece: { kappa, theta, sigma, rho }, years })),
      order,
    ),

  indicators: ({ singles: { kappa }, pieces }) => ({
    fellerMargin: Math.min(...pieces.map(({ theta, sigma }) => 2 * kappa * theta - sigma * sigma)),
  }),
};
