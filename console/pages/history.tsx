import type { JSX } from "preact";
import type { Calibration, GetHistoryData, History, HistoryPoint, ModelName } from "../../sdk/index.ts";
import { groupBy } from "../../shared/core/numerics/lists.ts";
import { cellText, type Measure } from "../../shared/core/tables/data-table.ts";
import { instantOf } from "../../shared/core/tables/iso-dates.ts";
import { historyLine, LINE_RULE, warningCodesOf } from "../../shared/features/nightly/line.ts";
import { UNNAMED } from "../../shared/quant/market/market.ts";
import { axis, COLOURS, panel, panels } from "../../shared/views/charts.ts";
import { underlyingName, volUnit } from "../../shared/views/format.ts";
import { card, type Html, nothing } from "../../shared/views/parts.ts";
import { datesChart } from "../../shared/views/plots.ts";
import { amend, historyLink, linkTo, type Query } from "../address.ts";
import { api } from "../api.ts";
import { useLoad } from "../calls.ts";
import { Form, modelNames, Select, Text } from "../parts/forms.tsx";
import { type LinkedField, Listing, SWAP_TENOR } from "../parts/listing.tsx";
import { Awaited } from "../parts/problem.tsx";
import { View } from "../parts/views.tsx";
import type { PageProps } from "./page.ts";

const EXPIRIES = ["1W", "1M", "3M", "6M", "1Y", "2Y", "5Y", "10Y"];
const USUAL_EXPIRY = "3M";

/** ATM, RR and BF come first, and are all that a phone lists. */
const MARKS = 3;

interface Figure extends Measure {
  name: string;
  label: string;
  of(point: HistoryPoint): number | undefined;
}

/** The latest calibration gives the units, so a point with another kind of vol has no figures. */
function figuresOf(latest: Calibration, expiry: string): Figure[] {
  const { level, difference } = volUnit(latest);
  const singles = Object.entries(latest.parameters).filter(([, value]) => typeof value === "number");
  const figures: Figure[] = [
    { name: "atmVol", label: `${expiry} ATM`, ...level, of: ({ marks }) => marks?.[0]?.atmVol },
    {
      name: "riskReversal",
      label: `${expiry} 25RR`,
      ...difference,
      of: ({ marks }) => marks?.[0]?.byDelta[0]?.riskReversal,
    },
    { name: "butterfly", label: `${expiry} 25BF`, ...difference, of: ({ marks }) => marks?.[0]?.byDelta[0]?.butterfly },
    ...singles.map(([name]) => ({
      name,
      label: name,
      digits: 4,
      of: ({ parameters }: HistoryPoint) => (parameters as Record<string, number>)[name],
    })),
    { name: "rmse", label: "RMSE", ...difference, of: ({ rmse }) => rmse },
  ];
  const isAlike = ({ volType = "black" }: HistoryPoint): boolean => volType === (latest.volType ?? "black");
  return figures.map((figure) => ({ ...figure, of: (point) => (isAlike(point) ? figure.of(point) : undefined) }));
}

interface Loaded {
  history: History;
  /** One point for each date, oldest first. */
  line: HistoryPoint[];
  latest?: Calibration;
  /** Of swaptions, which are followed one swap tenor at a time. */
  tenor?: string;
}

async function loadHistory(query: Query, signal: AbortSignal): Promise<Loaded> {
  const { underlying = "", expiry = USUAL_EXPIRY, cursor } = query;
  const model = query.model as ModelName;
  const [latest] = (await api.listCalibrations({ query: { underlying, model, limit: 1 }, signal })).data;
  const tenor = query.tenor ?? latest?.tenor;
  const read = (more: Partial<GetHistoryData["query"]>): Promise<History> =>
    api.getHistory({ query: { underlying, model, tenor, ...more }, signal }) as Promise<History>;
  const [history, nights] = await Promise.all([
    read({ source: query.source === "nightly" ? "nightly" : "all", cursor, tenors: expiry, deltas: "0.25" }),
    read({ source: "nightly" }),
  ]);
  const nightly = new Set(nights.data.map(({ id }) => id));
  const line = historyLine(
    history.data,
    history.data.filter(({ id }) => nightly.has(id)),
  );
  return { history, line, latest, tenor };
}

function chartsOf({ history, line, latest }: Loaded, figures: Figure[]): Html {
  if (latest?.underlying === UNNAMED)
    return nothing("These files name no underlying, so they may have nothing in common.");
  if (line.length < 2) return nothing("A chart needs calibrations of two dates or more.");
  const others = history.data.filter((point) => !line.includes(point));
  return panels(
    figures.map((figure) => {
      const dataOf = (points: HistoryPoint[]): number[][] =>
        points
          .filter((point) => figure.of(point) !== undefined)
          .map((point) => [instantOf(point.asOf), Number(cellText(figure.of(point), figure))]);
      const content = datesChart(figure.label, axis(figure.label, figure.unit), [
        { name: figure.label, type: "line", color: COLOURS.model, showSymbol: line.length < 40, data: dataOf(line) },
        { name: "Other fits", type: "scatter", color: COLOURS.text, symbolSize: 4, data: dataOf(others) },
      ]);
      return panel(figure.label, cellText(figure.of(line[line.length - 1]), figure), content);
    }),
  );
}

function OneHistory({ query }: { query: Query }): JSX.Element {
  const { underlying, model, expiry = USUAL_EXPIRY } = query;
  const loaded = useLoad((signal) => loadHistory(query, signal), query);
  return (
    <Awaited of={loaded}>
      {(value) => {
        const { history, latest, tenor } = value;
        const figures = (latest ? figuresOf(latest, expiry) : []).filter(({ of }) =>
          history.data.some((point) => of(point) !== undefined),
        );
        const fields: LinkedField<HistoryPoint>[] = [
          { name: "asOf", label: "As of", isTime: true, link: ({ id }) => linkTo(`calibrations/${id}`) },
          ...figures.map((figure, at) => ({ ...figure, isMinor: at >= MARKS })),
          {
            name: "warnings",
            isMinor: true,
            label: "Warnings",
            isText: true,
            isOptional: true,
            of: (point) => warningCodesOf(point).join(", ") || undefined,
          },
          { name: "id", label: "Calibration", isDetail: true },
        ];
        const caption = `The line joins ${LINE_RULE}. RR and BF are at 25 delta, in each calibration's own conventions.`;
        return (
          <>
            {history.data.length > 0 && (
              <View
                of={card(`${underlyingName({ underlying, tenor })} by ${model}`, caption, chartsOf(value, figures))}
              />
            )}
            <Listing
              heading={{ name: "history", title: "History", caption: "Newest first. Each date opens its report." }}
              page={history}
              fields={fields}
              whenEmpty={`No such calibration of ${underlying} by ${model} is stored.`}
            />
          </>
        );
      }}
    </Awaited>
  );
}

/** Until a history is chosen, those of the latest calibrations are offered. */
function RecentHistories(): JSX.Element {
  const recent = useLoad((signal) => api.listCalibrations({ query: { limit: 100 }, signal }), "recent");
  return (
    <Awaited of={recent}>
      {({ data }) => (
        <Listing
          heading={{
            name: "histories",
            title: "Histories",
            caption: "Of the latest calibrations. Name any other above.",
          }}
          page={{
            data: [...groupBy(data, historyLink).values()].map(([latest]) => latest),
          }}
          fields={[
            {
              name: "underlying",
              label: "Underlying",
              isText: true,
              link: historyLink,
            },
            SWAP_TENOR,
            { name: "model", label: "Model", isText: true },
            { name: "asOf", label: "Last fitted as of", isTime: true },
          ]}
          whenEmpty="No calibration is stored yet. Drop a file to make one."
        />
      )}
    </Awaited>
  );
}

export function HistoryPage({ query }: PageProps): JSX.Element {
  const { underlying, model = "heston", expiry = USUAL_EXPIRY, source } = query;
  return (
    <>
      <Form submitsOnChange onSubmit={(values) => amend("history", values)}>
        <Text label="Underlying" name="underlying" initial={underlying} />
        <Text label="Swap tenor" name="tenor" initial={query.tenor} placeholder="For swaptions" />
        <Select label="Model" name="model" options={modelNames()} initial={model} />
        <Select label="Expiry" name="expiry" options={[...new Set([...EXPIRIES, expiry])]} initial={expiry} />
        <Select
          label="Calibrations"
          name="source"
          options={[
            ["", "All"],
            ["nightly", "Nightly only"],
          ]}
          initial={source}
        />
      </Form>
      {underlying ? <OneHistory query={{ ...query, model }} /> : <RecentHistories />}
    </>
  );
}
