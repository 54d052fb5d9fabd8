export const SMILES_WARNINGS = {
  "arbitrage-prevented": "A constraint against arbitrage held the fit back.",
  "arbitrage-in-parameters": "The slices admit arbitrage.",
  "shape-borrowed": "An expiry has too few strikes for a smile, and takes its shape from its neighbours.",
  "negative-density": "Hagan's expansion gives a negative density.",
  "events-ignored": "The model's parameters do not change in time, so it cannot hold an event on its date.",
  "event-not-sized": "An event has no move, and none could be implied.",
  "event-too-large": "The expiries around an event leave less variance than its move needs.",
  "misfit-nearby": "Near a strike that is priced, the calibration misses its quotes.",
  "beyond-quoted-strikes": "A strike that is priced lies beyond those that were fitted.",
  "marks-absent": "Some marks are left out, because the model gives no vol at their strikes.",
  undiscounted: "The market gave no interest rate, so prices are paid at expiry.",
};
