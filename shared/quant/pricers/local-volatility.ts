/** The diffusion dx = −v/2 dt + √v dW of x = ln(spot / forward), where the variance v depends on the time and on x. */
export interface LocalVolatility {
  /** The times, rising, at which v changes. It is constant in time up to each, and after the last. */
  times: readonly number[];
  /** Writes the annual variance at each x. At one of `times` it is that of the stretch which ends there. */
  variances(years: number, logMoneyness: Float64Array, into: Float64Array): void;
  /** As it stands after a time, where some of its variance is tied to dates and not to the time to expiry. */
  later?(years: number): LocalVolatility;
}
