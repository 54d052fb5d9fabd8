// A population keeps, for each niche, the best candidate of each size: the quality-diversity of Mouret and Clune,
// "Illuminating search spaces by mapping elites" (2015). A larger one stays only if it gains more than chance would.
import type { Random } from "../../../core/numerics/random.ts";
import type { Member } from "../../../core/solvers/evolution.ts";
import type { Candidate } from "./sum.ts";
import { EXACT } from "./tuning.ts";

/** Its memory is its size, its niche, its noise, 1 if it is fragile, and how often it has been a parent. */
export type Elite = Member<Candidate>;
const [SIZE, NICHE, NOISE, FRAGILE, CHILDREN] = [0, 1, 2, 3, 4];

export interface Traits {
  size: number;
  niche: number;
  noise: number;
}

const LARGEST_POPULATION = 120;
/** On the front, each unit of size must gain this many times the noise: about what the luckiest of thousands of terms would. */
const FRONT_MARGIN = 4;
/** A fragile formula is on the front only if it fits so many times better, as a true law with a pole would. */
const FRAGILE_HANDICAP = 100;
const TOURNAMENT = 3;
/** In a tournament a unit of size counts as this much in the log of the cost, or on noisy rows as so many times the noise. */
const SIZE_PENALTY = { logCost: 0.1, noises: 12 };
/** A parent counts as this much larger each time that the number of its children grows e-fold. */
const WEARINESS = 3;
/** Above 1, it favours small parents, whose children are cheaper. */
const SMALLNESS = 1.3;

export function eliteOf(point: Candidate, cost: number, { size, niche, noise }: Traits, isFragile: boolean): Elite {
  return { point, cost, memory: [size, niche, noise, Number(isFragile), 0] };
}

const bySize = (members: readonly Elite[]): Elite[] =>
  members.toSorted((a, b) => a.memory[SIZE] - b.memory[SIZE] || a.cost - b.cost);

/** Those that no smaller one matches, best first. */
export function frontOf(members: readonly Elite[]): Elite[] {
  const front: Elite[] = [];
  const charged = ({ cost, memory }: Elite): number =>
    cost < EXACT ? 0 : cost * (memory[FRAGILE] ? FRAGILE_HANDICAP : 1);
  for (const member of bySize(members)) {
    const [last] = front;
    const growth = last ? member.memory[SIZE] - last.memory[SIZE] : 0;
    if (last && charged(member) + (charged(member) && FRONT_MARGIN * growth * member.memory[NOISE]) >= charged(last))
      continue;
    if (last && growth === 0) front.shift();
    front.unshift(member);
  }
  return front;
}

/** Whether no member of its niche is as small, as sound and as good. */
export function hasPlaceIn(
  population: readonly Elite[],
  cost: number,
  { size, niche, noise }: Traits,
  isFragile: boolean,
): boolean {
  return !population.some(
    ({ cost: rival, memory }) =>
      memory[NICHE] === niche &&
      memory[FRAGILE] <= Number(isFragile) &&
      memory[SIZE] <= size &&
      rival <= cost + (size - memory[SIZE] + 0.5) * noise,
  );
}

/** The lowest cost of any smaller member. */
export function costToBeat(population: readonly Elite[], size: number): number {
  return population.reduce(
    (least, { cost, memory }) => (memory[SIZE] < size ? Math.min(least, cost) : least),
    Infinity,
  );
}

/** Smallest first: those that beat every smaller member of their niche, and of them the nearest to the front. */
export function survivors(members: readonly Elite[]): Elite[] {
  const leaders = new Map<number, Elite>();
  const kept: { member: Elite; lag: number }[] = [];
  /** Among the sound, and among all. */
  const lowest = [Infinity, Infinity];
  for (const member of bySize(members)) {
    const { cost, memory } = member;
    const key = 2 * memory[NICHE] + memory[FRAGILE];
    const leader = leaders.get(key);
    if (leader && cost + (memory[SIZE] - leader.memory[SIZE]) * memory[NOISE] >= leader.cost) continue;
    leaders.set(key, member);
    for (let kind = memory[FRAGILE]; kind < 2; kind++) lowest[kind] = Math.min(lowest[kind], cost);
    kept.push({ member, lag: cost / (lowest[memory[FRAGILE]] || 1) });
  }
  if (kept.length <= LARGEST_POPULATION) return kept.map(({ member }) => member);
  const limit = Float64Array.from(kept, ({ lag }) => lag).sort()[LARGEST_POPULATION];
  return kept.filter(({ lag }) => lag < limit || lag <= 1).map(({ member }) => member);
}

function demerit({ cost, memory }: Elite): number {
  const perSize = Math.min(SIZE_PENALTY.logCost, (SIZE_PENALTY.noises * memory[NOISE]) / cost);
  return Math.log(cost + EXACT) + perSize * (memory[SIZE] + WEARINESS * Math.log1p(memory[CHILDREN]));
}

/** The winner of a tournament among members of about one size. It is counted as a parent once more. */
export function parentOf(population: readonly Elite[], random: Random): Candidate {
  const centre = Math.floor(population.length * random.uniform() ** SMALLNESS);
  const reach = 1 + population.length / 8;
  let winner = population[centre];
  for (let round = 1; round < TOURNAMENT; round++) {
    const rival = population[Math.round(centre + random.uniform(-reach, reach))] ?? winner;
    if (demerit(rival) < demerit(winner)) winner = rival;
  }
  winner.memory[CHILDREN]++;
  return winner.point;
}
