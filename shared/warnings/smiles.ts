export const SMILES_WARNINGS = {
  "arbitrage-prevented": "A constraint against arbitrage held the fit back.",
  "arbitrage-in-parameters": "The slices admit arbitrage.",
  "negative-density": "Hagan's expansion gives a negative density.",
};
