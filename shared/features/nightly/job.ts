// The nightly run: a shard for each underlying and model, and a round for each page of schedules. No shard reads more
// than its page, so the work is linear in the number of underlyings.

import { indices } from "../../core/numerics/lists.ts";
import type { JobKind, Round } from "../../platform/jobs/kind.ts";
import { SCRATCH } from "../../platform/jobs/records.ts";
import { DocumentType } from "../../platform/storage/documents.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import { type Enrolment, type Outcome, runNight } from "./night.ts";
import { countSchedules, listSchedules } from "./schedules.ts";
import { type Recalibration, RecalibrationRequestSchema, RecalibrationSchema } from "./schemas.ts";

interface Spec {
  asOf: string;
  pages: number;
}

interface State {
  enrolments: Enrolment[];
  nextCursor?: string;
  /** Of the page's schedules that could not be read. */
  warnings?: Outcome["warnings"];
}

/** Schedules to a round. Each of its shards reads them all. */
const PAGE_SIZE = 100;
const PAGE_OUTCOME = new DocumentType<Outcome>("nightly-page", 1);

function merged(outcomes: readonly Outcome[]): Outcome {
  const warnings = outcomes.flatMap((outcome) => outcome.warnings ?? []);
  return {
    calibrations: outcomes.flatMap(({ calibrations }) => calibrations),
    skipped: outcomes.flatMap(({ skipped }) => skipped),
    unusual: outcomes.flatMap(({ unusual }) => unusual),
    ...(warnings.length > 0 && { warnings }),
  };
}

async function pageRound(store: ObjectStore, { pages }: Spec, page: number, cursor?: string): Promise<Round<State>> {
  const { data, nextCursor, warnings } = await listSchedules(store, { limit: PAGE_SIZE, cursor });
  const enrolments = data.flatMap(({ models, ...rest }) => models.map((model) => ({ ...rest, model })));
  const progress = nextCursor ? Math.min((page + 1) / pages, 1) : 1;
  return { shards: Math.max(enrolments.length, 1), state: { enrolments, nextCursor, warnings }, progress };
}

export const recalibrations: JobKind<{ asOf: string }, Spec, State, Outcome, Recalibration> = {
  name: "recalibrations",
  api: {
    operationId: "createRecalibrationJob",
    summary: "Start a nightly run by hand",
    description:
      "A global calibration of every enrolled underlying and model, held near the night before. Running a night again calibrates only what is new or changed.",
    request: RecalibrationRequestSchema,
    result: RecalibrationSchema,
    example: { asOf: "2026-06-01" },
  },

  async plan({ asOf }, { store }) {
    const spec = { asOf, pages: Math.ceil((await countSchedules(store)) / PAGE_SIZE) };
    return { spec, ...(await pageRound(store, spec, 0)) };
  },

  shard: async ({ spec, state: { enrolments }, services }, index) =>
    index < enrolments.length ? runNight(enrolments[index], spec.asOf, services) : merged([]),

  async reduce({ job, spec, round, state, services: { store } }, outputs) {
    const outcomes = [{ ...merged([]), warnings: state.warnings }, ...outputs];
    const keyOf = (page: number): string => `${SCRATCH}${job.id}/pages/${page}`;
    if (state.nextCursor) {
      await PAGE_OUTCOME.write(store, keyOf(round), merged(outcomes));
      return pageRound(store, spec, round + 1, state.nextCursor);
    }
    const earlier = await Promise.all(indices(round).map((page) => PAGE_OUTCOME.require(store, keyOf(page))));
    return { result: { asOf: spec.asOf, ...merged([...earlier, ...outcomes]) } };
  },
};
