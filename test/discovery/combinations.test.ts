import { beforeAll, expect, test } from "vitest";
import { normalCdf } from "../../shared/core/numerics/normal.ts";
import { createDataset } from "../../shared/features/datasets/upload.ts";
import { testApi } from "../support/api.ts";
import { leaningWalk, tradingRules } from "../support/signals.ts";

const api = testApi();
const upload = async (text) => (await createDataset(api.services, text)).id;
let ids: string[];
beforeAll(async () => {
  ids = await tradingRules(api, api.services, await upload(leaningWalk(10_000)), ["a", "b", "a"]);
});

test("rules are joined on their sealed rows into the true probability within 0.05, with a repeated one counted once", async () => {
  const combination = await api.post("/v1/combinations", { discoveryIds: ids });
  const { rows, members, logLoss, isSignificant, id } = combination;
  expect(rows).toEqual((await api.get(`/v1/discoveries/${ids[0]}`)).rows.sealed);
  expect([members[2].dependsOn, isSignificant]).toEqual([ids[0], true]);
  expect(logLoss).toBeLessThan(Math.min(...members.map(({ logLossAlone }) => logLossAlone)));

  const datasetId = await upload("a,b\n1,1\n1,-1\n-1,-1");
  const { firstRow, values } = await api.post(`/v1/combinations/${id}/predictions`, { datasetId });
  expect([firstRow, values.length]).toEqual([0, 3]);
  for (const [row, lean] of [0.8, 0, -0.8].entries()) expect(values[row]).toBeCloseTo(normalCdf(lean), 1);

  expect((await api.get("/v1/combinations")).data).toEqual([combination]);
  await api.call("DELETE", `/v1/combinations/${id}`);
  expect((await api.send("GET", `/v1/combinations/${id}`)).status).toBe(404);
});

test("a rule of another dataset is refused, since it may have been trained on these sealed rows", async () => {
  const [other] = await tradingRules(api, api.services, await upload(leaningWalk(300)), ["b"]);
  const { body } = await api.send("POST", "/v1/combinations", { discoveryIds: [ids[0], other] });
  expect(body.errors).toEqual([{ pointer: "/discoveryIds/1", detail: expect.stringMatching(/another dataset/) }]);
});
