#!/bin/sh
# Calibrates, prices from the calibration, and runs a global search. It needs curl and jq.
set -eu
market=$(cat "$(dirname "$0")/market.json")

api() {
  path=$1
  shift
  curl -sS --fail-with-body --compressed "${SMILEFIT_URL:-http://127.0.0.1:8787}$path" \
    -H "Authorization: Bearer ${SMILEFIT_API_KEY:-}" -H 'Content-Type: application/json' "$@"
}

fit=$(api /v1/calibrations -d '{"model": "heston", "market": '"$market"'}')
echo "$fit" | jq -r '"Fast RMSE: \(.fit.rmse)"'

request=$(echo "$fit" | jq '{calibrationId: .id, options: [{expiry: "2026-12-18", strike: 100, type: "call"}]}')
api /v1/prices -d "$request" | jq -r '"Call: \(.prices[0].price)"'

job=$(api /v1/jobs/calibrations -d '{"model": "heston", "market": '"$market"'}')
while [ "$(echo "$job" | jq .endedAt)" = null ]; do
  job=$(api "/v1/jobs/$(echo "$job" | jq -r .id)?wait=20")
done
echo "$job" | jq -r '"Global RMSE: \(.result.fit.rmse)"'
