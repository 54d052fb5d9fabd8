export const CALIBRATION_WARNINGS = {
  "poor-fit": "The weighted RMSE is over a tenth of the mean vol.",
  "outside-spreads": "The model is outside most spreads, of the whole market or of most of its expiries.",
  "quotes-outvoted": "Some quotes disagree with their neighbours, and the surface follows the neighbours.",
  "not-converged": "The optimiser was still improving at its limit of steps.",
  "other-starts-tried": "The network's start was in doubt, so others were tried.",
  "time-budget-spent": "There was no time to try all the other starts.",
  "parameter-on-bound": "A free parameter ended on a bound.",
  "parameter-not-identified": "Very different values of a parameter fit as well.",
  "imprecise-model-vol": "At some quotes the model's price is too near a bound to fix a vol.",
  "flat-optimum": "The fit is flat in some direction, so its sensitivities are approximate.",
  "network-vols": "The vols come from a network, within its measured error.",
  "outside-trained-range": "Some quotes lie outside the network's training.",
};
