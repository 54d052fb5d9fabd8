import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { serve } from "@hono/node-server";
import { chromium } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { createApp } from "../../functions/api/app.ts";
import { sampleChain } from "../../shared/quant/training/sample-chain.ts";
import { testApi } from "../support/api.ts";

const api = testApi();
const server = serve({ fetch: createApp(api.services).fetch, hostname: "127.0.0.1", port: 0 });
await once(server, "listening");
const url = `http://127.0.0.1:${server.address().port}`;
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(async () => {
  await browser.close();
  server.close();
});

async function open(path, width = 1280) {
  const page = await browser.newPage({ viewport: { width, height: 900 } });
  const [faults, requests] = [[], []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url + path);
  return { page, faults, requests };
}

test.each([1280, 390])("the report draws every chart from one request, %d pixels wide", async (width) => {
  const underlying = "<img src=x onerror=alert(1)>";
  const { id, forwards } = await api.post("/v1/calibrations", {
    model: "heston",
    market: { ...sampleChain(), underlying },
  });
  const { page, faults, requests } = await open(`/v1/calibrations/${id}/report`, width);
  await page.waitForFunction(() =>
    [...document.querySelectorAll(".chart")].every((box) => box.querySelector("canvas")),
  );
  expect(await page.getByRole("img", { name: "The smile at" }).count()).toBe(forwards.length);
  expect(await page.locator("h1").textContent()).toContain(underlying);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  await page.locator("figure .chart").first().hover();
  expect([faults, requests.length]).toEqual([[], 1]);
});

test("the reference calibrates its own example", async () => {
  const { page, faults, requests } = await open("/docs");
  const operation = page.locator('[id$="-createCalibration"]');
  await operation.locator(".opblock-summary-control").click();
  await operation.getByRole("button", { name: "Execute" }).click();
  const reply = operation.locator(".live-responses-table .response");
  expect(await reply.textContent()).toMatch(/^200.*"kappa"/s);
  expect([faults, requests.filter((each) => !each.startsWith(url))]).toEqual([[], []]);
});
