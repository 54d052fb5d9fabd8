import { expect, test } from "vitest";
import { normalCdf } from "../../shared/core/numerics/normal.ts";
import { sobolDirections, sobolPoint } from "../../shared/core/numerics/sobol.ts";
import { Noise } from "../../shared/quant/pricers/monte-carlo/noise.ts";
import { BLOCK, rowAt, viewOf, Workspace } from "../../shared/quant/pricers/monte-carlo/workspace.ts";

test("the first two dimensions put one point in each box of every shape", () => {
  const [x, y] = sobolDirections(2);
  for (let bits = 0; bits <= 8; bits++) {
    const boxes = Array.from({ length: 256 }, (_, i) =>
      [sobolPoint(x, i) % 2 ** bits, sobolPoint(y, i) % 2 ** (8 - bits)].join(),
    );
    expect(new Set(boxes).size).toBe(256);
  }
});

/** For each of `rows` rows, its values over `count` paths. */
function sample(noise, first, rows, count) {
  const values = Array.from({ length: rows }, () => []);
  noise.scramble(1, 0);
  for (let start = 0; start < count; start += BLOCK) {
    noise.draw(start);
    for (const [row, list] of values.entries()) list.push(...viewOf(rowAt(first, row)));
  }
  return values;
}

test("scrambled normals fall one in each slice of equal chance, out to the tails", () => {
  const noise = new Noise([0, 1], new Workspace());
  const [first] = Array.from({ length: 20 }, () => noise.normal());
  for (const normals of sample(noise, first, 20, 4096)) {
    const gaps = normals.sort((a, b) => a - b).map((z, rank) => Math.abs(4096 * normalCdf(z) - rank - 0.5));
    expect(Math.max(...gaps)).toBeLessThan(0.501);
  }
});

test("the bridge gives independent increments on an uneven grid, past the Sobol dimensions", () => {
  const times = Array.from({ length: 201 }, (_, node) => (node / 100) ** 3);
  const noise = new Noise(times, new Workspace());
  const rows = sample(noise, noise.motion(), 200, 8192).map((row, step) =>
    row.map((x) => x / Math.sqrt(times[step + 1] - times[step])),
  );
  const moment = (a, b) => a.reduce((sum, x, path) => sum + x * b[path], 0) / a.length;
  for (let step = 1; step < 200; step++) {
    expect(Math.abs(moment(rows[step], rows[step]) - 1)).toBeLessThan(0.07);
    expect(Math.abs(moment(rows[step], rows[step - 1]))).toBeLessThan(0.05);
  }
});
