/** A sheet of a workbook, with each cell as a CSV file would spell it. */
export interface Sheet {
  name: string;
  rows: string[][];
  /** Whether some cell is a number with a fraction. It is spelt with a point, whatever the workbook's language. */
  hasFractions: boolean;
}
