import { expect, test } from "vitest";
import { advised, faultAt, InputError, inRequest } from "../../shared/errors.ts";
import { testApi } from "../support/api.ts";
import { knownMarket } from "../support/chains.ts";

const fail = (error) => async () => {
  throw error;
};

test("one fault in a market is named where each request holds that market", async () => {
  const api = testApi();
  const market = knownMarket({ quotes: [{ expiry: 1, strike: 100, impliedVol: 21.4 }] });
  for (const [path, body, pointer] of [
    ["/v1/calibrations", { model: "heston", market }, "/market/quotes/0/impliedVol"],
    ["/v1/markets", market, "/quotes/0/impliedVol"],
  ]) {
    const { detail, errors } = (await api.send("POST", path, body)).body;
    expect(detail).toMatch(new RegExp(`^${pointer}: 21.4 looks like percent`));
    expect(errors).toEqual([{ pointer, detail }]);
  }
});

test("a feature moves only the inputs that it names, and adds its advice by code", async () => {
  const layout = { places: { market: "/underlyings/EUR~1USD/market" }, advice: { "too-large": "Use a job" } };
  await expect(inRequest(layout, fail(faultAt(["market", "spot"], "Too high")))).rejects.toMatchObject({
    message: "/underlyings/EUR~1USD/market/spot: Too high",
    errors: [{ pointer: "/underlyings/EUR~1USD/market/spot" }],
  });
  await expect(inRequest(layout, fail(new InputError("too-large", "Too many.", ["markets"])))).rejects.toMatchObject({
    errors: [{ pointer: "/markets", detail: "Too many. Use a job" }],
  });
  await expect(inRequest(layout, fail(new TypeError("A bug")))).rejects.toThrow(TypeError);
  expect(advised([{ code: "too-large", message: "Many" }], layout.advice)[0].message).toBe("Many. Use a job");
});
