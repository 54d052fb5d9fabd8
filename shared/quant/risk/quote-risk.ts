// Risk to the quoted vols, which goes through a refit and so means the same under every model.
import { cached, chunked, indices } from "../../core/numerics/lists.ts";
import type { Book } from "../pricers/monte-carlo/book.ts";
import type { Process } from "../pricers/monte-carlo/process.ts";
import { spotScaled } from "./curves.ts";
import { liveTrades, type NamedScenario, type Sensitivity, type Study, type Term, withAsset } from "./sensitivity.ts";

/** The quotes behind one asset's model. */
export interface Quotes {
  expiries: number;
  /** Their usual vol. */
  level: number;
  /** Whether a few parameters fit all the expiries together, where a local vol follows each. */
  isParametric: boolean;
  /** The process that is fitted once these amounts are added to the vols of each expiry. */
  refit(shifts: readonly number[]): Promise<Process>;
}

/** An expiry's quotes move by this share of the usual vol: half a point at 20%, which is far above a fit's tolerance. */
const QUOTE_BUMP = 0.025;
/** Neighbouring expiries share a refit, and a study of this many still takes only seconds. */
const EXPIRIES_PER_STUDY = 8;

/** A multiple of the bump, and the weights of the slope that it gives in the vega and in its bias. */
type Step = Record<"multiple" | "weight" | "bias", number>;
const DOUBLED: Step[] = [
  { multiple: 1, weight: 1, bias: -1 },
  { multiple: 2, weight: 0, bias: 1 },
];
const BOTH_WAYS: Step[] = [1, -1].map((multiple) => ({ multiple, weight: 1 / 2, bias: multiple / 2 }));

/**
 * Moving one expiry alone would cross its neighbours, and no model could follow. So a step is moved along the expiries:
 * those before it are down by half the bump, and the rest are up. As it passes an expiry, only that one changes, and the
 * changes add up to a parallel shift. The same with twice the bump shows the bias.
 *
 * A parametric fit answers a step by changing its term structure, far from linearly, and doubling the step need not show
 * that. But expiries that cross do it no harm, so half the step is taken both ways up. The mean of the two has no bias of
 * first order, and half their gap counts as the error. The fit spreads that over the expiries, so they pool it.
 */
export function vegaStudies(book: Book, asset: number, { expiries, level, isParametric, refit }: Quotes): Study[] {
  const bump = (QUOTE_BUMP * level) / (isParametric ? 2 : 1);
  const stepAt = (first: number, size: number): NamedScenario => ({
    name: `quotes ${asset} ${first} ${size}`,
    async make() {
      const process = await refit(indices(expiries).map((expiry) => (expiry < first ? -size : size) / 2));
      return withAsset(book.assets, asset, { process });
    },
  });
  const trades = liveTrades(book, asset);
  const between = (from: number, to: number, steps: readonly Step[]): Term[] =>
    [1, -1].flatMap((sign) =>
      steps.map(({ multiple, weight, bias }) => {
        const size = multiple * bump;
        return {
          scenario: stepAt(sign === 1 ? from : to, size),
          weight: (sign * weight) / size,
          bias: (sign * bias) / size,
        };
      }),
    );
  const byExpiry = indices(expiries).map(
    (expiry): Sensitivity => ({
      measure: { name: "vegaByExpiry", asset, expiry },
      terms: between(expiry, expiry + 1, isParametric ? BOTH_WAYS : DOUBLED),
      trades,
      pool: isParametric ? `expiries ${asset}` : undefined,
    }),
  );
  const parallel: Sensitivity = {
    measure: { name: "quoteVega", asset },
    terms: between(0, expiries, DOUBLED),
    trades,
    isByTrade: true,
  };
  // The parallel shift shares refits with the first expiry.
  return chunked([parallel, ...byExpiry], EXPIRIES_PER_STUDY).map((some) => ({
    book,
    sensitivities: some,
    pathSets: book.assets.length + 2 * some.length + 1,
  }));
}

/** The change in value when every spot moves by a share of itself, and every quoted vol by an amount. */
export function ladderStudies(
  book: Book,
  spotShifts: readonly number[],
  volShifts: readonly number[],
  quotesOf: (asset: number) => Quotes,
): Study[] {
  const trades = liveTrades(book);
  return volShifts.map((volShift) => {
    const refitted = new Map<number, Promise<Process[]>>();
    const processesAt = (shift: number): Promise<Process[]> => {
      const refit = (_: unknown, asset: number): Promise<Process> =>
        quotesOf(asset).refit(indices(quotesOf(asset).expiries).map(() => shift));
      return cached(refitted, shift, () => Promise.all(book.assets.map(refit)));
    };
    const scenarioAt = (spotShift: number, shift: number): NamedScenario => ({
      name: `ladder ${spotShift} ${shift}`,
      async make() {
        // A shifted refit is compared with an unshifted one, so that no difference between two fits is taken for risk.
        const processes = volShift === 0 ? book.assets.map(({ process }) => process) : await processesAt(shift);
        const assets = book.assets.map((asset, i) => ({ process: processes[i], curve: spotScaled(asset, spotShift) }));
        return { assets };
      },
    });
    const sensitivities = spotShifts.map((spotShift): Sensitivity => {
      const terms = [
        { scenario: scenarioAt(spotShift, volShift), weight: 1 },
        { scenario: scenarioAt(0, 0), weight: -1 },
      ];
      return { measure: { name: "ladder", spotShift, volShift }, terms, trades };
    });
    return { book, sensitivities, pathSets: (volShift === 0 ? 1 : 2) * book.assets.length };
  });
}
