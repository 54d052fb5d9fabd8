export const SMILES_WARNINGS = {
  "arbitrage-prevented": "A constraint against arbitrage held the fit back.",
  "arbitrage-in-parameters": "The slices admit arbitrage.",
  "shape-borrowed": "An expiry has too few strikes for a smile, and takes its shape from its neighbours.",
  "negative-density": "Hagan's expansion gives a negative density.",
};
