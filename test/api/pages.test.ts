import { expect, test } from "vitest";
import { testApi } from "../support/api.ts";
import { knownMarket } from "../support/chains.ts";

const api = testApi();

test("the report holds the fit, and the caller's text as text", async () => {
  const market = knownMarket({ underlying: "<script>alert(1)</script>" });
  const { id, parameters } = await api.post("/v1/calibrations", { model: "heston", market, detail: "summary" });
  const { status, text } = await api.send("GET", `/v1/calibrations/${id}/report`);
  expect(status).toBe(200);
  expect(text.includes("<script>alert")).toBe(false);
  for (const part of [
    "&lt;script&gt;alert",
    String(Number(parameters.rho.toPrecision(5))),
    "in-the-money",
    "2027-06-18",
  ]) {
    expect(text.includes(part), part).toBe(true);
  }
});

test("the reference serves its own files and no others", async () => {
  expect((await api.send("GET", "/docs")).text).not.toMatch(/https?:/);
  expect((await api.get("/docs/openapi.json")).paths).toHaveProperty("/v1/calibrations");
  expect((await api.send("GET", "/docs/cli.js")).status).toBe(404);
  expect((await api.send("GET", "/v1/calibrations/cal_none/report")).status).toBe(404);
});
