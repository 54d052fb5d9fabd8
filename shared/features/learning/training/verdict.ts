// The gate. The broad set picks how much of the tuning to keep; the held-out days then judge that one candidate.

import { fromOnnx, toOnnx, type Weights } from "../../../core/networks/network.ts";
import { openSession } from "../../../core/networks/runtime.ts";
import type { ExogenousInput } from "../../../core/networks/surrogate.ts";
import { FEATURES_VERSION } from "../../../quant/surrogate/features.ts";
import { versionOf } from "../../../quant/surrogate/surrogates.ts";
import { beats, broadMarkets, FEWEST_MARKETS, misses, scoreOf } from "../../../quant/training/gate.ts";
import type { Solved } from "../../../quant/training/learner.ts";
import { blend, withInputs } from "../../../quant/training/tuning.ts";
import { saveNetwork } from "../network-store.ts";
import type { Training } from "../schemas.ts";
import { goLive } from "../surrogates.ts";
import { learnerOf, readMarkets, readParent, startingWeights, type TrainingStep } from "./context.ts";
import { readCheckpoint } from "./tune.ts";

interface Contender {
  weights: Weights;
  inputs: ExogenousInput[];
}

/** Shares of the tuning to try, most first. */
const BLENDS = [0.85, 0.7, 0.55, 0.4, 0.25, 0.15, 0.08];

async function missesOf({ weights, inputs }: Contender, markets: readonly Solved[]): Promise<number[]> {
  const session = await openSession(toOnnx(weights));
  return misses(session, inputs, markets).finally(() => session.release());
}

/** The live network, then each blend. */
async function contenders(step: TrainingStep): Promise<Contender[]> {
  const { survey } = step.state;
  const [parent, tuned] = await Promise.all([readParent(step), readCheckpoint(step)]);
  const start = startingWeights(parent, survey);
  const inputs = survey.regressions.map(({ name, mean, deviation }) => ({ name, mean, deviation }));
  return [
    { weights: fromOnnx(parent.onnx), inputs: parent.record.exogenous ?? [] },
    ...BLENDS.map((share) => ({ weights: blend(start, tuned, share), inputs })),
  ];
}

/** Each contender's misses on one part of the broad set. */
export async function scoreBroadPart(step: TrainingStep, part: number, size: number): Promise<number[][]> {
  const markets = broadMarkets(await learnerOf(step.spec.model), part, size);
  const found: number[][] = [];
  for (const contender of await contenders(step)) found.push(await missesOf(contender, markets));
  return found;
}

/** Takes out, one by one, the variables that do not clearly help. */
async function prune(
  step: TrainingStep,
  whole: Contender,
  markets: readonly Solved[],
): Promise<{ candidate: Contender; found: number[]; tried: Training["exogenous"] }> {
  let candidate = whole;
  let found = await missesOf(candidate, markets);
  const tried: Training["exogenous"] = [];
  for (const { name, explained } of step.state.survey.regressions.toSorted((a, b) => a.explained - b.explained)) {
    const inputs = candidate.inputs.filter((input) => input.name !== name);
    const lesser = { weights: withInputs(candidate.weights, candidate.inputs, inputs), inputs };
    const without = await missesOf(lesser, markets);
    const kept = beats(found, without);
    tried.push({ name, explained, scoreWithout: scoreOf(without), kept });
    if (!kept) [candidate, found] = [lesser, without];
  }
  return { candidate, found, tried };
}

function objection(found: number[], liveFound: number[], broad: number, liveBroad: number): string | undefined {
  if (found.length < FEWEST_MARKETS) {
    return `The gate needs ${FEWEST_MARKETS} markets on the held-out days, and has ${found.length}. At one market a day that takes ${2 * FEWEST_MARKETS - 1} days`;
  }
  if (!beats(found, liveFound)) return "It does not clearly beat the live network on the held-out days";
  if (broad <= liveBroad) return undefined;
  const [own, live] = [broad, liveBroad].map((score) => (100 * score).toFixed(4));
  return `It is worse than the live network on the broad set, ${own}% against ${live}%. A larger budget may fix that`;
}

function provenance({ job, spec, state: { survey } }: TrainingStep): Training["training"] {
  const span = (days: string[]): string => (days.length > 0 ? `${days.at(-1)}/${days[0]}` : "none");
  const { nearRows, broadRows, steps, seed } = spec;
  return {
    job: job.id,
    data: "Real markets and synthetic ones, model-labelled",
    realMarkets: survey.optima.length,
    realDays: span(survey.training.days),
    heldOutDays: span(survey.heldOut.days),
    nearMarkets: survey.optima.length && nearRows,
    broadMarkets: broadRows,
    steps,
    seed,
  };
}

/** Stores the candidate whatever the verdict, and puts it live if it passes. Safe to repeat. */
export async function judge(step: TrainingStep, parts: number[][][]): Promise<Training> {
  const { job, spec, state, services } = step;
  const [live, ...blends] = await contenders(step);
  const [liveBroad, ...broad] = parts[0].map((_, i) => scoreOf(parts.flatMap((part) => part[i])));
  const holding = broad.findIndex((score) => score <= liveBroad);
  const chosen = holding < 0 ? broad.indexOf(Math.min(...broad)) : holding;

  const markets = await readMarkets(spec.model, state.survey.heldOut.keys, services);
  const liveFound = await missesOf(live, markets);
  const { candidate, found, tried } = await prune(step, blends[chosen], markets);
  const fault = objection(found, liveFound, broad[chosen], liveBroad);
  const verdict = fault ?? "It beats the live network on the held-out days, and is no worse on the broad set";

  const onnx = toOnnx(candidate.weights);
  const version = versionOf(spec.model, onnx);
  const current = { version: spec.parent, score: scoreOf(liveFound), broadScore: liveBroad };
  const scores = { score: scoreOf(found), broadScore: broad[chosen] };
  const training = { ...provenance(step), heldOutMarkets: markets.length, blend: BLENDS[chosen] };
  const seen = [(await readParent(step)).record.trainedThrough, state.survey.training.days.at(0)];
  await saveNetwork(services.commonStore, spec.model, onnx, {
    format: 1,
    version,
    featuresVersion: FEATURES_VERSION,
    exogenous: candidate.inputs,
    training,
    scores: { ...scores, parentScore: current.score, parentBroadScore: liveBroad },
    createdAt: job.createdAt,
    parent: spec.parent,
    trainedThrough: seen.filter(Boolean).sort().at(-1),
    judgedThrough: state.survey.heldOut.days[0],
    passedGate: !fault,
    verdict,
  });

  const promoted = !fault && (await goLive(spec.model, spec.release, [version, ...spec.release.versions], services));
  return {
    promoted,
    verdict: fault || promoted ? verdict : "It passed, but the live network changed while it trained: train again",
    candidate: { version, ...scores },
    current,
    exogenous: tried,
    training,
  };
}
