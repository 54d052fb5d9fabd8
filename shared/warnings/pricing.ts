export const PRICING_WARNINGS = {
  extrapolated: "An expiry is over a tenth beyond the calibration's last.",
  "other-date": "The prices are as of another date than the calibration.",
  "european-exercise": "The market says american, and the prices are for European exercise.",
  "unusual-carry": "Spot and a forward imply a yield of over 15% a year.",
};
