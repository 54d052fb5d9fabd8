import datetime
import gzip
import json
import math
import re
import runpy
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from statistics import NormalDist

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
import smilefit
import yaml
from smilefit import Smilefit
from smilefit.files import parts_of

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.filterwarnings("ignore::smilefit.SmilefitWarning")

FLAT = pd.DataFrame(
    [{"expiry": t, "strike": k, "impliedVol": 0.2} for t in (0.25, 0.5, 1.0) for k in (80, 90, 100, 110, 120)]
)
CARRY = {"as_of": datetime.date(2026, 6, 1), "spot": np.float64(100), "rate": 0.0, "dividend_yield": 0}


def test_it_is_the_installed_package_and_has_a_method_for_every_route(desk):
    assert ROOT not in Path(smilefit.__file__).parents
    paths = yaml.load((ROOT / "openapi.yaml").read_text(), yaml.CSafeLoader)["paths"]
    wanted = {each["operationId"].lower() for verbs in paths.values() for each in verbs.values()}
    assert wanted <= {name.replace("_", "") for name in dir(desk.api)}


def test_a_path_a_frame_and_gzip_give_one_fit(desk, examples):
    path = examples / "quotes.csv"
    sources = [path, str(path), pd.read_csv(path, parse_dates=["Date", "Expiry"]), gzip.compress(path.read_bytes())]
    fits = [desk.calibrate(source, "heston", fixed={"kappa": 2}) for source in sources]
    assert all(fit.parameters == fits[0].parameters for fit in fits)
    assert fits[0].parameters["kappa"] == 2
    assert len(fits[0].quotes) == fits[0].reply["fit"]["quotesUsed"]
    assert desk.calibration(fits[0].id).quotes.equals(fits[0].quotes)


def test_a_pivoted_frame_keeps_its_index(desk):
    matrix = FLAT.pivot(index="expiry", columns="strike", values="impliedVol")
    assert desk.calibrate(matrix, "black-scholes", **CARRY).parameters["sigma"] == pytest.approx(0.2)


def test_prices_are_black_scholes_and_keep_the_callers_rows(desk):
    fit = desk.calibrate(FLAT, "black-scholes", **CARRY)
    options = pd.DataFrame(
        {"book": ["a", "b"], "expiry": [1, 1], "type": ["call", "put"], "strike": [100, None], "delta": [None, -0.25]},
        index=["x", "y"],
    )
    priced = fit.price(options)
    assert list(priced.index) == ["x", "y"] and list(priced.book) == ["a", "b"]
    assert priced.price["x"] == pytest.approx(100 * (2 * NormalDist().cdf(0.1) - 1), abs=1e-6)
    assert priced.strike["x"] == 100
    assert priced.quotedDelta["y"] == -0.25 and priced.delta["x"] == pytest.approx(NormalDist().cdf(0.1), abs=1e-4)
    assert priced.strike["y"] == pytest.approx(100 * math.exp(0.02 + 0.2 * NormalDist().inv_cdf(0.25)), abs=1e-4)
    assert fit.price(options.rename(columns=str.title)).price.equals(priced.price)
    assert fit.marks(tenors=["3M", "1Y"]).atmVol.tolist() == pytest.approx([0.2, 0.2])


def test_a_book_comes_back_as_frames_and_as_a_workbook(desk, tmp_path):
    fit = desk.calibrate(FLAT, "black-scholes", **CARRY)
    trades = pd.DataFrame(
        {"id": ["=1+1"], "kind": "european", "quantity": 3, "type": "call", "strike": 100, "expiry": 1}
    )
    book = fit.price_book(trades, greeks=True)
    assert book.trades.id[0] == "=1+1"
    assert book.trades.price[0] == pytest.approx(7.9656, abs=0.02)
    book.save(tmp_path / "book.xlsx")
    assert (tmp_path / "book.xlsx").read_bytes().startswith(b"PK")


def test_a_running_trade_takes_fixings_and_an_earlier_fit(desk):
    fit = desk.calibrate(FLAT, "black-scholes", **CARRY)
    closes = pd.DataFrame({"Close": [120.0]}, index=pd.DatetimeIndex(["2020-01-02"], name="Date"))
    call = {"type": "call", "strike": 100, "expiry": 1}
    watch = {"barrier": 110, "direction": "up", "knock": "out", "start": "2020-01-02"}
    trades = [{"kind": "barrier", **call, **watch}, {"kind": "american", **call}]
    book = fit.price_book(trades, fixings=closes, previous=fit, paths=4096)
    assert book.trades.status.tolist() == ["knocked-out", "live"]
    assert book.tables["change"].value.tolist() == pytest.approx([0, 0], abs=1e-3)


def test_long_lists_go_in_a_form(desk):
    curve = pd.DataFrame({"expiry": np.linspace(0.01, 5, 400), "rate": 0.05})
    fit = desk.calibrate(FLAT, "black-scholes", as_of="2026-06-01", spot=100, dividend_yield=0, rate_curve=curve)
    assert fit.reply["forwards"][-1]["forward"] == pytest.approx(100 * math.exp(0.05))


def test_history_joins_its_pages_and_keeps_odd_names(desk):
    name, fit = "NA/?1", None
    for day in (1, 2, 3):
        fit = desk.calibrate(
            FLAT, "black-scholes", **{**CARRY, "as_of": f"2026-06-0{day}"}, underlying=name, previous=fit
        )
    assert desk.history(name, "black-scholes", limit=2).asOf.tolist() == ["2026-06-01", "2026-06-02", "2026-06-03"]
    assert desk.api.set_schedule(name, {"models": ["heston"]})["underlying"] == name


def test_a_backfill_names_the_day_that_it_skips(desk):
    days = [FLAT.assign(date=f"2026-06-0{day}", spot=100) for day in (1, 2)]
    days.append(FLAT.assign(date="2026-06-03", spot=100, impliedVol=0))
    with pytest.warns(smilefit.SmilefitWarning, match="skipped: 1"):
        done = desk.backfill(
            [pd.concat(days[:2]), days[2]], "black-scholes", underlying="PAST", rate=0, dividend_yield=0
        )
    assert done.reason.notna().tolist() == [False, False, True]
    assert desk.history("PAST", "black-scholes").sigma.tolist() == pytest.approx([0.2, 0.2])


def test_a_backfill_dates_a_file_by_its_name_and_names_what_it_skips(desk, tmp_path):
    path = tmp_path / "nm_20260601.csv"
    FLAT.to_csv(path, index=False)
    done = desk.backfill([path, FLAT], "black-scholes", underlying="NAMED", spot=100, rate=0, dividend_yield=0)
    assert (done.asOf[0], done.file[1]) == ("2026-06-01", "table 2")


def test_the_days_of_a_backfill_and_of_a_history_warn_once_for_each_code(desk):
    days = pd.concat(FLAT.assign(date=f"2026-06-0{day}", spot=100) for day in (1, 2))
    for call in (
        lambda: desk.backfill(days, "black-scholes", underlying="DOUBT", rate=0.5, dividend_yield=0.5),
        lambda: desk.history("DOUBT", "black-scholes", limit=1),
        lambda: desk.history("DOUBT", "black-scholes", tenors=["3M", "6M"], source="nightly"),
    ):
        with pytest.warns(smilefit.SmilefitWarning) as seen:
            call()
        [doubt] = [each for each in seen if "unusual-rate" in str(each.message)]
        assert str(doubt.message) == "unusual-rate: In 2 of 2 calibrations, first on 2026-06-01"
        assert doubt.filename == __file__
    assert desk.history("NOTHING", "black-scholes").empty


def test_a_ticker_of_digits_stays_text(desk):
    fit = desk.calibrate(FLAT, "black-scholes", **CARRY, underlying="0700")
    assert desk.history("0700", "black-scholes").underlying[0] == fit.marks().underlying[0] == "0700"


@pytest.mark.parametrize("listed", [np.array, pd.Series, pd.Index])
def test_tenors_and_deltas_may_be_arrays(desk, listed):
    fit = desk.calibrate(FLAT, "black-scholes", **CARRY)
    assert fit.marks(tenors=listed(["3M", "1Y"]), deltas=listed([0.1, 0.25])).equals(fit.marks(tenors=["3M", "1Y"]))
    assert fit.marks(tenors=listed(pd.to_datetime(["2026-12-18"]))).equals(fit.marks(tenors=["2026-12-18"]))


@pytest.mark.parametrize("zone", [None, "UTC", "Asia/Tokyo", "America/New_York"])
def test_midnight_in_any_zone_is_a_date(desk, zone):
    fit = desk.calibrate(FLAT, "black-scholes", **CARRY)
    midnight = pd.Timestamp("2026-06-03", tz=zone)
    expiries = ["2026-06-03", midnight, midnight + pd.Timedelta(hours=2)]
    dated, zoned, later = fit.price(pd.DataFrame({"expiry": expiries, "type": "put", "strike": 100})).price
    assert dated == zoned != later


@pytest.mark.parametrize("index", ["Exercise", "expiry", ["type", "strike"]])
def test_terms_may_be_in_the_index(desk, index):
    fit = desk.calibrate(FLAT, "black-scholes", **{**CARRY, "rate": 0.05})
    options = pd.DataFrame({"expiry": 1, "type": "put", "strike": [110, 120], "Exercise": "american"})
    priced = fit.price(options.set_index(index))
    assert priced.price.tolist() == fit.price(options).price.tolist()
    assert priced.index.equals(options.set_index(index).index)
    by_delta = pd.DataFrame({"expiry": 1, "type": "put", "strike": [110, None], "delta": [None, -0.25]})
    assert fit.price(by_delta.set_index("expiry")).strike.tolist() == fit.price(by_delta).strike.tolist()


def test_a_large_table_goes_in_parts_that_end_between_rows(desk):
    rows = 150_000
    table = pd.DataFrame({"x": np.arange(rows), "note": "two\nlines of text, in quotation marks"})
    assert all(part.count(b'"') % 2 == 0 for part in parts_of(table))
    dataset = desk.upload(table)
    assert dataset["parts"] > 1 and dataset["rows"] == rows


def test_a_discovery_predicts_and_leaves_no_dataset(desk):
    before = desk.api.list_datasets()["data"]
    table = pd.DataFrame(np.random.default_rng(1).uniform(1, 3, (300, 2)), columns=["a", "b"]).eval("y = 2 * a * b")
    found = desk.discover(table, {"kind": "formula"}, {"kind": "regression", "target": "y"}, budget_seconds=0.5)
    assert found.predict(table).value.tolist() == pytest.approx(table.y.tolist())
    assert desk.api.list_datasets()["data"] == before


def test_warnings_name_the_callers_line(desk):
    with pytest.warns(smilefit.SmilefitWarning, match="unusual-rate") as seen:
        desk.calibrate(FLAT, "black-scholes", **{**CARRY, "rate": 0.5, "dividend_yield": 0.5})
    assert seen[0].filename == __file__


def test_errors_have_types(desk, service):
    with pytest.raises(smilefit.InvalidRequestError) as refused:
        desk.calibrate(FLAT, "hestn", **CARRY)
    assert (refused.value.status, refused.value.errors[0]["pointer"]) == (422, "/model")
    with pytest.raises(smilefit.UnauthorizedError):
        Smilefit(service[0], "wrong").api.list_jobs()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(smilefit.UnreachableError):
            Smilefit(f"http://127.0.0.1:{unused.getsockname()[1]}").api.get_health()


def test_a_wait_rides_out_a_gateway_and_then_raises_the_jobs_error():
    replies = [(502, {}), (429, {}), (200, {"status": "failed", "error": {"code": "model-breakdown", "detail": "No"}})]

    class Gateway(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = replies.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with HTTPServer(("127.0.0.1", 0), Gateway) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with pytest.raises(smilefit.ModelBreakdownError, match="No"):
            Smilefit(f"http://127.0.0.1:{server.server_port}").wait("job_1")
        server.shutdown()


@pytest.fixture
def at_the_desk(service, examples, monkeypatch):
    monkeypatch.setenv("SMILEFIT_URL", service[0])
    monkeypatch.setenv("SMILEFIT_API_KEY", service[1])
    monkeypatch.chdir(examples.parent)


def test_the_manual_runs_as_written(at_the_desk, tmp_path):
    script = tmp_path / "manual.py"
    script.write_text("".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)))
    names = runpy.run_path(script)
    assert names["fit"].rmse < 0.01


def test_the_notebook_runs_and_shows_a_report(at_the_desk, examples):
    notebook = nbformat.read(examples / "desk.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": examples}}).execute()
    pages = [
        output.get("data", {}).get("text/html", "") for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert sum("<iframe sandbox=" in page for page in pages) == 2
