import type { Market } from "../shared/quant/market/market.ts";
import { generatedMarket, variantsOf } from "./support/markets.ts";
import { withServer } from "./support/server.ts";
import { printTable, time } from "./support/timing.ts";

const REQUESTS = 100_000;

/** The same market with each quote repeated at strikes a hair apart. */
function denser(market: Market, factor: number): Market {
  const quotes = market.quotes.flatMap((quote) =>
    Array.from({ length: factor }, (_, i) => ({ ...quote, strike: Number((quote.strike + i / 100).toFixed(2)) })),
  );
  return { ...market, quotes };
}

/** Time and memory on very large chains, and memory over many requests. */
export async function benchScale(_: Market[], models: string[]): Promise<void> {
  const market = denser(generatedMarket(42, 5000), 10);
  const rows: Record<string, string | number>[] = [];
  for (const model of models) {
    await withServer(async ({ call, memory }) => {
      const [idle, body] = [memory("VmRSS"), Buffer.from(JSON.stringify({ model, market }))];
      await call("/v1/calibrations", body);
      const first = memory("VmHWM");
      const { p50 } = await time(() => call("/v1/calibrations", body), 0, 3);
      rows.push({
        Model: model,
        Milliseconds: p50,
        "MB before": idle,
        "Peak MB": first,
        "Peak MB over five in a row": memory("VmHWM"),
      });
    }, 1);
  }
  printTable(
    `${market.quotes.length.toLocaleString("en")} quotes over HTTP, stored, with every quote in the reply`,
    rows,
  );

  await withServer(async ({ call, memory }) => {
    const bodies = variantsOf(generatedMarket(8, 100)).map((each) =>
      Buffer.from(JSON.stringify({ model: "heston", market: each, store: false })),
    );
    const row: Record<string, number> = {};
    for (let sent = 1; sent <= REQUESTS; sent++) {
      await call("/v1/calibrations", bodies[sent % bodies.length]);
      if (sent % (REQUESTS / 5) === 0) row[`After ${sent.toLocaleString("en")}`] = memory("VmRSS");
    }
    printTable("Resident MB over many Heston requests", [row]);
  }, 1);
}
