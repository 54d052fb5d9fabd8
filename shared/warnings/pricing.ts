export const PRICING_WARNINGS = {
  extrapolated: "An expiry is over a tenth beyond the calibration's last.",
  "other-date": "The prices are as of another date than the calibration.",
  "european-exercise":
    "The calibration does not record its market's exercise, and options without one are priced as European. Or a book has a European option on an American market.",
  "early-exercise-added":
    "Black-Scholes's value of early exercise is added to the model's European price, as the model has no pricer of it.",
  "imprecise-leverage": "The leverage function of heston-slv misses the surface's vols by over 0.5% of themselves.",
  "imprecise-local-vol":
    "The local vol that stands for svi or sabr misses the smiles' vols by over 0.5% of themselves.",
  "smile-held-by-moneyness":
    "Under sabr with beta below 1, the Greeks of books, barriers and early exercise hold the smile by moneyness, and not the parameters.",
  "grid-unsettled": "Finite differences did not reach the tolerance on their finest grid.",
  "unusual-carry": "Spot and a forward imply a yield of over 15% a year.",
};
