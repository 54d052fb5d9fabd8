import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { EXAMPLE_MARKET_CSV } from "../../shared/features/markets/examples.ts";
import { amend, go } from "../address.ts";
import { api } from "../api.ts";
import { useAction, useLoad } from "../calls.ts";
import { callWith, type Upload } from "../files.ts";
import { chooseModels, chosenModels, fitting, nextModel, startFitting } from "../fitting.ts";
import { Comparison } from "../parts/comparison.tsx";
import { Button, Form, ModelTicks, Select, Text } from "../parts/forms.tsx";
import { Awaited, Outcome, sentenceOf } from "../parts/problem.tsx";
import { Backfill, Refusals } from "../parts/refusals.tsx";
import { doubtOf, FileChooser, FileFault, SettingsForm } from "../parts/upload.tsx";
import { Card } from "../parts/views.tsx";
import type { PageProps } from "./page.ts";

/** Settings that belong to a calibration, which a stored market refuses. */
const OF_THE_FIT = /^(weighting|range|fixed|bounds|polish|allowArbitrage|matchAtTheMoney|pieceEnds|previous|whatIf)\b/;

const TYPED_SETTINGS = [
  { name: "underlying", label: "Underlying" },
  { name: "asOf", label: "As of", placeholder: "YYYY-MM-DD" },
  { name: "spot", label: "Spot" },
  { name: "rate", label: "Rate (FX: domestic)", placeholder: "0.03 is 3%" },
  { name: "dividendYield", label: "Yield (FX: foreign)", placeholder: "0.01 is 1%" },
];
const CHOSEN_SETTINGS = [
  { name: "exercise", label: "Exercise", options: ["european", "american"] },
  { name: "weighting", label: "Weighting", options: ["spread", "vega", "uniform"] },
];

/** The fits under the earlier settings keep their address, so Back shows them. */
function fitAgain(upload: Upload): void {
  go("");
  startFitting(upload);
}

function MarketSettings({ upload, isOpen }: { upload: Upload; isOpen: boolean }): JSX.Element {
  const named = [...TYPED_SETTINGS, ...CHOSEN_SETTINGS].map(({ name }) => name);
  return (
    <SettingsForm upload={upload} onChange={fitAgain} named={named} isOpen={isOpen} example="range.maxExpiry=1Y">
      {TYPED_SETTINGS.map((field) => (
        <Text key={field.name} {...field} initial={upload.settings[field.name]} />
      ))}
      {CHOSEN_SETTINGS.map(({ name, label, options }) => (
        <Select
          key={name}
          {...{ name, label }}
          options={[["", "Automatic"], ...options]}
          initial={upload.settings[name]}
        />
      ))}
    </SettingsForm>
  );
}

function FileActions({ upload }: { upload: Upload }): JSX.Element {
  const action = useAction();
  async function store(): Promise<string> {
    const settings = Object.fromEntries(Object.entries(upload.settings).filter(([name]) => !OF_THE_FIT.test(name)));
    const { underlying, asOf, warnings } = await api.createMarket(callWith({ ...upload, settings }));
    const notes = warnings.map(({ message }) => sentenceOf(message));
    return [`The market of ${underlying} on ${asOf} is stored for the nightly run.`, ...notes].join(" ");
  }
  return (
    <div class="full actions">
      <Button isBusy={action.isBusy} onClick={() => action.run(store)}>
        Store this market for the nightly run
      </Button>
      <Outcome of={action} />
    </div>
  );
}

function StoredComparison({ ids }: { ids: string[] }): JSX.Element {
  const fits = useLoad(
    (signal) =>
      Promise.all(ids.map((id) => api.getCalibration({ path: { id }, query: { detail: "summary" }, signal }))),
    ids,
  );
  return <Awaited of={fits}>{(value) => <Comparison fits={value} />}</Awaited>;
}

/** The address lists the fits, so that a comparison outlasts its file, and can be sent to a colleague. */
export function CalibratePage({ query, onFiles }: PageProps): JSX.Element {
  const listed = query.fits?.split(",") ?? [];
  const isOfFile = listed.every((id) => Object.values(fitting.value?.fits ?? {}).some((fit) => fit.id === id));
  const state = isOfFile ? fitting.value : undefined;
  const fits = chosenModels.value.flatMap((model) => state?.fits[model] ?? []);
  const ids = fits.map(({ id }) => id).join(",");
  useEffect(() => state && amend("", { ...query, fits: ids }), [ids, query.fits]);

  const running = state && nextModel(state);
  const isStuck = !!state && !running && fits.length === 0 && chosenModels.value.length > 0 && !doubtOf(state.fault);
  return (
    <>
      <Card
        title="Calibrate"
        caption="An option chain, a matrix of vols, FX vols by delta or swaptions: CSV, a workbook or JSON."
      >
        <FileChooser upload={state?.upload} what="a market" onFiles={onFiles} />
        {!state && listed.length === 0 && (
          <Button onClick={() => onFiles([new File([EXAMPLE_MARKET_CSV], "example.csv")])}>Try an example</Button>
        )}
        {(state || listed.length === 0) && (
          <Form submitsOnChange onSubmit={({ models }) => chooseModels(models?.split(",") ?? [])}>
            <ModelTicks ticked={chosenModels.value} />
          </Form>
        )}
        {state?.fault && <FileFault of={state.fault} upload={state.upload} onChange={fitAgain} />}
        {state && <Backfill {...state} />}
        {state && <Refusals {...state} />}
        {state && <MarketSettings upload={state.upload} isOpen={isStuck} />}
        <p class="done" role="status">
          {running ? `Fitting ${running}…` : chosenModels.value.length === 0 && "Tick a model."}
        </p>
      </Card>
      {fits.length > 0 && <Comparison fits={fits} />}
      {state && fits.length > 0 && <FileActions key={ids} upload={state.upload} />}
      {!state && listed.length > 0 && <StoredComparison ids={listed} />}
    </>
  );
}
