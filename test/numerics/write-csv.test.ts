import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { writeCsv } from "../../shared/core/tables/write-csv.ts";

test("numbers keep their sign and every digit, and a missing one is an empty cell", () => {
  expect(writeCsv(["a", "b", "c", "d"], [[-0.1 - 0.2, Number.NaN, undefined, 'ES,"1"']])).toBe(
    'a,b,c,d\r\n-0.30000000000000004,,,"ES,""1"""\r\n',
  );
});

test("no text starts a formula, breaks a row or reaches a terminal as a control character", () => {
  const unit = fc.constantFrom(..."=+-@＝ ,;\"'a1é\t\r\n\0\x1b\x7f\x9b\u2028\u202e");
  fc.assert(
    fc.property(fc.string({ unit }), fc.string({ unit }), (name, text) => {
      const csv = writeCsv([name, "n"], [[text, 1]]);
      expect(csv.split("\r\n").map((line) => /[\p{Cc}\u2028\u202e]/u.test(line))).toEqual([false, false, false]);
      const rows = Papa.parse(csv, { delimiter: ",", newline: "\r\n", skipEmptyLines: true }).data;
      expect(rows.map((row) => row[1])).toEqual(["n", "1"]);
      for (const [cell] of rows) expect(cell).not.toMatch(/^\s*[=+\-@＝]/);
    }),
    { seed: 1 },
  );
});
