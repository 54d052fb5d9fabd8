import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sampledText } from "../../shared/core/tables/data-table.ts";
import { EXAMPLE_MARKET } from "../../shared/features/markets/examples.ts";
import { createKey } from "../../shared/platform/access/api-keys.ts";
import { testApi } from "../support/api.ts";
import { drain, memoryServices } from "../support/jobs.ts";
import { openPage, serveApi, serveLambda } from "./support.ts";

const [api, keyed] = [testApi(), memoryServices()];
const [openUrl, lambdaUrl] = [await serveApi(api.services), await serveLambda(keyed)];
const { text: key } = await createKey(keyed.commonStore, "rates");

const NAME = "<IMG SRC=X ONERROR=ALERT(1)>";
/** Its dates are 1 June, 7 August and 11 December, or else 6 January, 8 July and 12 November. */
const DOUBTFUL = [
  "Underlying,Date,Spot,Rate,Dividend Yield,Expiry,Strike,Implied Vol",
  ...EXAMPLE_MARKET.quotes
    .slice(0, 10)
    .map(({ strike, impliedVol }, i) => [
      NAME,
      "01/06/2026,100,0.03,0.01",
      i < 5 ? "07/08/2026" : "11/12/2026",
      strike,
      impliedVol,
    ]),
].join("\n");

async function drop(page, name, text) {
  await page.locator("main section").first().waitFor();
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

const widthOf = (page) => page.evaluate(() => document.documentElement.scrollWidth);
const reportOf = (page) => page.frameLocator("iframe");
const rowsOf = (page, name) => page.getByRole("table", { name }).locator("tbody tr");

async function signIn(page, text) {
  await page.getByLabel("API key").fill(text);
  await page.keyboard.press("Enter");
}

test.each([
  ["without a key", 1280, "light"],
  ["without a key", 390, "dark"],
  ["with a key on Lambda", 1280, "dark"],
  ["with a key on Lambda", 390, "light"],
])("%s, %d pixels wide, a dropped file leads to its report", async (keys, width, colorScheme) => {
  const url = keys === "without a key" ? openUrl : lambdaUrl;
  const { page, faults, requests } = await openPage(url, { width, colorScheme });
  if (url === lambdaUrl) {
    await signIn(page, key);
    await page.getByRole("button", { name: "Sign out" }).waitFor();
  }
  await drop(page, `${NAME}.csv`, DOUBTFUL);
  await page
    .locator(".question")
    .getByRole("button", { name: /dmy|day first/i })
    .click();
  const fits = rowsOf(page, `${NAME} on 2026-06-01`);
  await fits.nth(3).waitFor();
  await page.getByRole("img", { name: "The smile at" }).scrollIntoViewIfNeeded();
  await page.locator(".smiles canvas").waitFor();
  expect(await widthOf(page)).toBeLessThanOrEqual(width);

  await fits.getByRole("link", { name: "heston" }).click();
  expect(await reportOf(page).locator("h1").textContent()).toContain(`${NAME} heston`);
  await reportOf(page).locator(".chart").first().scrollIntoViewIfNeeded();
  await reportOf(page).locator("canvas").first().waitFor();
  const frame = page.frames()[1];
  expect(Math.max(await widthOf(page), await widthOf(frame))).toBeLessThanOrEqual(width);
  await expect(frame.evaluate(() => sessionStorage.length)).rejects.toThrow("sandboxed");

  // The address alone brings the comparison back.
  await page.goBack();
  await page.reload();
  await fits.nth(3).waitFor();
  expect(await page.locator("img").count()).toBe(0);
  expect([faults, requests.filter((each) => !each.startsWith(url) || each.includes(key))]).toEqual([[], []]);
});

test("a report's own address asks for a key, refuses a wrong one, and then shows the report", async () => {
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const body = JSON.stringify({ model: "svi", market: EXAMPLE_MARKET });
  const { id } = await (await fetch(`${lambdaUrl}/v1/calibrations`, { method: "POST", headers, body })).json();
  const { page, faults } = await openPage(`${lambdaUrl}/v1/calibrations/${id}/report`);
  await signIn(page, "sf_wrong");
  expect(await page.getByRole("alert").textContent()).toContain("The key is unknown or revoked.");
  await signIn(page, key);
  expect(await reportOf(page).locator("h1").textContent()).toContain("ACME svi");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);

  const download = page.waitForEvent("download");
  await reportOf(page).getByRole("button", { name: "CSV" }).first().click();
  expect((await download).suggestedFilename()).toMatch(/^ACME svi.*\.csv$/);
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByLabel("API key").waitFor();
  expect([faults, await page.evaluate(() => sessionStorage.length)]).toEqual([[], 0]);
});

test("a book is priced from a file, and its job is followed to the end", async () => {
  const { id } = await api.post("/v1/calibrations", { model: "heston", market: EXAMPLE_MARKET });
  const { page, faults } = await openPage(`${openUrl}/#/book?calibration=${id}`, { width: 390 });
  await drop(page, "book.csv", "id,kind,type,strike,expiry\nmine,european,call,-5,1");
  await page.getByRole("button", { name: "Price the book" }).click();
  expect(await page.getByRole("alert").textContent()).toMatch(/strike.*\.$/);

  await page.locator("[type=file]").setInputFiles("examples/book.csv");
  await page.getByText("Settings").click();
  await page.getByLabel("Any other parameter").fill("paths = 4096");
  await page.getByRole("button", { name: "Apply" }).click();
  await page.getByRole("progressbar").waitFor();
  await drain(api.services);
  await rowsOf(page, "Trades").nth(2).waitFor();
  const { result } = await api.get(`/v1/${page.url().split("#/")[1]}`);
  expect(result.paths).toBe(4096);
  expect(await rowsOf(page, "The book").first().textContent()).toContain(
    sampledText(result.total.price, result.total.standardError, { digits: 7 }),
  );
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save all as one workbook" }).click();
  expect(readFileSync(await (await download).path(), "latin1")).toMatch(/^PK/);
  expect([faults, await widthOf(page)]).toEqual([[], 390]);
});

test("a running trade takes pasted fixings, and its change in value is explained", async () => {
  const fitOn = (asOf) => api.post("/v1/calibrations", { model: "black-scholes", market: { ...EXAMPLE_MARKET, asOf } });
  const [then, now] = [await fitOn("2026-01-05"), await fitOn("2026-01-06")];
  const { page, faults } = await openPage(`${openUrl}/#/book?calibration=${now.id}`);
  await page.getByLabel("Explain the change").selectOption(then.id);
  await drop(page, "book.csv", "id,kind,type,strike,fixings\nmine,asian,call,100,2026-01-02;2026-06-01");
  await page.getByLabel("Past fixings").fill("Date\tClose\n2026-01-02\t101.5");
  await page.getByRole("button", { name: "Price the book" }).click();
  await page.getByRole("progressbar").waitFor();
  await drain(api.services);
  expect(await rowsOf(page, "Change in value").first().textContent()).toContain("mine");
  expect(faults).toEqual([]);
});

test("a schedule is changed, its nights are run, and the keyboard leads through its history", async () => {
  const underlying = "EUR/USD #1";
  const schedule = `/v1/schedules/${encodeURIComponent(underlying)}`;
  await api.call("PUT", schedule, { models: ["svi"], weighting: "vega" });
  for (const asOf of ["2026-06-01", "2026-06-02"])
    await api.post("/v1/markets", { ...EXAMPLE_MARKET, underlying, asOf });
  const { page, faults } = await openPage(`${openUrl}/#/schedules`);
  await rowsOf(page, "Schedules").getByRole("link", { name: underlying }).click();
  await page.getByRole("button", { name: "Remove" }).waitFor();
  await page.getByLabel("heston", { exact: true }).check();
  await page.getByRole("button", { name: "Save" }).click();
  await rowsOf(page, "Schedules").getByText("heston, svi").waitFor();
  expect(await api.get(schedule)).toEqual({ underlying, models: ["heston", "svi"], weighting: "vega" });

  await api.post("/v1/jobs/recalibrations", { asOf: "2026-06-01" });
  await drain(api.services);
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByRole("progressbar").waitFor();
  await drain(api.services);
  await rowsOf(page, "Calibrations").filter({ hasText: "2026-06-02" }).nth(1).waitFor();

  await page.keyboard.press("7");
  await rowsOf(page, "Networks").first().waitFor();
  await page.keyboard.press("3");
  await rowsOf(page, "Histories").first().waitFor();
  await page.getByLabel("Underlying").fill(underlying);
  await page.keyboard.press("Enter");
  await page.getByRole("img", { name: "3M ATM over time" }).locator("canvas").waitFor();
  await page.locator("main").focus();
  for (const pressed of ["j", "j", "Enter"]) await page.keyboard.press(pressed);
  expect(await reportOf(page).locator("header").textContent()).toContain("2026-06-01");
  // The report has the focus, and hands keys on. This one leaves it open: Playwright can wait for ever on a key whose frame has gone.
  await page.keyboard.press("?");
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await page.getByRole("link", { name: "Discoveries" }).click();
  await page.getByText("smilefit discover").waitFor();
  expect(faults).toEqual([]);
});

test("swaptions are fitted one tenor at a time or backfilled whole, and a calibration is deleted", async () => {
  const { page, faults } = await openPage(openUrl);
  await page.locator("[type=file]").setInputFiles("examples/swaptions.csv");
  await page.getByRole("button", { name: "10Y" }).click();
  await rowsOf(page, "10Y on 2026-06-01").getByRole("link", { name: "sabr" }).waitFor();
  await page.getByRole("alert").getByText("Not fitted by heston, svi, local-vol.").waitFor();

  // A new file starts with no answers.
  await drop(page, "cube.csv", readFileSync("examples/swaptions.csv", "utf8"));
  await page.getByRole("button", { name: "10Y" }).waitFor();
  await page.getByText("Settings").click();
  await page.getByLabel("Underlying").fill("EUR");
  const answered = page.waitForResponse(/underlying=EUR/);
  await page.keyboard.press("Enter");
  await answered;
  await page.getByRole("button", { name: "Backfill" }).click();
  await page.getByRole("progressbar").waitFor();
  await drain(api.services);
  await rowsOf(page, "Calibrations").filter({ hasText: "30Y" }).getByRole("link", { name: "EUR" }).click();
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete" }).click();
  await page.waitForURL(/#\/calibrations$/);
  const { data } = await api.get("/v1/calibrations?underlying=EUR");
  expect([data.map(({ tenor }) => tenor).sort(), faults]).toEqual([["10Y", "2Y", "5Y"], []]);
});

test("pasted FX cells are asked about until their strikes are known, and can be stored", async () => {
  const { page, faults } = await openPage(openUrl);
  const cells = [
    "USDJPY\nAs of 2026-06-01\nSpot 150\nSpot delta, premium adjusted; DNS",
    "Tenor\t25P\tATM\t25C\tJPY rate\tUSD rate",
    "1Y\t11\t10\t9.8\t1%\t4%",
    "5Y\t11.5\t10.2\t9.9\t1%\t4%",
  ].join("\n");
  await page.locator("main section").first().waitFor();
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, cells);
  await page.locator(".question").getByRole("button", { name: "1Y", exact: true }).click();
  await page.getByRole("button", { name: "Store this market" }).click();
  await page.getByText("is stored for the nightly run").waitFor();
  const [{ id }] = (await api.get("/v1/markets?underlying=USDJPY")).data;
  expect(JSON.stringify(await api.get(`/v1/markets/${id}`))).toContain('"forwardDeltaAfter":"1Y"');
  expect(faults).toEqual([]);
});
