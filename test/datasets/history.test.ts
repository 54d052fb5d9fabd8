// A history says what its vols are and what is doubted of them, in JSON, in CSV and as a dataset.
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { NIGHT, nightsFolder } from "../../shared/features/nightly/nights.ts";
import { testApi } from "../support/api.ts";
import { drain } from "../support/jobs.ts";

const subject = { underlying: "ACME", model: "sabr" };
const CARRY = { spot: 100, rate: 0.03, dividendYield: 0 };

function market(day, { vol = 0.2, ...fields } = {}) {
  const quotes = [0.25, 0.5].flatMap((expiry) =>
    [90, 95, 100, 105, 110].map((strike) => ({ expiry, strike, impliedVol: vol })),
  );
  return { underlying: "ACME", asOf: `2026-06-0${day}`, ...CARRY, quotes, ...fields };
}
const BY_FORWARDS = {
  spot: undefined,
  dividendYield: undefined,
  forwards: [0.25, 0.5].map((expiry) => ({ expiry, forward: 100 })),
};
const NORMAL = { volType: "normal", vol: 4 };

describe.each(["all", "nightly"])("the history of %s", (source) => {
  async function backfilled(...markets) {
    const api = testApi();
    await api.post("/v1/jobs/backfills", { model: subject.model, markets });
    await drain(api.services);
    const path = `/v1/history?${new URLSearchParams({ ...subject, source })}`;
    return {
      ...api,
      points: async (more = "") => (await api.get(path + more)).data,
      lines: async (more = "") =>
        Papa.parse((await api.send("GET", `${path}&format=csv${more}`)).text.trim(), { header: true }).data,
      dataset: (more) => api.send("POST", "/v1/history/datasets", { ...subject, source, ...more }),
    };
  }

  test("carries each day's warnings, and its dataset counts them", async () => {
    const odd = { rate: 0.5, dividendYield: 0.5 };
    const { points, lines, dataset, get } = await backfilled(market(1), market(2, odd), market(3, odd));
    expect((await points()).map(({ warnings }) => warnings.includes("unusual-rate"))).toEqual([true, true, false]);
    const [line] = await lines();
    expect(Object.keys(line).join()).toBe("underlying,model,asOf,id,path,rmse,expiry,years,alpha,beta,rho,nu,warnings");
    expect(line.warnings).toContain("unusual-rate");
    expect((await lines("&tenors=5Y"))[0].warnings).toMatch(/unusual-rate.*extrapolated/);
    const { id, warnings } = (await dataset({ tenors: ["3M", "5Y"] })).body;
    expect((await get(`/v1/datasets/${id}`)).warnings).toEqual(warnings);
    const messagesOf = (wanted) => warnings.filter(({ code }) => code === wanted).map(({ message }) => message);
    expect(messagesOf("extrapolated")).toEqual([expect.stringContaining("3 of 3 days, first on 2026-06-01")]);
    expect(messagesOf("unusual-rate")).toEqual([expect.stringContaining("2 of 3 days, first on 2026-06-02")]);
  });

  test("as a dataset warns of marks that were refused", async () => {
    const { quotes, ...day } = market(2, BY_FORWARDS);
    const oneExpiry = { ...day, forwards: day.forwards.slice(0, 1), quotes: quotes.slice(0, 5) };
    const { dataset } = await backfilled(market(1), oneExpiry);
    expect((await dataset({ tenors: ["5Y"] })).body.warnings).toContainEqual({
      code: "marks-absent",
      message: expect.stringMatching(/1 of 2 days, first on 2026-06-02.*missing-carry/),
    });
  });

  test.each([
    [NORMAL, { volType: "normal", shift: "" }],
    [
      { ...BY_FORWARDS, shift: 10 },
      { volType: "black", shift: "10" },
    ],
  ])("labels a normal or shifted day (%#) among Black vols, and is refused as a dataset", async (fields, cells) => {
    const { points, lines, dataset } = await backfilled(market(1), market(2, fields));
    expect((await points("&tenors=3M")).map(({ volType }) => volType)).toEqual([cells.volType, "black"]);
    for (const more of ["", "&tenors=3M"]) expect((await lines(more))[0]).toMatchObject(cells);
    const { status, body } = await dataset();
    expect([status, body.detail]).toEqual([422, expect.stringMatching(/mixes black vols.*2026-06-02/)]);
  });

  test("is of one kind despite a what-if, or a night stored with no volType", async () => {
    const { points, dataset, services, post } = await backfilled(market(1, NORMAL), market(2, NORMAL));
    const key = nightsFolder(subject.underlying, subject.model) + (await points())[0].id;
    const night = await NIGHT.read(services.store, key);
    await NIGHT.write(services.store, key, { ...night, point: { ...night.point, volType: undefined } });
    expect((await points())[0].volType).toBe("normal");
    await post("/v1/calibrations", { model: subject.model, market: market(3), whatIf: true });
    expect((await dataset()).body.rows).toBe(2);
  });
});
