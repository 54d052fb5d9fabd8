import type { Random } from "../../shared/core/numerics/random.ts";

/** An edit takes up to this many characters. Now and then it repeats them enough to show a reader that is quadratic. */
const LONGEST_EDIT = 60;
const MOST_REPEATS = 20_000;

// biome-ignore format: one list
const TOKENS = [
  ",", ";", "\t", '"', "\n", "\r\n", " ", "-", ".", "%", "0", "9", "1e999", "nan", "/", ":", "(", ")", "^", "*", "|", "C", "P", "\0", "é",
  "__proto__", "constructor", "Strike", "Bid", "Ask", "IV", "Expiry", "Forward", "Rate", "Date", "put", "3M", "2026-02-30", "max(", "[",
  "{", "}", "<", ">", "?", "=", "ATM", "25D RR", "10Y", "+50bp", "Tenor", "lag(", "barrier",
];
const NUMBERS = [0, -1, 1, 2, 0.5, 0.999, 1e-300, 1e-15, 1e-9, 1e-4, 50, 99, 1e4, 1e9, 1e15, 1e300];
const FACTORS = [-1, 1e-4, 0.01, 0.1, 0.5, 0.9, 1.1, 2, 10, 100, 1e4];

/** Mostly one, since each edit is a further chance of a refusal. */
const editCount = (random: Random): number => random.pick([1, 1, 1, 2, 4]);

const otherNumber = (value: number, random: Random): number =>
  random.chance(0.5) ? random.pick(NUMBERS) : value * random.pick(FACTORS);

/** One number is changed or left out. */
export function withWrongNumber(text: string, random: Random): string {
  const numbers = [...text.matchAll(/(?<![\w.-])-?\d+(\.\d+)?(?![\w.-])/g)];
  if (numbers.length === 0) return text;
  const { index, 0: found } = random.pick(numbers);
  const replacement = random.chance(0.1) ? "" : otherNumber(Number(found), random);
  return text.slice(0, index) + replacement + text.slice(index + found.length);
}

/** An edit that leaves the file well formed, so that it gets past the reader to the mathematics. */
function gentlyEdited(text: string, random: Random): string {
  if (random.chance(0.7)) return withWrongNumber(text, random);
  const lines = text.split("\n");
  const moved = lines.splice(random.below(lines.length), 1 + random.below(3));
  for (let copies = random.below(3); copies > 0; copies--) lines.splice(random.below(lines.length + 1), 0, ...moved);
  return lines.join("\n");
}

function roughlyEdited(text: string, random: Random): string {
  if (random.chance(0.1)) return text.replaceAll(random.pick(TOKENS), random.pick(TOKENS));
  const at = Math.floor(text.length * random.uniform() ** 2);
  const end = at + Math.floor(random.logUniform(1, LONGEST_EDIT)) - 1;
  const piece = random.chance(0.6) ? random.pick(TOKENS) : text.slice(at, end);
  const repeats = random.chance(0.03) ? random.below(MOST_REPEATS) : random.below(3);
  return text.slice(0, at) + piece.repeat(repeats) + text.slice(end);
}

/** Changes numbers and moves lines, or else cuts, repeats, swaps and inserts, now and then at great length. */
export function mutatedText(text: string, random: Random): string {
  const edited = random.chance(0.5) ? gentlyEdited : roughlyEdited;
  let result = text;
  for (let edits = editCount(random); edits > 0; edits--) result = edited(result, random);
  return result;
}

type Tree = Record<string, unknown>;

function fieldsOf(tree: Tree): [parent: Tree, key: string][] {
  return Object.entries(tree).flatMap(([key, value]): [Tree, string][] => [
    [tree, key],
    ...(value && typeof value === "object" ? fieldsOf(value as Tree) : []),
  ]);
}

/** A request with a few fields changed, left out, or given the value of another field. */
export function mutatedRequest(request: object, random: Random): object {
  const result = structuredClone(request) as Tree;
  const fields = fieldsOf(result);
  for (let edits = editCount(random); edits > 0; edits--) {
    const [parent, key] = random.pick(fields);
    const value = parent[key];
    if (random.chance(0.15)) {
      if (Array.isArray(parent)) parent.splice(Number(key), 1);
      else delete parent[key];
    } else if (typeof value === "number") parent[key] = otherNumber(value, random);
    else {
      const alike = fields.map(([other, name]) => other[name]).filter((other) => typeof other === typeof value);
      parent[key] = structuredClone(random.pick(alike));
    }
  }
  return result;
}

export interface Mutator {
  /** Picks one of them. */
  text(...seeds: string[]): string;
  request(seed: object): object;
  /** Changes only one number. */
  number(seed: string): string;
}
