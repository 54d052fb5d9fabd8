import { expect, test, vi } from "vitest";
import { calibrations } from "../../shared/features/calibrations/job.ts";
import { minimizations } from "../../shared/features/search/minimization-job.ts";
import { getJob, listJobs } from "../../shared/platform/jobs/status.ts";
import { submitJob } from "../../shared/platform/jobs/submit.ts";
import { FaultyCloud } from "../support/faulty-cloud.ts";
import { chain, memoryServices, runJob, SKEWED_MARKET } from "../support/jobs.ts";

vi.hoisted(() => {
  process.env.POWERTOOLS_LOG_LEVEL = "SILENT";
});

const range = { min: -5, max: 5 };
const formula = { expression: "x^2 + y^2 - 3 * cos(5 * x * y)", variables: { x: range, y: range } };
const optimizer = { islands: 3, population: 5, generations: 21, polish: false };
const heston = { model: "heston", market: SKEWED_MARKET, fixed: { kappa: 2, rho: -0.6, sigma: 0.7 } };

const JOBS = [
  ["rounds of one to four shards", 260, chain, [3, 1, 4]],
  ["rounds wider than one folder of outputs", 20, chain, [33, 66]],
  ...["de", "ga", "pso", "annealing"].map((method) => {
    return [`a minimization by ${method}`, 50, minimizations, { ...formula, optimizer: { ...optimizer, method } }];
  }),
  ["a calibration", 20, calibrations, { ...heston, optimizer: { islands: 2, population: 4, generations: 11 } }],
];

/** A calibration's id follows from its job's, which is random. */
const bits = (result) => JSON.stringify(result, (name, value) => (name === "id" ? undefined : value));

test.each(JOBS)(
  "%s gives the undisturbed result on each of %i faulty schedules",
  async (name, count, kind, request) => {
    const calm = bits(await runJob(kind, request, memoryServices({ now: () => 0 })));
    const faults = new Set();
    for (let schedule = 0; schedule < count; schedule++) {
      const cloud = new FaultyCloud(1000 * JOBS.findIndex(([other]) => other === name) + schedule, [kind]);
      const ids = [];
      // Clients repeat their request until it is answered, and some send it twice at once.
      const submit = () =>
        cloud.spawn(
          (services) => submitJob(services, kind, request, "key"),
          (job) => (job ? ids.push(job.id) : submit()),
          true,
        );
      for (let clients = schedule % 4 === 0 ? 2 : 1; clients > 0; clients--) submit();
      await cloud.run();

      const services = memoryServices();
      for (const [key, body] of cloud.objects) await services.store.put(key, body);
      const { data } = await listJobs(services, { limit: 10 });
      expect(data, `schedule ${schedule}`).toMatchObject([{ id: ids[0], status: "succeeded" }]);
      expect(new Set(ids).size).toBe(1);
      expect(bits((await getJob(services, ids[0])).result), `schedule ${schedule}`).toBe(calm);
      expect(await services.store.list("calibrations/")).toHaveLength(kind === calibrations ? 1 : 0);
      for (const fault in cloud.faults) faults.add(fault);
    }
    expect([...faults]).toEqual(expect.arrayContaining(["crash", "409", "lost reply", "failed entry", "duplicate"]));
  },
);
