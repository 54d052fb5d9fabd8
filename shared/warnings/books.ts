export const BOOKS_WARNINGS = {
  "unusual-level": "A level is over five times from the forward.",
  "unusual-decimal": "A coupon, floor, cap or vol is past 100%.",
  "barrier-reached": "Spot is at or past a barrier already.",
  "past-not-watched": "A fixing is past the barrier of a trade that has no `start`, and so does not count.",
  "sparse-fixings": "The fixings of a barrier or lookback that is watched all the time have a gap of over six days.",
  "different-rates": "The underlyings of one instrument have rates that differ by over 1%.",
  "follows-futures-curve": "The path rolls along the curve of futures, and is not that of one future.",
  "heavy-tail": "Spot's upper tail is too heavy to sample.",
  "target-not-met": "The job reached its cap on work, or the precision of early exercise, before the target error.",
  "coarse-time-step": "The time step's bias may pass the standard error.",
  "rare-payoff": "So few paths pay that the standard error is itself uncertain.",
};
