"""Calibrates, prices from the calibration, and runs a global search, with the standard library alone."""

import gzip
import json
import os
import pathlib
import urllib.error
import urllib.request

URL = os.environ.get("SMILEFIT_URL", "http://127.0.0.1:8787")
HEADERS = {
    "Authorization": f"Bearer {os.environ.get('SMILEFIT_API_KEY', '')}",
    "Content-Type": "application/json",
    "Accept-Encoding": "gzip",
}


def api(path, body=None):
    data = None if body is None else json.dumps(body).encode()
    try:
        with urllib.request.urlopen(urllib.request.Request(URL + path, data, HEADERS), timeout=60) as reply:
            return json.load(gzip.open(reply) if reply.headers["Content-Encoding"] == "gzip" else reply)
    except urllib.error.HTTPError as error:
        raise SystemExit(f"{error.code}: {error.read().decode()}") from None


market = json.loads(pathlib.Path(__file__).with_name("market.json").read_text())

fit = api("/v1/calibrations", {"model": "heston", "market": market})
print("Fast RMSE:", fit["fit"]["rmse"])

options = [{"expiry": "2026-12-18", "strike": 100, "type": "call"}]
print("Call:", api("/v1/prices", {"calibrationId": fit["id"], "options": options})["prices"][0]["price"])

job = api("/v1/jobs/calibrations", {"model": "heston", "market": market})
while "endedAt" not in job:
    job = api(f"/v1/jobs/{job['id']}?wait=20")
print("Global RMSE:", job["result"]["fit"]["rmse"])
