# Generated from the zod schemas by `npm run openapi`.
openapi: 3.1.0
info:
  title: Smilefit
  version: 0.1.0
  description: Calibration of option-pricing models. Vols and rates are decimals (0.2 is 20%), rates are continuous, and
    dates count ACT/365F from `asOf`. An unknown field in a request is an error.
  license:
    name: MIT
    identifier: MIT
servers:
  - url: /
    description: The server that serves this document.
tags:
  - name: Service
    description: What the service offers, and whether it is ready.
  - name: Calibrations
    description: Model parameters from a market, in about a millisecond.
  - name: Prices
    description: European prices and Greeks.
  - name: Jobs
    description: Work that is fanned out over workers, and read back later.
  - name: Nightly
    description: Stored markets, the underlyings that are calibrated each night, and their history.
  - name: Datasets
    description: A desk's own tables, stored by column for discoveries.
  - name: Discoveries
    description: What evolution found in a dataset, and its predictions on others.
  - name: Surrogates
    description: The networks that start the fast path, and their versions.
components:
  securitySchemes:
    apiKey:
      type: http
      scheme: bearer
      description: A key from `smilefit keys create`. A server on loopback that has no keys needs none.
  schemas:
    Health:
      type: object
      properties:
        status:
          type: string
          enum:
            - ok
          description: "Always `ok`: a service that is failing answers 503."
        store:
          type: string
          enum:
            - ok
          description: The store took a write and a read within the last second.
        workers:
          type: string
          enum:
            - ok
            - elsewhere
          description: "`elsewhere` on AWS, where alarms watch the workers."
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - status
        - store
        - workers
    Warning:
      type: object
      properties:
        code:
          $ref: "#/components/schemas/WarningCode"
        message:
          type: string
          description: What was found, and what to do about it.
      required:
        - code
        - message
      description: Something to know about a result that is still given.
    WarningCode:
      type: string
      enum:
        - damaged-object
        - newer-format
        - unusual-rate
        - uncertain-rate
        - carry-contradicts-parity
        - broken-parity
        - implied-spot
        - implied-dividends
        - calendar-arbitrage
        - butterfly-arbitrage
        - unnamed-market
        - not-the-latest
        - gaps
        - gap-in-time
        - rows-left-out
        - several-series
        - text-columns
        - poor-fit
        - outside-spreads
        - quotes-outvoted
        - not-converged
        - other-starts-tried
        - time-budget-spent
        - parameter-on-bound
        - parameter-not-identified
        - implausible-parameter
        - held-near-previous
        - imprecise-model-vol
        - flat-optimum
        - network-vols
        - outside-trained-range
        - arbitrage-prevented
        - arbitrage-in-parameters
        - shape-borrowed
        - negative-density
        - events-ignored
        - event-not-sized
        - event-too-large
        - misfit-nearby
        - beyond-quoted-strikes
        - before-first-expiry
        - variance-swap-beyond-quotes
        - marks-absent
        - no-annuity
        - beyond-quoted-tenors
        - undiscounted
        - extrapolated
        - other-date
        - european-exercise
        - early-exercise-added
        - imprecise-leverage
        - imprecise-local-vol
        - smile-held-by-moneyness
        - grid-unsettled
        - unusual-carry
        - unusual-level
        - unusual-decimal
        - barrier-reached
        - past-not-watched
        - sparse-fixings
        - different-rates
        - follows-futures-curve
        - heavy-tail
        - target-not-met
        - coarse-time-step
        - rare-payoff
      description: >-
        A stable name for the kind of warning. Later versions may add others.


        - `damaged-object`: A stored object is damaged. Its bytes are kept, and the rest is served.

        - `newer-format`: A stored object was written by a later version, and is left out.

        - `unusual-rate`: A rate or yield is 25% or more, and may have been meant as percent.

        - `uncertain-rate`: Put-call parity fixes the interest rate only roughly.

        - `carry-contradicts-parity`: The given carry disagrees with put-call parity by more than the spreads explain.

        - `broken-parity`: The calls and puts of an expiry give no forward that can be believed, and were left out.

        - `implied-spot`: Early exercise was taken out at a spot that the nearest expiry implies.

        - `implied-dividends`: Cash dividends were implied from American quotes.

        - `calendar-arbitrage`: The quotes' total variance falls from one expiry to the next.

        - `butterfly-arbitrage`: The quotes of one expiry hold a butterfly of negative cost.

        - `unnamed-market`: The file names no underlying.

        - `not-the-latest`: The nightly run will use another market of that date.

        - `gaps`: Some cells of a dataset have no value.

        - `gap-in-time`: A dataset has no row for over a week, and for over ten times its usual step.

        - `rows-left-out`: Some rows of a file are not in its dataset.

        - `several-series`: The rows of a dataset take turns between several instruments.

        - `text-columns`: Some columns of a file hold text, and are not in its dataset.

        - `poor-fit`: The weighted RMSE is over a tenth of the mean vol.

        - `outside-spreads`: The model is outside most spreads, of the whole market or of most of its expiries.

        - `quotes-outvoted`: Some quotes disagree with their neighbours, and the surface follows the neighbours.

        - `not-converged`: The optimiser was still improving at its limit of steps.

        - `other-starts-tried`: The network's start was in doubt, so others were tried.

        - `time-budget-spent`: There was no time to try all the other starts.

        - `parameter-on-bound`: A free parameter ended on a bound.

        - `parameter-not-identified`: Very different values of a parameter fit as well.

        - `implausible-parameter`: The best fit needs jumps so large that they land beyond the quoted strikes.

        - `held-near-previous`: Keeping the parameters steady cost over 5% of the RMSE.

        - `imprecise-model-vol`: At some quotes the model's price is too near a bound to fix a vol.

        - `flat-optimum`: The fit is flat in some direction, so its sensitivities are approximate.

        - `network-vols`: The vols come from a network, within its measured error.

        - `outside-trained-range`: Some quotes lie outside the network's training.

        - `arbitrage-prevented`: A constraint against arbitrage held the fit back.

        - `arbitrage-in-parameters`: The slices admit arbitrage.

        - `shape-borrowed`: An expiry has too few strikes for a smile, and takes its shape from its neighbours.

        - `negative-density`: Hagan's expansion gives a negative density.

        - `events-ignored`: The model's parameters do not change in time, so it cannot hold an event on its date.

        - `event-not-sized`: An event has no move, and none could be implied.

        - `event-too-large`: The expiries around an event leave less variance than its move needs.

        - `misfit-nearby`: Near a strike that is priced, the calibration misses its quotes.

        - `beyond-quoted-strikes`: A strike that is priced lies beyond those that were fitted.

        - `before-first-expiry`: An expiry that is priced lies far before the first that was fitted.

        - `variance-swap-beyond-quotes`: Over a twentieth of a variance swap's strip lies beyond the fitted strikes.

        - `marks-absent`: Some marks are left out, because the model gives no vol at their strikes.

        - `no-annuity`: A swaption has a vol and no price, because its annuity is not known.

        - `beyond-quoted-tenors`: A swap is shorter or longer than every quoted tenor.

        - `undiscounted`: The market gave no interest rate, so prices are paid at expiry.

        - `extrapolated`: An expiry is over a tenth beyond the calibration's last.

        - `other-date`: The prices are as of another date than the calibration.

        - `european-exercise`: The calibration does not record its market's exercise, and options without one are priced
        as European. Or a book has a European option on an American market.

        - `early-exercise-added`: Black-Scholes's value of early exercise is added to the model's European price, as the
        model has no pricer of it.

        - `imprecise-leverage`: The leverage function of heston-slv misses the surface's vols by over 0.5% of
        themselves.

        - `imprecise-local-vol`: The local vol that stands for svi or sabr misses the smiles' vols by over 0.5% of
        themselves.

        - `smile-held-by-moneyness`: Under sabr with beta below 1, the Greeks of books, barriers and early exercise hold
        the smile by moneyness, and not the parameters.

        - `grid-unsettled`: Finite differences did not reach the tolerance on their finest grid.

        - `unusual-carry`: Spot and a forward imply a yield of over 15% a year.

        - `unusual-level`: A level is over five times from the forward.

        - `unusual-decimal`: A coupon, floor, cap or vol is past 100%.

        - `barrier-reached`: Spot is at or past a barrier already.

        - `past-not-watched`: A fixing is past the barrier of a trade that has no `start`, and so does not count.

        - `sparse-fixings`: The fixings of a barrier or lookback that is watched all the time have a gap of over six
        days.

        - `different-rates`: The underlyings of one instrument have rates that differ by over 1%.

        - `follows-futures-curve`: The path rolls along the curve of futures, and is not that of one future.

        - `heavy-tail`: Spot's upper tail is too heavy to sample.

        - `target-not-met`: The job reached its cap on work, or the precision of early exercise, before the target
        error.

        - `coarse-time-step`: The time step's bias may pass the standard error.

        - `rare-payoff`: So few paths pay that the standard error is itself uncertain.
    Problem:
      type: object
      properties:
        type:
          type: string
          description: A URI that names the kind of problem.
        title:
          type: string
          description: A summary that is the same for every problem with this code.
        status:
          type: integer
          description: The HTTP status.
          example: 422
        code:
          type: string
          enum:
            - invalid-json
            - unreadable-file
            - unauthorized
            - forbidden
            - not-found
            - method-not-allowed
            - conflict
            - too-large
            - unsupported-media-type
            - invalid-request
            - ambiguous-file
            - invalid-market
            - missing-carry
            - too-few-quotes
            - model-breakdown
            - outside-trained-range
            - over-budget
            - idempotency-mismatch
            - too-much-work
            - internal
            - damaged-object
            - newer-format
            - unavailable
          description: A stable name to branch on.
        detail:
          type: string
          description: The cause, and what to change.
        errors:
          type: array
          items:
            $ref: "#/components/schemas/FieldError"
          description: The fields at fault, at most ten.
      required:
        - type
        - title
        - status
        - code
        - detail
      description: An error, as in RFC 9457.
    FieldError:
      type: object
      properties:
        pointer:
          type: string
          description: A JSON pointer to the field.
          example: /market/rate
        detail:
          type: string
          description: What is wrong with the field.
        parameter:
          type: string
          description: "With `ambiguous-file`: the query parameter to set."
          example: columns.strike
        choices:
          type: array
          items:
            $ref: "#/components/schemas/Choice"
          description: The answers, where they can be listed.
      required:
        - pointer
        - detail
    Choice:
      type: object
      properties:
        label:
          type: string
          description: The answer, for a person to read.
        parameters:
          type: object
          additionalProperties:
            type: string
          description: What to add to the query when the file is sent again.
          example:
            dateOrder: dmy
      required:
        - label
        - parameters
      description: One answer to a doubt about a file.
    ModelList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/ModelInfo"
          description: Every model.
        nextCursor:
          type: string
          description: Present when there may be more; pass it as `cursor`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - data
    ModelInfo:
      type: object
      properties:
        name:
          $ref: "#/components/schemas/ModelName"
        description:
          type: string
          description: What the model is.
        parameters:
          type: array
          items:
            $ref: "#/components/schemas/ParameterInfo"
          description: Its parameters.
        surrogate:
          type: string
          description: The version of the live network that starts its fast path, if one does.
      required:
        - name
        - description
        - parameters
    ModelName:
      type: string
      enum:
        - black-scholes
        - merton
        - kou
        - heston
        - bates
        - piecewise-heston
        - rough-bergomi
        - svi
        - sabr
        - local-vol
        - heston-slv
      description: A model that GET /v1/models lists.
      example: heston
    ParameterInfo:
      type: object
      properties:
        name:
          type: string
          description: As in `parameters`, `fixed` and `bounds`.
          example: kappa
        description:
          type: string
          description: Its meaning and unit.
        min:
          type: number
          description: The default lower bound of a calibration.
        max:
          type: number
          description: The default upper bound of a calibration.
        within:
          type: string
          description: The list in each of whose rows it stands, if it is not a single number.
      required:
        - name
        - description
        - min
        - max
    Calibration:
      type: object
      properties:
        id:
          type: string
          maxLength: 64
          description: "Absent if the request said `store: false`."
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        createdAt:
          type: string
          description: When it was made, in ISO 8601.
          example: "2026-06-01T16:30:00.000Z"
        model:
          $ref: "#/components/schemas/ModelName"
        underlying:
          type: string
          description: As in the market.
          example: DAX
        asOf:
          type: string
          description: As in the market.
          example: "2002-07-05"
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        fixedFrequency:
          type: integer
          minimum: 1
          maximum: 12
          description: "For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by default."
        deltaType:
          $ref: "#/components/schemas/DeltaType"
        forwardDeltaAfter:
          type: string
          maxLength: 40
          description: A tenor past which spot deltas give way to forward ones, as they do after 1Y in most currency pairs.
        atmType:
          $ref: "#/components/schemas/AtmType"
        butterfly:
          $ref: "#/components/schemas/ButterflyType"
        spot:
          type: number
          description: As in the market, or implied from American quotes, with the warning `implied-spot`.
        rate:
          type: number
          description: As in the market.
        dividendYield:
          type: number
          description: As in the market.
        rateCurve:
          type: array
          items:
            $ref: "#/components/schemas/RatePoint"
          maxItems: 500
          description: Zero rates, in place of `rate`. The forward rate is flat between points.
        dividends:
          type: array
          items:
            $ref: "#/components/schemas/UsedDividend"
          description: As in the market, or implied from American quotes.
        exogenous:
          type: object
          additionalProperties:
            type: number
          description: As in the market.
        exercise:
          type: string
          enum:
            - european
            - american
          description: That of the market, and so of the options that are priced from it. Absent if it was made by 0.1.0.
        onFutures:
          type: boolean
          description: As in the market.
        shift:
          type: number
          description: As in the market.
        volType:
          type: string
          enum:
            - black
            - normal
          description: As in the market. Every vol in this reply is of that kind.
        path:
          type: string
          enum:
            - fast
            - global
          description: Whether it came from the fast path or from a global search.
        weighting:
          $ref: "#/components/schemas/Weighting"
        range:
          $ref: "#/components/schemas/FitRange"
        fixed:
          $ref: "#/components/schemas/Fixed"
        bounds:
          $ref: "#/components/schemas/Bounds"
        matchAtTheMoney:
          type: boolean
          description: As in the request.
        pieceEnds:
          $ref: "#/components/schemas/PieceEnds"
        whatIf:
          type: boolean
          description: As in the request.
        previous:
          type: string
          maxLength: 64
          description: The id of a stored calibration.
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        steadiness:
          $ref: "#/components/schemas/Steadiness"
        parameters:
          $ref: "#/components/schemas/Parameters"
        standardErrors:
          $ref: "#/components/schemas/Parameters"
        indicators:
          type: object
          additionalProperties:
            type: number
          description: Figures particular to the model. `fellerMargin` is 2·kappa·theta − sigma²; below 0 the variance can reach
            zero.
        fit:
          $ref: "#/components/schemas/Fit"
        forwards:
          type: array
          items:
            $ref: "#/components/schemas/UsedForward"
          description: The carry used at each expiry.
        otherForwards:
          type: array
          items:
            $ref: "#/components/schemas/Forward"
          description: The market's forwards at expiries with no fitted quote.
        events:
          type: array
          items:
            $ref: "#/components/schemas/FittedEvent"
          description: The market's events that lie ahead.
        quotes:
          type: array
          items:
            $ref: "#/components/schemas/FittedQuote"
          description: The fitted quotes, by expiry and strike.
        excluded:
          type: array
          items:
            $ref: "#/components/schemas/Exclusion"
          description: The quotes left out.
        source:
          $ref: "#/components/schemas/FileSource"
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Reasons for care.
        solver:
          $ref: "#/components/schemas/Solver"
        computeMs:
          type: number
          description: The time from the parsed request to the fit, in milliseconds.
          example: 0.5
      required:
        - createdAt
        - model
        - underlying
        - asOf
        - path
        - weighting
        - parameters
        - standardErrors
        - fit
        - forwards
        - warnings
        - solver
        - computeMs
    DeltaType:
      type: string
      enum:
        - forward
        - spot
        - forward-premium
        - spot-premium
      description: "Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with `premium`, less
        the premium paid in the underlying. Marks and prices default to that of the market, or else to `forward`."
    AtmType:
      type: string
      enum:
        - forward
        - delta-neutral
      description: "The strike at the money: the forward, or that of the straddle with no delta. Marks and prices default to
        that of the market, or else to `forward`."
    ButterflyType:
      type: string
      enum:
        - smile
        - market
      description: "What a butterfly adds to the vol at the money: it gives the mean of the smile's put and call vols, or the
        one vol that prices the brokers' market strangle."
    RatePoint:
      type: object
      properties:
        expiry:
          $ref: "#/components/schemas/Expiry"
        rate:
          type: number
          exclusiveMinimum: -1
          exclusiveMaximum: 1
          description: The continuous zero rate, as a decimal.
      required:
        - expiry
        - rate
      additionalProperties: false
    Expiry:
      anyOf:
        - type: string
        - type: number
      description: An ISO date, an ISO date-time (on the clock of `asOf` if it has no offset), or a number of years. Dates
        count ACT/365F from `asOf`.
      example: "2026-03-20"
    UsedDividend:
      type: object
      properties:
        exDate:
          $ref: "#/components/schemas/Expiry"
        amount:
          type: number
          exclusiveMinimum: 0
          maximum: 1000000000000000
          description: Currency per share.
        isImplied:
          type: boolean
          description: True if the quotes gave it. Its date is then an estimate.
      required:
        - exDate
        - amount
    Weighting:
      type: string
      enum:
        - uniform
        - spread
        - vega
      description: "The weight of each squared vol error: equal; 1 / (spread² + median spread²), the default where there are
        bids and asks; or Black vega."
    FitRange:
      type: object
      properties:
        minExpiry:
          anyOf:
            - type: string
            - type: number
              minimum: 0
          description: "The first expiry to fit: a tenor, a date or a number of years."
          example: 1W
        maxExpiry:
          anyOf:
            - type: string
            - type: number
              minimum: 0
          description: "The last expiry to fit: a tenor, a date or a number of years."
          example: 2Y
        minDelta:
          type: number
          minimum: 0
          exclusiveMaximum: 0.5
          description: The least forward delta to fit, of the put or call that is out of the money, at its own vol.
          example: 0.05
        minPutDelta:
          type: number
          minimum: 0
          exclusiveMaximum: 0.5
          description: Replaces `minDelta` below the forward.
          example: 0.05
        minCallDelta:
          type: number
          minimum: 0
          exclusiveMaximum: 0.5
          description: Replaces `minDelta` above the forward.
          example: 0.05
      additionalProperties: false
      description: Which quotes to fit. The others still imply the carry, and are listed in `excluded`.
    Fixed:
      type: object
      additionalProperties:
        type: number
      description: Parameters to hold at these values, by name.
      example:
        kappa: 2
    Bounds:
      type: object
      additionalProperties:
        $ref: "#/components/schemas/Bound"
      description: Bounds that replace the defaults, by parameter name.
      example:
        rho:
          min: -0.9
          max: 0
    Bound:
      type: object
      properties:
        min:
          type: number
          description: The lower bound, if not the default.
        max:
          type: number
          description: The upper bound, if not the default.
      additionalProperties: false
    PieceEnds:
      type: array
      items:
        type: number
        exclusiveMinimum: 0
      maxItems: 15
      description: "For `piecewise-heston`: the times in years at which its parameters may change, in place of standard tenors."
      example:
        - 0.25
        - 1
    Steadiness:
      type: object
      properties:
        cost:
          type: number
          description: The rise in the weighted RMSE over that of the best fit, as a share of it.
          example: 0.003
        held:
          type: array
          items:
            type: string
          description: The parameters that were stopped at the largest move of one day.
      required:
        - cost
        - held
      description: What staying near `previous` cost a Fourier model.
    Parameters:
      type: object
      properties:
        sigma:
          type: number
          description: "black-scholes, merton, kou: Annual vol of the diffusion, as a decimal. heston, bates, heston-slv: Vol of
            variance."
        lambda:
          type: number
          description: "merton, kou, bates: Expected number of jumps a year."
        jumpMean:
          type: number
          description: "merton, bates: Mean of the normal jump in log spot."
        jumpVol:
          type: number
          description: "merton, bates: Standard deviation of the normal jump in log spot."
        upShare:
          type: number
          description: "kou: The share of jumps that are rises."
        upMean:
          type: number
          description: "kou: Mean size of a rise in log spot."
        downMean:
          type: number
          description: "kou: Mean size of a fall in log spot."
        v0:
          type: number
          description: "heston, bates, piecewise-heston, heston-slv: Annual variance now; 0.04 is a vol of 20%."
        kappa:
          type: number
          description: "heston, bates, piecewise-heston, heston-slv: Speed of mean reversion, per year."
        theta:
          type: number
          description: "heston, bates, heston-slv: Long-run annual variance."
        rho:
          type: number
          description: "heston, bates, heston-slv: Correlation of spot and variance. rough-bergomi: Correlation of spot and the
            noise that drives the variance."
        hurst:
          type: number
          description: "rough-bergomi: Hurst exponent of the variance; the lower, the rougher."
        eta:
          type: number
          description: "rough-bergomi: Standard deviation of the log variance one year ahead."
        mixing:
          type: number
          description: "heston-slv: The factor on `sigma`: 0 is local vol, and 1 keeps all of Heston's vol of variance. Vanillas
            do not fix it, so give it in `fixed`."
        pieces:
          type: array
          items:
            $ref: "#/components/schemas/PiecesRow"
          maxItems: 501
          description: "piecewise-heston: The parameters up to each time. The last piece holds for ever."
        forwardVariance:
          type: array
          items:
            $ref: "#/components/schemas/ForwardVarianceRow"
          maxItems: 501
          description: "rough-bergomi: The expected variance: constant up to each time, and flat after the last."
        slices:
          type: array
          items:
            $ref: "#/components/schemas/SlicesRow"
          maxItems: 501
          description: "svi: The total variance at k = ln(strike / forward) is a + b(rho·(k − m) + √((k − m)² + sigma²)). sabr:
            The shifted forward F follows dF = alpha·F^beta dW, and alpha is lognormal with vol nu."
        localVols:
          type: array
          items:
            $ref: "#/components/schemas/LocalVolsRow"
          maxItems: 501
          description: "local-vol: The local vol up to each expiry, by ln(spot / forward). It is flat beyond the knots.
            heston-slv: The local vol up to each expiry, by ln(spot / forward). It is flat beyond the knots."
      additionalProperties: false
      description: The parameters of one model, all of its own and no others.
      example:
        v0: 0.04
        kappa: 1.5
        theta: 0.04
        sigma: 0.3
        rho: -0.7
    PiecesRow:
      type: object
      properties:
        until:
          type: number
          exclusiveMinimum: 0
          description: The time in years at which this row ends.
        theta:
          type: number
          description: "piecewise-heston: Long-run annual variance."
        sigma:
          type: number
          description: "piecewise-heston: Vol of variance."
        rho:
          type: number
          description: "piecewise-heston: Correlation of spot and variance."
      required:
        - until
      additionalProperties: false
    ForwardVarianceRow:
      type: object
      properties:
        until:
          type: number
          exclusiveMinimum: 0
          description: The time in years at which this row ends.
        value:
          type: number
          description: "rough-bergomi: Annual forward variance; 0.04 is a vol of 20%."
      required:
        - until
      additionalProperties: false
    SlicesRow:
      type: object
      properties:
        expiry:
          $ref: "#/components/schemas/Expiry"
        years:
          type: number
          exclusiveMinimum: 0
          description: The time to this slice's expiry, in years.
        a:
          type: number
          description: "svi: Level of total variance."
        b:
          type: number
          description: "svi: Mean slope of the two wings."
        rho:
          type: number
          description: "svi: Tilt between the wings. sabr: Correlation of the forward and its vol."
        m:
          type: number
          description: "svi: Log-strike of the vertex."
        sigma:
          type: number
          description: "svi: Width of the vertex, in log-strike."
        alpha:
          type: number
          description: "sabr: Vol of the forward now, in currency^(1 − beta)."
        beta:
          type: number
          description: "sabr: Exponent of the forward: 0 is normal, 1 lognormal. A fit holds it at that of the market's vols,
            unless it is in fixed or bounds."
        nu:
          type: number
          description: "sabr: Annual vol of vol."
      required:
        - years
      additionalProperties: false
    LocalVolsRow:
      type: object
      properties:
        expiry:
          $ref: "#/components/schemas/Expiry"
        years:
          type: number
          exclusiveMinimum: 0
          description: The time to this slice's expiry, in years.
        lowest:
          type: number
          description: "local-vol, heston-slv: Log-moneyness of the first knot."
        highest:
          type: number
          description: "local-vol, heston-slv: Log-moneyness of the last knot."
        width:
          type: number
          description: "local-vol, heston-slv: The knots are evenly spaced in asinh(log-moneyness / width)."
        vols:
          type: array
          items:
            type: number
          minItems: 2
          maxItems: 24
          description: Local vols at the knots, as decimals. They are the control points of a cubic B-spline in log vol.
      required:
        - years
        - vols
      additionalProperties: false
    Fit:
      type: object
      properties:
        rmse:
          type: number
          description: The root mean square of model vol less market vol, unweighted, as a decimal.
          example: 0.0131
        maxError:
          type: number
          description: The largest absolute vol error.
          example: 0.05
        quotesUsed:
          type: integer
          description: How many quotes were fitted.
          example: 104
        withinSpread:
          type: number
          description: Of the quotes with a bid below their ask, the share whose model vol lies between them.
          example: 0.9
        weightedRmse:
          type: number
          description: "The root of the objective: the RMSE under the weights in use."
          example: 0.0124
        quotesExcluded:
          type: integer
          description: How many quotes were left out.
          example: 3
        byExpiry:
          type: array
          items:
            $ref: "#/components/schemas/ExpiryFit"
          description: The fit of each expiry.
      required:
        - rmse
        - maxError
        - quotesUsed
        - weightedRmse
        - quotesExcluded
        - byExpiry
      description: How well the parameters reprice the quotes.
    ExpiryFit:
      type: object
      properties:
        expiry:
          $ref: "#/components/schemas/Expiry"
        years:
          type: number
          description: The time to expiry in years.
          example: 0.25
        rmse:
          type: number
          description: The root mean square of model vol less market vol, unweighted, as a decimal.
          example: 0.0131
        maxError:
          type: number
          description: The largest absolute vol error.
          example: 0.05
        quotesUsed:
          type: integer
          description: How many quotes were fitted.
          example: 104
        withinSpread:
          type: number
          description: Of the quotes with a bid below their ask, the share whose model vol lies between them.
          example: 0.9
        lowestStrike:
          type: number
          description: The lowest strike that was fitted. Absent if it was made by 0.1.0.
          example: 3200
        highestStrike:
          type: number
          description: The highest.
          example: 5600
        misses:
          type: array
          items:
            $ref: "#/components/schemas/Miss"
          description: Where the model is outside the spreads by over 0.5% of the vol, or from marks by over 2.5% of it.
      required:
        - expiry
        - years
        - rmse
        - maxError
        - quotesUsed
    Miss:
      type: object
      properties:
        fromStrike:
          type: number
          description: The first strike that is missed.
          example: 3200
        toStrike:
          type: number
          description: The last.
          example: 3900
        error:
          type: number
          description: The mean distance in vol above the asks, or below the bids if negative; or else from the marks.
          example: 0.012
      required:
        - fromStrike
        - toStrike
        - error
      description: A run of strikes at which the model lies on one side of the quotes.
    UsedForward:
      type: object
      properties:
        expiry:
          $ref: "#/components/schemas/Expiry"
        years:
          type: number
          description: The time to expiry in years.
          example: 0.25
        forward:
          type: number
          description: The forward, in the currency of the strikes.
          example: 4474.3
        discount:
          type: number
          description: The discount factor to expiry. Absent if the market has none and its vols need none.
          example: 0.9986
        annuity:
          type: number
          exclusiveMinimum: 0
          maximum: 200
          description: "For swaptions: today's value of the swap's fixed leg, at a rate and a notional of 1."
      required:
        - expiry
        - years
        - forward
    Forward:
      type: object
      properties:
        expiry:
          $ref: "#/components/schemas/Expiry"
        forward:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The forward, in currency. With `shift` added it must be positive.
        discount:
          type: number
          exclusiveMinimum: 0
          maximum: 3
          description: The discount factor to the expiry.
        annuity:
          type: number
          exclusiveMinimum: 0
          maximum: 200
          description: "For swaptions: today's value of the swap's fixed leg, at a rate and a notional of 1."
      required:
        - expiry
        - forward
      additionalProperties: false
    FittedEvent:
      type: object
      properties:
        date:
          $ref: "#/components/schemas/Expiry"
        name:
          type: string
          maxLength: 64
          description: A label.
          example: Earnings
        move:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: The standard deviation of the log return, as a decimal; in currency for normal vols. By default it is
            implied from the expiries around it.
        isImplied:
          type: boolean
          description: True if the fit set `move`, or cut the one that was given.
      required:
        - date
    FittedQuote:
      type: object
      properties:
        index:
          type: integer
          description: The quote's position in the request, from 0.
        expiry:
          $ref: "#/components/schemas/Expiry"
        years:
          type: number
          description: The time to expiry in years.
          example: 0.25
        strike:
          type: number
          description: In currency.
          example: 4400
        type:
          type: string
          enum:
            - call
            - put
          description: Present only if the option that was quoted is in the money.
        pillar:
          type: string
          description: "How it was quoted, if not by strike: such as 25P, ATM or +50bp."
        marketVol:
          type: number
          description: The European vol that was fitted, as a decimal.
          example: 0.3726
        modelVol:
          type: number
          description: The model's vol, as a decimal.
          example: 0.39
        bidVol:
          type: number
          description: The vol of the bid.
        askVol:
          type: number
          description: The vol of the ask.
        weight:
          type: number
          description: The factor on its squared error. Weights average 1.
          example: 1
        outvoted:
          type: boolean
          description: True if a `local-vol` fit follows its neighbours, far from it.
      required:
        - index
        - expiry
        - years
        - strike
        - marketVol
        - modelVol
        - weight
    Exclusion:
      type: object
      properties:
        index:
          type: integer
          description: The quote's position in `quotes`, from 0.
        reason:
          type: string
          enum:
            - expired
            - zero-weight
            - no-bid
            - no-ask
            - crossed
            - duplicate
            - no-forward
            - broken-parity
            - below-intrinsic
            - above-maximum
            - in-the-money
            - minimum-tick
            - stale
            - outside-expiries
            - outside-deltas
          description: Why it was left out.
        line:
          type: integer
          description: Its line, if it came from a file.
        expiry:
          $ref: "#/components/schemas/Expiry"
        strike:
          type: number
          description: As it was quoted.
        type:
          $ref: "#/components/schemas/OptionType"
      required:
        - index
        - reason
      description: A quote that was left out of the fit. One that is merely `in-the-money` has no expiry, strike or type here.
    OptionType:
      type: string
      enum:
        - call
        - put
      description: Call or put.
    FileSource:
      type: object
      properties:
        layout:
          type: string
          enum:
            - rows
            - side-by-side
            - matrix
          description: One quote a row, a call and a put a row, or a matrix of vols.
        columns:
          type: array
          items:
            $ref: "#/components/schemas/FileColumn"
          maxItems: 2000
          description: Every column. Override a meaning with the parameter `columns.MEANING`.
        notes:
          type: array
          items:
            type: string
            maxLength: 400
          maxItems: 40
          description: What else was inferred, such as units and dates.
        skipped:
          type: array
          items:
            $ref: "#/components/schemas/SkippedRows"
          maxItems: 40
          description: Rows that gave no quote.
      required:
        - layout
        - columns
        - notes
        - skipped
      additionalProperties: false
      description: How a file was read. The service sets it.
    FileColumn:
      type: object
      properties:
        position:
          type: integer
          description: The column's number, from 1.
        header:
          type: string
          maxLength: 200
          description: Its header in the file.
        meaning:
          type: string
          maxLength: 40
          description: What it was read as, or `ignored`.
          example: callBid
      required:
        - position
        - header
        - meaning
      additionalProperties: false
    SkippedRows:
      type: object
      properties:
        reason:
          type: string
          maxLength: 40
          description: Why they gave no quote.
          example: other-date
        rows:
          type: integer
          description: How many rows.
        firstLine:
          type: integer
          description: The line of the first.
      required:
        - reason
        - rows
        - firstLine
      additionalProperties: false
    Solver:
      type: object
      properties:
        surrogate:
          type: string
          description: The version of the live network, if one was asked for a start.
        iterations:
          type: integer
          description: Levenberg-Marquardt steps, over all starts.
          example: 2
        stop:
          type: string
          enum:
            - converged
            - stalled
            - iteration-limit
            - unpolished
          description: Why the last descent ended. `stalled` means that no step could improve the fit further.
        starts:
          type: integer
          description: How many starts were tried.
          example: 1
        fallback:
          type: string
          enum:
            - poor-start
            - unfamiliar-chain
            - constrained
            - not-converged
          description: Why starts other than the network's were tried, if they were.
      required:
        - iterations
        - stop
      description: How the parameters were found.
    CalibrationRequest:
      type: object
      properties:
        model:
          $ref: "#/components/schemas/ModelName"
        market:
          $ref: "#/components/schemas/Market"
        weighting:
          $ref: "#/components/schemas/Weighting"
        range:
          $ref: "#/components/schemas/FitRange"
        fixed:
          $ref: "#/components/schemas/Fixed"
        bounds:
          $ref: "#/components/schemas/Bounds"
        polish:
          type: boolean
          default: true
          description: False gives the network's own answer, with no optimiser step.
        allowArbitrage:
          type: boolean
          default: false
          description: "For `svi`: fit each slice freely, and report its arbitrage instead of preventing it."
        matchAtTheMoney:
          type: boolean
          default: false
          description: "For `sabr`: each slice passes exactly through the quote nearest its forward."
        pieceEnds:
          $ref: "#/components/schemas/PieceEnds"
        previous:
          type: string
          maxLength: 64
          description: An earlier calibration of this model. Of the fits within 1% of the best RMSE, the reply is one near it.
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        whatIf:
          type: boolean
          default: false
          description: True if the market is a scenario, and no mark. The calibration then stays off the history's line.
        store:
          type: boolean
          default: true
          description: False keeps nothing, and the reply then has no `id`.
        detail:
          $ref: "#/components/schemas/Detail"
      required:
        - model
        - market
      additionalProperties: false
    Market:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        asOf:
          type: string
          description: "When the market was seen: an ISO date or date-time."
          example: "2026-01-30"
        spot:
          type: number
          exclusiveMinimum: 0
          maximum: 1000000000000000
          description: The underlying's price, in currency.
        rate:
          type: number
          exclusiveMinimum: -1
          exclusiveMaximum: 1
          description: The continuous interest rate, as a decimal. Implied from put-call parity if absent.
        dividendYield:
          type: number
          exclusiveMinimum: -1
          exclusiveMaximum: 1
          description: The continuous yield, borrow included, as a decimal. Implied from parity if absent.
        exercise:
          type: string
          enum:
            - european
            - american
          description: The style of the quoted premiums; european by default.
        shift:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: Added to forwards and strikes, in currency, so that they may be zero or negative. Black vols are then
            shifted lognormal.
        volType:
          type: string
          enum:
            - black
            - normal
          description: "Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis points."
        onFutures:
          type: boolean
          description: American options exercise into each expiry's future, not the spot.
        premiumIn:
          type: string
          enum:
            - currency
            - underlying
          description: "The unit of premiums: the strikes' currency (the default), or the underlying, as for coin."
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        fixedFrequency:
          type: integer
          minimum: 1
          maximum: 12
          description: "For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by default."
        deltaType:
          $ref: "#/components/schemas/DeltaType"
        forwardDeltaAfter:
          type: string
          maxLength: 40
          description: A tenor past which spot deltas give way to forward ones, as they do after 1Y in most currency pairs.
        atmType:
          $ref: "#/components/schemas/AtmType"
        butterfly:
          $ref: "#/components/schemas/ButterflyType"
        rateCurve:
          type: array
          items:
            $ref: "#/components/schemas/RatePoint"
          maxItems: 500
          description: Zero rates, in place of `rate`. The forward rate is flat between points.
        dividends:
          type: array
          items:
            $ref: "#/components/schemas/Dividend"
          maxItems: 500
          description: Cash dividends. With these, `dividendYield` is any further yield, and 0 if absent.
        forwards:
          type: array
          items:
            $ref: "#/components/schemas/Forward"
          maxItems: 500
          description: Forwards by expiry. They win over spot, rates and dividends.
        events:
          type: array
          items:
            $ref: "#/components/schemas/MarketEvent"
          maxItems: 500
          description: Dated events, such as earnings. Their variance stays on its date.
        exogenous:
          type: object
          additionalProperties:
            type: number
            minimum: -1000000000000000
            maximum: 1000000000000000
          description: Up to 32 named numbers that describe the day, such as a sentiment score.
        quotes:
          type: array
          items:
            $ref: "#/components/schemas/Quote"
          maxItems: 200000
          default: []
          description: The options, on at most 500 expiries.
        source:
          $ref: "#/components/schemas/FileSource"
        smiles:
          type: array
          items:
            $ref: "#/components/schemas/QuotedSmile"
          maxItems: 500
          description: Vols by delta or by offset, in place of `quotes` or after them.
      required:
        - underlying
        - asOf
      additionalProperties: false
      description: An option chain at one time. Carry that is not given is implied from put-call parity.
    Dividend:
      type: object
      properties:
        exDate:
          $ref: "#/components/schemas/Expiry"
        amount:
          type: number
          exclusiveMinimum: 0
          maximum: 1000000000000000
          description: Currency per share.
      required:
        - exDate
        - amount
      additionalProperties: false
    MarketEvent:
      type: object
      properties:
        date:
          $ref: "#/components/schemas/Expiry"
        name:
          type: string
          maxLength: 64
          description: A label.
          example: Earnings
        move:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: The standard deviation of the log return, as a decimal; in currency for normal vols. By default it is
            implied from the expiries around it.
      required:
        - date
      additionalProperties: false
      description: Variance that falls at one time. With no time of day that is as the date begins, so an expiry on that date
        holds it.
    Quote:
      type: object
      properties:
        expiry:
          $ref: "#/components/schemas/Expiry"
        strike:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The strike, in currency. With `shift` added it must be positive.
        type:
          $ref: "#/components/schemas/OptionType"
        impliedVol:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: The European vol, as a decimal, of the kind in `volType`. It is the caller's mark, and is always used.
        bidVol:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: The vol bid, as a decimal.
        askVol:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: The vol asked, as a decimal.
        price:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: The premium, in the unit of `premiumIn`. Needs `type`.
        bid:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: The premium bid, in the unit of `premiumIn`. Needs `type`.
        ask:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: The premium asked, in the unit of `premiumIn`. Needs `type`.
        openInterest:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: Open contracts. Kept with a stored market; it does not enter the fit.
        weight:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: A factor on this quote's weight; 1 by default, and 0 leaves it out.
        pillar:
          type: string
          maxLength: 40
          description: A label that the fitted quote repeats, such as 25P or +50bp.
        line:
          type: integer
          minimum: 1
          description: The line of the quote's file, repeated in `excluded`.
      required:
        - expiry
        - strike
      additionalProperties: false
      description: One option. Bid and ask win over a price, and either wins over vols.
    QuotedSmile:
      type: object
      properties:
        expiry:
          anyOf:
            - type: string
            - type: number
          description: A date, a date-time or years, as any expiry; or a tenor, such as 10D, 2W, 3M or 1Y.
          example: "2026-03-20"
        forward:
          type: number
          description: The outright forward or forward swap rate, if `forwards` has none.
        annuity:
          type: number
          exclusiveMinimum: 0
          maximum: 200
          description: "For swaptions: today's value of the swap's fixed leg, at a rate and a notional of 1."
        atmVol:
          $ref: "#/components/schemas/QuotedVol"
        byDelta:
          type: array
          items:
            $ref: "#/components/schemas/QuotedWing"
          maxItems: 100
          description: Vols by `deltaType`.
        byOffset:
          type: array
          items:
            $ref: "#/components/schemas/QuotedOffset"
          maxItems: 100
          description: Vols by distance from the forward.
      required:
        - expiry
      additionalProperties: false
      description: One expiry's vols, quoted by delta or by offset in place of strikes.
    QuotedVol:
      anyOf:
        - type: number
        - $ref: "#/components/schemas/TwoWayVol"
      description: "A vol or a difference of vols, as a decimal: the mid, or a bid and an ask."
    TwoWayVol:
      type: object
      properties:
        bid:
          type: number
          description: As a decimal.
        ask:
          type: number
          description: As a decimal.
      required:
        - bid
        - ask
      additionalProperties: false
    QuotedWing:
      type: object
      properties:
        delta:
          type: number
          minimum: 0.001
          maximum: 0.999
          description: The call's delta, and minus the put's.
          example: 0.25
        putVol:
          $ref: "#/components/schemas/QuotedVol"
        callVol:
          $ref: "#/components/schemas/QuotedVol"
        riskReversal:
          $ref: "#/components/schemas/QuotedVol"
        butterfly:
          $ref: "#/components/schemas/QuotedVol"
      required:
        - delta
      additionalProperties: false
      description: "The vols at one delta: `putVol` or `callVol`, or else `riskReversal` (the call less the put) and `butterfly`."
    QuotedOffset:
      type: object
      properties:
        offsetBp:
          type: number
          minimum: -10000
          maximum: 10000
          description: The strike less the forward, in basis points.
          example: 50
        vol:
          $ref: "#/components/schemas/QuotedVol"
      required:
        - offsetBp
        - vol
      additionalProperties: false
    Detail:
      type: string
      enum:
        - quotes
        - summary
      description: "`summary` leaves out `quotes` and `excluded`."
    CalibrationList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Calibration"
          description: Newest first.
        nextCursor:
          type: string
          description: Present when there may be more; pass it as `cursor`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - data
    Marks:
      type: object
      properties:
        calibrationId:
          type: string
          maxLength: 64
          description: "Absent if the request said `store: false`."
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        underlying:
          type: string
          description: As in the market.
          example: DAX
        asOf:
          type: string
          description: As in the market.
          example: "2002-07-05"
        model:
          $ref: "#/components/schemas/ModelName"
        volType:
          type: string
          enum:
            - black
            - normal
          description: As in the market. Every vol in this reply is of that kind.
        spot:
          type: number
          description: As in the market, or implied from American quotes, with the warning `implied-spot`.
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        deltaType:
          $ref: "#/components/schemas/DeltaType"
        forwardDeltaAfter:
          type: string
          maxLength: 40
          description: A tenor past which spot deltas give way to forward ones, as they do after 1Y in most currency pairs.
        atmType:
          $ref: "#/components/schemas/AtmType"
        butterfly:
          $ref: "#/components/schemas/ButterflyType"
        data:
          type: array
          items:
            $ref: "#/components/schemas/TenorMarks"
          description: The shortest tenor first.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Reasons for care.
      required:
        - underlying
        - asOf
        - model
        - deltaType
        - atmType
        - butterfly
        - data
        - warnings
      description: A calibration's vols as traders quote them.
    TenorMarks:
      type: object
      properties:
        tenor:
          $ref: "#/components/schemas/Expiry"
        years:
          type: number
          description: The time to that tenor. A month is a twelfth of a year, and a week 7 / 365.
        forward:
          type: number
          description: In currency.
        atmStrike:
          type: number
          description: The strike at the money, by `atmType`.
        atmVol:
          type: number
          description: The vol there, as a decimal.
        forwardVol:
          type: number
          description: The vol from the tenor before, or from now, to this one, by total variance at the forward. Absent if that
            falls.
        varianceSwapVol:
          type: number
          description: The fair strike of a variance swap, as a vol. Absent for normal or shifted vols.
        byDelta:
          type: array
          items:
            $ref: "#/components/schemas/DeltaMark"
          description: In the order of `deltas`.
        byMoneyness:
          type: array
          items:
            $ref: "#/components/schemas/MoneynessMark"
          description: In the order of `moneyness`.
      required:
        - tenor
        - years
        - forward
        - byDelta
        - byMoneyness
      description: The smile at one tenor. A figure that the model cannot give is absent.
    DeltaMark:
      type: object
      properties:
        delta:
          type: number
          description: The call's delta, and minus the put's.
          example: 0.25
        putStrike:
          type: number
          description: In currency.
        putVol:
          type: number
          description: As a decimal.
        callStrike:
          type: number
          description: In currency.
        callVol:
          type: number
          description: As a decimal.
        riskReversal:
          type: number
          description: The call's vol less the put's.
        butterfly:
          type: number
          description: The mean of the two vols, or the market strangle's one vol if `butterfly` is `market`, less `atmVol`.
      required:
        - delta
      description: The put and the call of one delta.
    MoneynessMark:
      type: object
      properties:
        moneyness:
          type: number
          description: Strike over forward, both with any shift.
          example: 0.9
        strike:
          type: number
          description: In currency.
        vol:
          type: number
          description: As a decimal.
      required:
        - moneyness
        - strike
    QuoteMarks:
      type: object
      properties:
        calibrationId:
          type: string
          maxLength: 64
          description: "Absent if the request said `store: false`."
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        underlying:
          type: string
          description: As in the market.
          example: DAX
        asOf:
          type: string
          description: As in the market.
          example: "2002-07-05"
        model:
          $ref: "#/components/schemas/ModelName"
        volType:
          type: string
          enum:
            - black
            - normal
          description: As in the market. Every vol in this reply is of that kind.
        spot:
          type: number
          description: As in the market, or implied from American quotes, with the warning `implied-spot`.
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        deltaType:
          $ref: "#/components/schemas/DeltaType"
        forwardDeltaAfter:
          type: string
          maxLength: 40
          description: A tenor past which spot deltas give way to forward ones, as they do after 1Y in most currency pairs.
        forwards:
          type: array
          items:
            $ref: "#/components/schemas/UsedForward"
          description: The carry used at each expiry.
        data:
          type: array
          items:
            $ref: "#/components/schemas/QuoteMark"
          description: By expiry and strike.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Reasons for care.
      required:
        - underlying
        - asOf
        - model
        - deltaType
        - forwards
        - data
        - warnings
      description: Each fitted quote with its type, the model's price and its delta.
    QuoteMark:
      type: object
      properties:
        index:
          type: integer
          description: The quote's position in the request, from 0.
        expiry:
          $ref: "#/components/schemas/Expiry"
        years:
          type: number
          description: The time to expiry in years.
          example: 0.25
        strike:
          type: number
          description: In currency.
          example: 4400
        type:
          $ref: "#/components/schemas/OptionType"
        pillar:
          type: string
          description: "How it was quoted, if not by strike: such as 25P, ATM or +50bp."
        marketVol:
          type: number
          description: The European vol that was fitted, as a decimal.
          example: 0.3726
        modelVol:
          type: number
          description: The model's vol, as a decimal.
          example: 0.39
        bidVol:
          type: number
          description: The vol of the bid.
        askVol:
          type: number
          description: The vol of the ask.
        weight:
          type: number
          description: The factor on its squared error. Weights average 1.
          example: 1
        outvoted:
          type: boolean
          description: True if a `local-vol` fit follows its neighbours, far from it.
        marketPrice:
          type: number
          description: The price at `marketVol`, in currency, with the market's exercise.
        modelPrice:
          type: number
          description: The same at `modelVol`.
        delta:
          type: number
          description: The European delta at `modelVol`, by `deltaType`.
      required:
        - index
        - expiry
        - years
        - strike
        - type
        - marketVol
        - modelVol
        - weight
        - marketPrice
        - modelPrice
        - delta
    Sensitivity:
      type: object
      properties:
        id:
          type: string
          maxLength: 64
          description: The id of a stored calibration.
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        model:
          $ref: "#/components/schemas/ModelName"
        surrogate:
          type: string
          description: The version of the live network, which `network` describes.
        quotes:
          type: array
          items:
            $ref: "#/components/schemas/SensitiveQuote"
          description: The fitted quotes, in the order of each gradient.
        optimum:
          $ref: "#/components/schemas/ParameterResponse"
        network:
          $ref: "#/components/schemas/ParameterResponse"
        ratio:
          type: number
          description: How many times further noise in the quotes moves the network's answer than the optimum. Absent if no
            parameter is free.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Reasons for care.
      required:
        - id
        - model
        - surrogate
        - quotes
        - optimum
        - network
        - warnings
      description: Each parameter's gradient by each quote.
    SensitiveQuote:
      type: object
      properties:
        index:
          type: integer
          description: The quote's position in the request, from 0.
        expiry:
          $ref: "#/components/schemas/Expiry"
        strike:
          type: number
          description: In currency.
      required:
        - index
        - expiry
        - strike
    ParameterResponse:
      type: object
      properties:
        parameters:
          $ref: "#/components/schemas/Parameters"
        gradients:
          type: object
          additionalProperties:
            type: array
            items:
              type: number
          description: For each parameter, its derivative by the vol of each of `quotes`. Times 0.01, it is the move for one vol
            point.
      required:
        - parameters
        - gradients
      description: Parameters, and how they move with the quotes.
    Prices:
      type: object
      properties:
        prices:
          type: array
          items:
            $ref: "#/components/schemas/Price"
          description: In the order of `options`.
        instruments:
          type: array
          items:
            $ref: "#/components/schemas/BarrierPrice"
          description: In the order of the request's.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Reasons for care.
      required:
        - prices
        - warnings
    Price:
      type: object
      properties:
        price:
          type: number
          description: The present value, in currency. A swaption's is for a notional of 1, with its annuity.
          example: 8.92
        impliedVol:
          type: number
          description: "The vol of the price, as a decimal: Black's, or normal if the market's `volType` is. Absent where the
            price is too near a bound to fix one."
          example: 0.2
        earlyExercise:
          type: number
          description: "For an American or Bermudan option: the part of the price that is above the European option's.
            `impliedVol` is then that European option's."
        delta:
          type: number
          description: The change in price per unit of spot, or of the forward if the market has no spot.
        gamma:
          type: number
          description: The change in delta per unit of the same.
        vega:
          type: number
          description: The change in price per 1.00 of the model's own vol, such as `sigma` or √`v0`, or of the whole smile for a
            model of slices. Divide by 100 for a vol point.
        theta:
          type: number
          description: The change in price per year that passes, with spot, the parameters and the zero rates to its expiry held.
        strike:
          type: number
          description: The strike that was found, if the option gave none.
        years:
          type: number
          description: The time to expiry that was used.
      required:
        - price
        - delta
        - gamma
        - vega
        - theta
        - years
    BarrierPrice:
      type: object
      properties:
        price:
          type: number
          description: The present value, in currency. A swaption's is for a notional of 1, with its annuity.
          example: 8.92
        delta:
          type: number
          description: The change in price per unit of spot, or of the forward if the market has no spot.
        gamma:
          type: number
          description: The change in delta per unit of the same.
        vega:
          type: number
          description: The change in price per 1.00 of the model's own vol, such as `sigma` or √`v0`, or of the whole smile for a
            model of slices. Divide by 100 for a vol point.
        theta:
          type: number
          description: The change in price per year that passes, with spot, the parameters and the zero rates to its expiry held.
        years:
          type: number
          description: The time to expiry that was used.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        status:
          type: string
          enum:
            - knocked-in
            - knocked-out
            - touched
            - called
            - expired
          description: Present if today's spot has reached the barrier.
      required:
        - price
        - delta
        - gamma
        - vega
        - theta
        - years
      description: For one unit.
    PriceRequest:
      type: object
      properties:
        model:
          $ref: "#/components/schemas/ModelName"
        parameters:
          $ref: "#/components/schemas/Parameters"
        market:
          $ref: "#/components/schemas/PricingMarket"
        calibrationId:
          type: string
          maxLength: 64
          description: In place of `model` and `parameters`. Its carry is used. A `market` may move its spot, add a rate that it
            lacks, or give a whole carry.
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        deltaType:
          $ref: "#/components/schemas/DeltaType"
        atmType:
          $ref: "#/components/schemas/AtmType"
        options:
          type: array
          items:
            $ref: "#/components/schemas/EuropeanOption"
          maxItems: 20000
          default: []
          description: Calls and puts, in any order.
        instruments:
          type: array
          items:
            oneOf:
              - $ref: "#/components/schemas/BarrierInstrument"
              - $ref: "#/components/schemas/DoubleBarrierInstrument"
              - $ref: "#/components/schemas/OneTouchInstrument"
              - $ref: "#/components/schemas/NoTouchInstrument"
              - $ref: "#/components/schemas/DoubleOneTouchInstrument"
              - $ref: "#/components/schemas/DoubleNoTouchInstrument"
            discriminator:
              propertyName: kind
              mapping:
                barrier: "#/components/schemas/BarrierInstrument"
                double-barrier: "#/components/schemas/DoubleBarrierInstrument"
                one-touch: "#/components/schemas/OneTouchInstrument"
                no-touch: "#/components/schemas/NoTouchInstrument"
                double-one-touch: "#/components/schemas/DoubleOneTouchInstrument"
                double-no-touch: "#/components/schemas/DoubleNoTouchInstrument"
          minItems: 1
          maxItems: 5000
          description: Barrier options and touches with no past, to be priced by finite differences.
        tolerance:
          type: number
          minimum: 1e-8
          maximum: 0.01
          description: "The error allowed to finite differences, as a share of the strike or payout: by default 1e-5, or 1e-4
            where the variance is random."
      additionalProperties: false
    PricingMarket:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        asOf:
          type: string
          description: "When the market was seen: an ISO date or date-time."
          example: "2026-01-30"
        spot:
          type: number
          exclusiveMinimum: 0
          maximum: 1000000000000000
          description: The underlying's price, in currency.
        rate:
          type: number
          exclusiveMinimum: -1
          exclusiveMaximum: 1
          description: The continuous interest rate, as a decimal. Implied from put-call parity if absent.
        dividendYield:
          type: number
          exclusiveMinimum: -1
          exclusiveMaximum: 1
          description: The continuous yield, borrow included, as a decimal. Implied from parity if absent.
        exercise:
          type: string
          enum:
            - european
            - american
          description: The style of the quoted premiums; european by default.
        shift:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: Added to forwards and strikes, in currency, so that they may be zero or negative. Black vols are then
            shifted lognormal.
        volType:
          type: string
          enum:
            - black
            - normal
          description: "Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis points."
        onFutures:
          type: boolean
          description: American options exercise into each expiry's future, not the spot.
        premiumIn:
          type: string
          enum:
            - currency
            - underlying
          description: "The unit of premiums: the strikes' currency (the default), or the underlying, as for coin."
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        fixedFrequency:
          type: integer
          minimum: 1
          maximum: 12
          description: "For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by default."
        deltaType:
          $ref: "#/components/schemas/DeltaType"
        forwardDeltaAfter:
          type: string
          maxLength: 40
          description: A tenor past which spot deltas give way to forward ones, as they do after 1Y in most currency pairs.
        atmType:
          $ref: "#/components/schemas/AtmType"
        butterfly:
          $ref: "#/components/schemas/ButterflyType"
        rateCurve:
          type: array
          items:
            $ref: "#/components/schemas/RatePoint"
          maxItems: 500
          description: Zero rates, in place of `rate`. The forward rate is flat between points.
        dividends:
          type: array
          items:
            $ref: "#/components/schemas/Dividend"
          maxItems: 500
          description: Cash dividends. With these, `dividendYield` is any further yield, and 0 if absent.
        forwards:
          type: array
          items:
            $ref: "#/components/schemas/Forward"
          maxItems: 500
          description: Forwards by expiry. They win over spot, rates and dividends.
        events:
          type: array
          items:
            $ref: "#/components/schemas/MarketEvent"
          maxItems: 500
          description: Dated events, such as earnings. Their variance stays on its date.
        exogenous:
          type: object
          additionalProperties:
            type: number
            minimum: -1000000000000000
            maximum: 1000000000000000
          description: Up to 32 named numbers that describe the day, such as a sentiment score.
        quotes:
          type: array
          items:
            $ref: "#/components/schemas/Quote"
          minItems: 1
          maxItems: 200000
          description: The options, on at most 500 expiries.
        source:
          $ref: "#/components/schemas/FileSource"
      additionalProperties: false
      description: "Carry to price with: stated, or implied from quotes."
    EuropeanOption:
      type: object
      properties:
        expiry:
          anyOf:
            - type: string
            - type: number
          description: A date, a date-time or years, as any expiry; or a tenor, such as 10D, 2W, 3M or 1Y.
          example: "2026-03-20"
        strike:
          type: number
          description: In currency. Give this, `delta` or `moneyness`.
          example: 100
        delta:
          anyOf:
            - type: number
            - type: string
              enum:
                - atm
          description: The option's European delta by `deltaType`, with or without a put's sign; or `atm`, by `atmType`.
        moneyness:
          type: number
          minimum: 0.01
          maximum: 20
          description: The strike as a multiple of the forward.
        type:
          $ref: "#/components/schemas/OptionType"
        exercise:
          type: string
          enum:
            - european
            - american
            - bermudan
          description: By default that of the market, or of the calibration's market, and else european.
        exerciseDates:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 1000
          description: When a Bermudan option may be exercised, besides its expiry.
      required:
        - expiry
        - type
      additionalProperties: false
    BarrierInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - barrier
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        type:
          $ref: "#/components/schemas/OptionType"
        strike:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: In currency. With any shift added it must be positive.
        expiry:
          $ref: "#/components/schemas/Expiry"
        barrier:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The level, in currency. With any shift added it must be positive.
        direction:
          type: string
          enum:
            - up
            - down
          description: "`up` is reached at or above the level, `down` at or below."
        knock:
          type: string
          enum:
            - in
            - out
          description: Whether reaching a barrier starts the option or ends it.
        monitoring:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times at which spot is watched; without them, it is watched all the time. In rising order. Each that
            has passed needs a fixing.
        start:
          anyOf:
            - type: string
            - type: number
          description: When watching all the time begins; now, if left out. If it has passed, the fixings since then count.
          example: "2026-03-20"
        rebate:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: In currency. Paid at the hit by a knock-out, and at expiry by a knock-in that never came in.
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - type
        - strike
        - expiry
        - barrier
        - direction
        - knock
      additionalProperties: false
      description: A call or a put that starts or ends when spot reaches a level.
    "On":
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: One of the names in `underlyings`.
          example: SPX
        worstOf:
          type: object
          additionalProperties:
            type: number
            minimum: 1e-12
            maximum: 1000000000000000
            description: The spot that counts as 1, in currency.
          description: The least of spot over its level, so that strikes are near 1.
        bestOf:
          type: object
          additionalProperties:
            type: number
            minimum: 1e-12
            maximum: 1000000000000000
            description: The spot that counts as 1, in currency.
          description: The greatest of spot over its level.
        basket:
          type: object
          additionalProperties:
            type: number
            minimum: 1e-12
            maximum: 1000000000000000
            description: "Units held: a weight over a starting level."
          description: The sum of spot times its units.
      additionalProperties: false
      description: What an instrument is written on, in a book with `underlyings`.
    DoubleBarrierInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - double-barrier
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        type:
          $ref: "#/components/schemas/OptionType"
        strike:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: In currency. With any shift added it must be positive.
        expiry:
          $ref: "#/components/schemas/Expiry"
        lower:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: Reached at or below, in currency. With any shift added it must be positive.
        upper:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: Reached at or above, in currency. With any shift added it must be positive.
        knock:
          type: string
          enum:
            - in
            - out
          description: Whether reaching a barrier starts the option or ends it.
        monitoring:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times at which spot is watched; without them, it is watched all the time. In rising order. Each that
            has passed needs a fixing.
        start:
          anyOf:
            - type: string
            - type: number
          description: When watching all the time begins; now, if left out. If it has passed, the fixings since then count.
          example: "2026-03-20"
        rebate:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: In currency. Paid at the hit by a knock-out, and at expiry by a knock-in that never came in.
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - type
        - strike
        - expiry
        - lower
        - upper
        - knock
      additionalProperties: false
      description: A call or a put that starts or ends when spot reaches either of two levels.
    OneTouchInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - one-touch
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        barrier:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The level, in currency. With any shift added it must be positive.
        direction:
          type: string
          enum:
            - up
            - down
          description: "`up` is reached at or above the level, `down` at or below."
        expiry:
          $ref: "#/components/schemas/Expiry"
        payout:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          default: 1
          description: In currency; 1 if left out.
        monitoring:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times at which spot is watched; without them, it is watched all the time. In rising order. Each that
            has passed needs a fixing.
        start:
          anyOf:
            - type: string
            - type: number
          description: When watching all the time begins; now, if left out. If it has passed, the fixings since then count.
          example: "2026-03-20"
        paid:
          type: string
          enum:
            - at-hit
            - at-expiry
          description: When the payout is paid.
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - barrier
        - direction
        - expiry
        - paid
      additionalProperties: false
      description: Pays cash if spot reaches a level.
    NoTouchInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - no-touch
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        barrier:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The level, in currency. With any shift added it must be positive.
        direction:
          type: string
          enum:
            - up
            - down
          description: "`up` is reached at or above the level, `down` at or below."
        expiry:
          $ref: "#/components/schemas/Expiry"
        payout:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          default: 1
          description: In currency; 1 if left out.
        monitoring:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times at which spot is watched; without them, it is watched all the time. In rising order. Each that
            has passed needs a fixing.
        start:
          anyOf:
            - type: string
            - type: number
          description: When watching all the time begins; now, if left out. If it has passed, the fixings since then count.
          example: "2026-03-20"
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - barrier
        - direction
        - expiry
      additionalProperties: false
      description: Pays cash at expiry if spot never reaches a level.
    DoubleOneTouchInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - double-one-touch
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        lower:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: Reached at or below, in currency. With any shift added it must be positive.
        upper:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: Reached at or above, in currency. With any shift added it must be positive.
        expiry:
          $ref: "#/components/schemas/Expiry"
        payout:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          default: 1
          description: In currency; 1 if left out.
        monitoring:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times at which spot is watched; without them, it is watched all the time. In rising order. Each that
            has passed needs a fixing.
        start:
          anyOf:
            - type: string
            - type: number
          description: When watching all the time begins; now, if left out. If it has passed, the fixings since then count.
          example: "2026-03-20"
        paid:
          type: string
          enum:
            - at-hit
            - at-expiry
          description: When the payout is paid.
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - lower
        - upper
        - expiry
        - paid
      additionalProperties: false
      description: Pays cash if spot reaches either of two levels.
    DoubleNoTouchInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - double-no-touch
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        lower:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: Reached at or below, in currency. With any shift added it must be positive.
        upper:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: Reached at or above, in currency. With any shift added it must be positive.
        expiry:
          $ref: "#/components/schemas/Expiry"
        payout:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          default: 1
          description: In currency; 1 if left out.
        monitoring:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times at which spot is watched; without them, it is watched all the time. In rising order. Each that
            has passed needs a fixing.
        start:
          anyOf:
            - type: string
            - type: number
          description: When watching all the time begins; now, if left out. If it has passed, the fixings since then count.
          example: "2026-03-20"
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - lower
        - upper
        - expiry
      additionalProperties: false
      description: Pays cash at expiry if spot stays between two levels.
    Swaptions:
      type: object
      properties:
        underlying:
          type: string
          description: As in the market.
          example: DAX
        asOf:
          type: string
          description: As in the market.
          example: "2002-07-05"
        volType:
          type: string
          enum:
            - black
            - normal
          description: As in the market. Every vol in this reply is of that kind.
        source:
          $ref: "#/components/schemas/FileSource"
        data:
          type: array
          items:
            $ref: "#/components/schemas/SwaptionPrice"
          description: In the order of `swaptions`, or by expiry, tenor and strike.
        fits:
          type: array
          items:
            $ref: "#/components/schemas/TenorFit"
          description: The shortest tenor first.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Reasons for care.
      required:
        - underlying
        - asOf
        - data
        - fits
        - warnings
    SwaptionPrice:
      type: object
      properties:
        expiry:
          anyOf:
            - type: string
            - type: number
          description: A date, a date-time or years, as any expiry; or a tenor, such as 10D, 2W, 3M or 1Y.
          example: "2026-03-20"
        years:
          type: number
          description: The time to expiry that was used.
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        type:
          $ref: "#/components/schemas/SwaptionType"
        forward:
          type: number
          description: The forward swap rate.
        strike:
          type: number
          description: The fixed rate.
        offsetBp:
          type: number
          description: The strike less the forward, in basis points.
        vol:
          type: number
          description: As a decimal, of the kind in `volType`.
        annuity:
          type: number
          description: For a notional of 1. Where it is not known, it and the figures below are absent.
        price:
          type: number
          description: The present value, for the notional.
        delta:
          type: number
          description: The change in price per 1.00 of the forward, with the vol and the annuity held.
        vega:
          type: number
          description: The change in price per 1.00 of the vol.
      required:
        - expiry
        - years
        - tenor
        - type
        - forward
        - strike
        - offsetBp
        - vol
    SwaptionType:
      type: string
      enum:
        - payer
        - receiver
      description: Of the fixed rate. A payer is a call on the swap rate.
    TenorFit:
      type: object
      properties:
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        id:
          type: string
          maxLength: 64
          description: "Absent if the request said `store: false`."
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        model:
          $ref: "#/components/schemas/ModelName"
        shift:
          type: number
          description: As in the market.
        parameters:
          $ref: "#/components/schemas/Parameters"
        rmse:
          type: number
          description: The root mean square of model vol less market vol, unweighted, as a decimal.
          example: 0.0131
        maxError:
          type: number
          description: The largest absolute vol error.
          example: 0.05
        quotesUsed:
          type: integer
          description: How many quotes were fitted.
          example: 104
      required:
        - tenor
        - model
        - parameters
        - rmse
        - maxError
        - quotesUsed
      description: The calibration of one tenor.
    SwaptionsRequest:
      type: object
      properties:
        calibrationIds:
          type: array
          items:
            type: string
            maxLength: 64
            description: The id of a stored calibration.
            example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
          minItems: 1
          maxItems: 100
          description: The cube as stored calibrations, one for each tenor.
        markets:
          type: array
          items:
            $ref: "#/components/schemas/Market"
          minItems: 1
          maxItems: 100
          description: The cube as markets, one for each tenor. They are fitted, and nothing is stored.
        model:
          type: string
          enum:
            - black-scholes
            - merton
            - kou
            - heston
            - bates
            - piecewise-heston
            - rough-bergomi
            - svi
            - sabr
            - local-vol
            - heston-slv
          description: For `markets`; `sabr` by default.
          example: heston
        fixed:
          $ref: "#/components/schemas/Fixed"
        bounds:
          $ref: "#/components/schemas/Bounds"
        matchAtTheMoney:
          type: boolean
          default: false
          description: "For `sabr`: each slice passes exactly through the quote nearest its forward."
        weighting:
          $ref: "#/components/schemas/Weighting"
        swaptions:
          type: array
          items:
            $ref: "#/components/schemas/Swaption"
          minItems: 1
          maxItems: 20000
          description: In any order.
        grid:
          $ref: "#/components/schemas/SwaptionGrid"
      additionalProperties: false
    Swaption:
      type: object
      properties:
        expiry:
          anyOf:
            - type: string
            - type: number
          description: A date, a date-time or years, as any expiry; or a tenor, such as 10D, 2W, 3M or 1Y.
          example: "2026-03-20"
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        strike:
          type: number
          exclusiveMinimum: -1
          exclusiveMaximum: 1
          description: The fixed rate. Give this or `offsetBp`, or neither for the forward.
          example: 0.035
        offsetBp:
          type: number
          minimum: -10000
          maximum: 10000
          description: The strike less the forward, in basis points.
          example: 50
        type:
          type: string
          enum:
            - payer
            - receiver
          description: By default the one out of the money, and at the money a payer.
        notional:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: 1 by default; negative if sold.
        forward:
          type: number
          exclusiveMinimum: -1
          exclusiveMaximum: 1
          description: The forward swap rate, in place of the cube's. The smile moves with it.
          example: 0.035
        annuity:
          type: number
          exclusiveMinimum: 0
          maximum: 200
          description: "For swaptions: today's value of the swap's fixed leg, at a rate and a notional of 1."
      required:
        - expiry
        - tenor
      additionalProperties: false
      description: A European swaption with physical settlement.
    SwaptionGrid:
      type: object
      properties:
        expiries:
          type: array
          items:
            anyOf:
              - type: string
              - type: number
            description: A date, a date-time or years, as any expiry; or a tenor, such as 10D, 2W, 3M or 1Y.
            example: "2026-03-20"
          minItems: 1
          maxItems: 100
          description: By default, those quoted at the first tenor.
        tenors:
          type: array
          items:
            type: string
            maxLength: 40
            description: "For swaptions: the length of the swap."
            example: 10Y
          minItems: 1
          maxItems: 100
          description: By default, those quoted.
        offsetsBp:
          type: array
          items:
            type: number
            minimum: -10000
            maximum: 10000
            description: The strike less the forward, in basis points.
            example: 50
          minItems: 1
          maxItems: 100
          description: By default the forward alone, unless there are `strikes`.
        strikes:
          type: array
          items:
            type: number
            exclusiveMinimum: -1
            exclusiveMaximum: 1
            description: A fixed rate.
            example: 0.035
          minItems: 1
          maxItems: 100
          description: Fixed rates, after any offsets.
      additionalProperties: false
      description: Each expiry with each tenor and strike, in place of `swaptions`.
    Job:
      type: object
      properties:
        id:
          type: string
          description: The job's id.
          example: job_zd2k8w1xcffff6b1f0c9a2e7d4b38
        kind:
          type: string
          description: The last part of the path that it was posted to.
          example: calibrations
        status:
          type: string
          enum:
            - queued
            - running
            - succeeded
            - failed
            - cancelled
          description: A job is queued until its first shard is done. The last three states never change.
        progress:
          type: number
          description: An estimate of the share of the work that is done, from 0 to 1.
        createdAt:
          type: string
          format: date-time
          description: When it was submitted.
        endedAt:
          type: string
          format: date-time
          description: When it succeeded, failed or was cancelled.
        best:
          $ref: "#/components/schemas/JobBest"
        error:
          $ref: "#/components/schemas/JobError"
        result:
          $ref: "#/components/schemas/JobResult"
      required:
        - id
        - kind
        - status
        - progress
        - createdAt
      description: A job.
    JobBest:
      type: object
      properties:
        value:
          type: number
          description: The figure that the job drives down, such as an RMSE in vol.
        point:
          type: object
          additionalProperties:
            type: number
          description: Where that figure was reached.
      required:
        - value
      description: The best that a running job had found when its latest round began.
    JobError:
      type: object
      properties:
        code:
          type: string
          enum:
            - invalid-json
            - unreadable-file
            - unauthorized
            - forbidden
            - not-found
            - method-not-allowed
            - conflict
            - too-large
            - unsupported-media-type
            - invalid-request
            - ambiguous-file
            - invalid-market
            - missing-carry
            - too-few-quotes
            - model-breakdown
            - outside-trained-range
            - over-budget
            - idempotency-mismatch
            - too-much-work
            - internal
            - damaged-object
            - newer-format
            - unavailable
          description: A stable name to branch on.
        detail:
          type: string
          description: The cause.
      required:
        - code
        - detail
      description: Why a job failed.
    JobResult:
      anyOf:
        - $ref: "#/components/schemas/GlobalCalibration"
        - $ref: "#/components/schemas/Minimization"
        - $ref: "#/components/schemas/Discovery"
        - $ref: "#/components/schemas/Simulation"
        - $ref: "#/components/schemas/Recalibration"
        - $ref: "#/components/schemas/Backfill"
        - $ref: "#/components/schemas/Training"
        - $ref: "#/components/schemas/Review"
      description: What a job of this kind gives on success.
    GlobalCalibration:
      type: object
      properties:
        id:
          type: string
          maxLength: 64
          description: "Absent if the request said `store: false`."
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        createdAt:
          type: string
          description: When it was made, in ISO 8601.
          example: "2026-06-01T16:30:00.000Z"
        model:
          $ref: "#/components/schemas/ModelName"
        underlying:
          type: string
          description: As in the market.
          example: DAX
        asOf:
          type: string
          description: As in the market.
          example: "2002-07-05"
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        fixedFrequency:
          type: integer
          minimum: 1
          maximum: 12
          description: "For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by default."
        deltaType:
          $ref: "#/components/schemas/DeltaType"
        forwardDeltaAfter:
          type: string
          maxLength: 40
          description: A tenor past which spot deltas give way to forward ones, as they do after 1Y in most currency pairs.
        atmType:
          $ref: "#/components/schemas/AtmType"
        butterfly:
          $ref: "#/components/schemas/ButterflyType"
        spot:
          type: number
          description: As in the market, or implied from American quotes, with the warning `implied-spot`.
        rate:
          type: number
          description: As in the market.
        dividendYield:
          type: number
          description: As in the market.
        rateCurve:
          type: array
          items:
            $ref: "#/components/schemas/RatePoint"
          maxItems: 500
          description: Zero rates, in place of `rate`. The forward rate is flat between points.
        dividends:
          type: array
          items:
            $ref: "#/components/schemas/UsedDividend"
          description: As in the market, or implied from American quotes.
        exogenous:
          type: object
          additionalProperties:
            type: number
          description: As in the market.
        exercise:
          type: string
          enum:
            - european
            - american
          description: That of the market, and so of the options that are priced from it. Absent if it was made by 0.1.0.
        onFutures:
          type: boolean
          description: As in the market.
        shift:
          type: number
          description: As in the market.
        volType:
          type: string
          enum:
            - black
            - normal
          description: As in the market. Every vol in this reply is of that kind.
        path:
          type: string
          enum:
            - fast
            - global
          description: Whether it came from the fast path or from a global search.
        weighting:
          $ref: "#/components/schemas/Weighting"
        range:
          $ref: "#/components/schemas/FitRange"
        fixed:
          $ref: "#/components/schemas/Fixed"
        bounds:
          $ref: "#/components/schemas/Bounds"
        matchAtTheMoney:
          type: boolean
          description: As in the request.
        pieceEnds:
          $ref: "#/components/schemas/PieceEnds"
        whatIf:
          type: boolean
          description: As in the request.
        previous:
          type: string
          maxLength: 64
          description: The id of a stored calibration.
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        steadiness:
          $ref: "#/components/schemas/Steadiness"
        parameters:
          $ref: "#/components/schemas/Parameters"
        standardErrors:
          $ref: "#/components/schemas/Parameters"
        indicators:
          type: object
          additionalProperties:
            type: number
          description: Figures particular to the model. `fellerMargin` is 2·kappa·theta − sigma²; below 0 the variance can reach
            zero.
        fit:
          $ref: "#/components/schemas/Fit"
        forwards:
          type: array
          items:
            $ref: "#/components/schemas/UsedForward"
          description: The carry used at each expiry.
        otherForwards:
          type: array
          items:
            $ref: "#/components/schemas/Forward"
          description: The market's forwards at expiries with no fitted quote.
        events:
          type: array
          items:
            $ref: "#/components/schemas/FittedEvent"
          description: The market's events that lie ahead.
        quotes:
          type: array
          items:
            $ref: "#/components/schemas/FittedQuote"
          description: The fitted quotes, by expiry and strike.
        excluded:
          type: array
          items:
            $ref: "#/components/schemas/Exclusion"
          description: The quotes left out.
        source:
          $ref: "#/components/schemas/FileSource"
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Reasons for care.
        solver:
          $ref: "#/components/schemas/Solver"
        computeMs:
          type: number
          description: The time from submission to the end of the search, in milliseconds.
        search:
          $ref: "#/components/schemas/SearchReport"
      required:
        - createdAt
        - model
        - underlying
        - asOf
        - path
        - weighting
        - parameters
        - standardErrors
        - fit
        - forwards
        - warnings
        - solver
        - computeMs
        - search
      description: A calibration, and the search that found it.
    SearchReport:
      type: object
      properties:
        method:
          type: string
          enum:
            - de
            - ga
            - pso
            - annealing
          description: Differential evolution (the default), a genetic algorithm, a particle swarm, or simulated annealing.
        islands:
          type: integer
          minimum: 1
          maximum: 1000
          description: Populations that evolve in parallel; 4 by default.
        population:
          type: integer
          minimum: 4
          maximum: 5000
          description: Members of each island.
        generations:
          type: integer
          minimum: 1
          maximum: 100000
          description: Generations after the first population.
        seed:
          type: integer
          description: The same seed and request give the same result; 1 by default.
        evaluations:
          type: integer
          description: Points evaluated, on all islands and in all polishes.
        history:
          type: array
          items:
            $ref: "#/components/schemas/SearchStep"
          description: The best value so far, at up to about 100 generations.
        minima:
          type: array
          items:
            $ref: "#/components/schemas/LocalMinimum"
          description: The ten best distinct points at which polishes ended, best first.
      required:
        - method
        - islands
        - population
        - generations
        - seed
        - evaluations
        - history
        - minima
      description: What a global search did and found.
    SearchStep:
      type: object
      properties:
        generation:
          type: integer
          description: 0 is the first population.
        value:
          type: number
          description: The formula's value, or a calibration's weighted RMSE in vol.
      required:
        - generation
        - value
    LocalMinimum:
      type: object
      properties:
        slice:
          type: integer
          description: The slice, from 0, where each is searched alone.
        point:
          type: object
          additionalProperties:
            type: number
          description: The value of each variable.
        value:
          type: number
          description: The formula's value, or a calibration's weighted RMSE in vol.
      required:
        - point
        - value
    Minimization:
      type: object
      properties:
        point:
          type: object
          additionalProperties:
            type: number
          description: The value of each variable.
        value:
          type: number
          description: The formula's value, or a calibration's weighted RMSE in vol.
        evaluations:
          type: integer
          description: Points evaluated, on all islands and in all polishes.
        search:
          $ref: "#/components/schemas/SearchReport"
      required:
        - point
        - value
        - evaluations
        - search
      description: The lowest point found.
    Discovery:
      type: object
      properties:
        id:
          type: string
          description: A discovery's id.
          example: dis_zd2k8w1xcffff6b1f0c9a2e7d4b38
        createdAt:
          type: string
          format: date-time
          description: When its job was submitted.
        datasetId:
          type: string
          maxLength: 64
          description: A dataset's id.
          example: data_zz1k2m3n4ffff0123456789abcdef
        evolve:
          $ref: "#/components/schemas/Evolve"
        objective:
          $ref: "#/components/schemas/DiscoveryObjective"
        budgetSeconds:
          type: number
          minimum: 0.01
          maximum: 36000
          default: 10
          description: About how long it would take one core. It becomes a count of work, so the result does not depend on the
            machine.
        seed:
          type: integer
          default: 1
          description: The same seed and request give the same result.
        expression:
          type: string
          description: What was found, for the objective's first output. It can be sent again as an expression.
        point:
          type: object
          additionalProperties:
            type: number
          description: For parameters, the value of each variable.
        isSignificant:
          type: boolean
          description: Whether it did better on the sealed rows than luck would explain.
        verdict:
          type: string
          description: The same in plain words, with the figures behind it.
        scoreName:
          type: string
          description: "The measure that every `score` is: rmse, sharpe, scaledCrps or price."
        sealed:
          type: object
          additionalProperties:
            type: number
          description: The objective's measures on the sealed rows. These are the ones to believe.
        expressions:
          type: object
          additionalProperties:
            type: string
          description: The same for each of the objective's outputs, by name.
        size:
          type: integer
          description: How many numbers, inputs, functions and powers it has.
        inputs:
          type: array
          items:
            $ref: "#/components/schemas/InputImportance"
          description: The inputs that it reads, the most important first.
        droppedInputs:
          type: array
          items:
            type: string
          description: The columns that it was offered and does not read.
        network:
          type: object
          properties:
            inputs:
              type: array
              items:
                type: string
              description: The columns of the ONNX model's input, each as an expression.
            outputs:
              type: array
              items:
                type: string
              description: The columns of its output.
            units:
              type: integer
              description: Its hidden units.
          required:
            - inputs
            - outputs
            - units
          description: For a network.
        front:
          type: array
          items:
            $ref: "#/components/schemas/FrontMember"
          description: "The finalists, smallest first: the best of each size, or the best points."
        rows:
          type: object
          properties:
            training:
              type: object
              properties:
                from:
                  type: integer
                  description: The first row, counted from 0.
                to:
                  type: integer
                  description: The row after the last.
              required:
                - from
                - to
              description: "All that the result was fitted on: the searched rows and the validation rows."
            searched:
              type: object
              properties:
                from:
                  type: integer
                  description: The first row, counted from 0.
                to:
                  type: integer
                  description: The row after the last.
              required:
                - from
                - to
              description: What the search saw.
            validation:
              type: object
              properties:
                from:
                  type: integer
                  description: The first row, counted from 0.
                to:
                  type: integer
                  description: The row after the last.
              required:
                - from
                - to
              description: The folds, which chose among the finalists.
            sealed:
              type: object
              properties:
                from:
                  type: integer
                  description: The first row, counted from 0.
                to:
                  type: integer
                  description: The row after the last.
              required:
                - from
                - to
              description: What was judged once, at the end.
          required:
            - training
            - searched
            - validation
            - sealed
          description: How the dataset was divided.
        training:
          type: object
          additionalProperties:
            type: number
          description: The objective's measures on the training rows. They flatter it.
        baseline:
          type: object
          additionalProperties:
            type: number
          description: The measures of the objective's baseline on the sealed rows.
        folds:
          type: array
          items:
            $ref: "#/components/schemas/Fold"
          description: The result's walk forward through the validation rows.
        trials:
          type: integer
          description: Every candidate that was scored or screened.
        probabilityOfOverfitting:
          type: number
          description: How often the best finalist on half of the validation rows is worse than the median on the other half.
        deflatedSharpe:
          type: number
          description: "For trading: the chance that the true Sharpe ratio is above `luckySharpe`, from the training rows."
        luckySharpe:
          type: number
          description: "For trading: the ratio that the best of so many trials would reach with no skill."
        sealedConfidence:
          type: number
          description: "For trading: the chance that the true ratio is above zero, from the sealed rows."
      required:
        - id
        - createdAt
        - datasetId
        - evolve
        - objective
        - expression
        - isSignificant
        - verdict
        - scoreName
        - sealed
        - expressions
        - size
        - inputs
        - droppedInputs
        - front
        - rows
        - training
        - baseline
        - folds
        - trials
        - probabilityOfOverfitting
      description: What a search found, and how far to believe it.
    Evolve:
      oneOf:
        - $ref: "#/components/schemas/EvolveParameters"
        - $ref: "#/components/schemas/EvolveFormula"
        - $ref: "#/components/schemas/EvolveNetwork"
      discriminator:
        propertyName: kind
        mapping:
          parameters: "#/components/schemas/EvolveParameters"
          formula: "#/components/schemas/EvolveFormula"
          network: "#/components/schemas/EvolveNetwork"
      description: What a discovery searches.
    EvolveParameters:
      type: object
      properties:
        kind:
          type: string
          enum:
            - parameters
          description: What is evolved.
        expression:
          type: string
          maxLength: 20000
          description: An expression of columns and variables. It may use lag, sma, ema, std, lowest and highest.
        variables:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/DiscoveryVariable"
          description: The bounds of each variable, by name.
        optimizer:
          type: object
          properties:
            method:
              type: string
              enum:
                - de
                - ga
                - pso
                - annealing
              description: Differential evolution (the default), a genetic algorithm, a particle swarm, or simulated annealing.
            islands:
              type: integer
              minimum: 1
              maximum: 1000
              description: Populations that evolve in parallel; 4 by default.
            population:
              type: integer
              minimum: 4
              maximum: 5000
              description: Members of each island.
            generations:
              type: integer
              minimum: 1
              maximum: 100000
              description: Generations after the first population.
            polish:
              type: boolean
              description: False gives the evolution's own best point, with no local descent.
          additionalProperties: false
          description: By default the budget sets the islands, population and generations.
      required:
        - kind
        - expression
        - variables
      additionalProperties: false
      description: The numbers in your own expression.
    DiscoveryVariable:
      type: object
      properties:
        min:
          type: number
          minimum: -1e+100
          maximum: 1e+100
          description: The lowest value allowed.
        max:
          type: number
          minimum: -1e+100
          maximum: 1e+100
          description: The highest value allowed.
        integer:
          type: boolean
          description: Whether it is a whole number.
      required:
        - min
        - max
      additionalProperties: false
      description: Equal bounds fix a variable.
    EvolveFormula:
      type: object
      properties:
        kind:
          type: string
          enum:
            - formula
          description: What is evolved.
        inputs:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 256
            description: A column's name.
          maxItems: 50
          description: The columns that it may read. By default all but the target, or none where the objective has inputs of its
            own.
      required:
        - kind
      additionalProperties: false
      description: A formula.
    EvolveNetwork:
      type: object
      properties:
        kind:
          type: string
          enum:
            - network
          description: What is evolved.
        inputs:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 256
            description: A column's name.
          maxItems: 50
          description: The columns that it may read. By default all but the target, or none where the objective has inputs of its
            own.
      required:
        - kind
      additionalProperties: false
      description: A small network, and its choice of inputs.
    DiscoveryObjective:
      oneOf:
        - $ref: "#/components/schemas/RegressionObjective"
        - $ref: "#/components/schemas/TradingObjective"
        - $ref: "#/components/schemas/DistributionObjective"
        - $ref: "#/components/schemas/HedgingObjective"
      discriminator:
        propertyName: kind
        mapping:
          regression: "#/components/schemas/RegressionObjective"
          trading: "#/components/schemas/TradingObjective"
          distribution: "#/components/schemas/DistributionObjective"
          hedging: "#/components/schemas/HedgingObjective"
      description: What a discovery is judged by.
    RegressionObjective:
      type: object
      properties:
        kind:
          type: string
          enum:
            - regression
          description: Which objective this is.
        target:
          type: string
          minLength: 1
          maxLength: 256
          description: The column to explain.
      required:
        - kind
        - target
      additionalProperties: false
      description: The least squared error.
    TradingObjective:
      type: object
      properties:
        kind:
          type: string
          enum:
            - trading
          description: Which objective this is.
        price:
          type: string
          minLength: 1
          maxLength: 256
          description: The column of prices, oldest first.
        cost:
          type: number
          minimum: 0
          maximum: 0.1
          description: "The cost of a trade, as a share of its value: 0.0001 is one basis point."
        rowsPerYear:
          type: number
          exclusiveMinimum: 0
          maximum: 1000000000000
          description: Adds `annualSharpe` to the measures.
      required:
        - kind
        - price
        - cost
      additionalProperties: false
      description: The highest Sharpe ratio, after costs, of a position from -1 to 1.
    DistributionObjective:
      type: object
      properties:
        kind:
          type: string
          enum:
            - distribution
          description: Which objective this is.
        price:
          type: string
          minLength: 1
          maxLength: 256
          description: The column of prices, oldest first.
        windows:
          type: array
          items:
            type: integer
            minimum: 10
            maximum: 5000
          minItems: 1
          maxItems: 6
          description: The lengths in rows of the past windows to blend; 20, 60, 250 by default.
      required:
        - kind
        - price
      additionalProperties: false
      description: The least CRPS of a forecast of the log return to the next row.
    HedgingObjective:
      type: object
      properties:
        kind:
          type: string
          enum:
            - hedging
          description: Which objective this is.
        price:
          type: string
          minLength: 1
          maxLength: 256
          description: The column of prices, oldest first.
        type:
          type: string
          enum:
            - call
            - put
          description: The option that is sold.
        strikeRatio:
          type: number
          minimum: 0.1
          maximum: 10
          description: Its strike over the spot at which it is struck.
        rows:
          type: integer
          minimum: 1
          maximum: 10000
          description: Its life, in rows.
        cost:
          type: number
          minimum: 0
          maximum: 0.1
          description: "The cost of a trade, as a share of its value: 0.0001 is one basis point."
        riskAversion:
          type: number
          minimum: 0.001
          maximum: 10000
          description: Of exponential utility, with amounts as shares of the first spot.
      required:
        - kind
        - price
        - type
        - strikeRatio
        - rows
        - cost
        - riskAversion
      additionalProperties: false
      description: The seller's least indifference price of an option.
    InputImportance:
      type: object
      properties:
        name:
          type: string
          description: A column, or an input of the objective's own.
        importance:
          type: number
          description: Its share of what is lost when each input in turn is put out of step.
      required:
        - name
        - importance
    FrontMember:
      type: object
      properties:
        size:
          type: integer
          description: How many numbers, inputs, functions and powers it has.
        expression:
          type: string
          description: What was found, for the objective's first output. It can be sent again as an expression.
        expressions:
          type: object
          additionalProperties:
            type: string
          description: The same for each of the objective's outputs, by name.
        point:
          type: object
          additionalProperties:
            type: number
          description: For parameters, the value of each variable.
        score:
          type: number
          description: On the searched rows.
        validationScore:
          type: number
          description: On the folds, each predicted from the rows before it.
        isChosen:
          type: boolean
          description: Whether it is the result.
      required:
        - size
        - expression
        - expressions
        - score
        - validationScore
        - isChosen
    Fold:
      type: object
      properties:
        from:
          type: integer
          description: The first row, counted from 0.
        to:
          type: integer
          description: The row after the last.
        score:
          type: number
          description: With numbers fitted on the rows before.
        baselineScore:
          type: number
          description: The baseline's.
      required:
        - from
        - to
        - score
        - baselineScore
    Simulation:
      type: object
      properties:
        prices:
          type: array
          items:
            $ref: "#/components/schemas/SimulatedPrice"
          description: In the order of `instruments`.
        total:
          type: object
          properties:
            price:
              type: number
              description: The present value, in currency.
              example: 5.098
            standardError:
              type: number
              description: In currency. 1.96 of it each way is a 95% interval.
              example: 0.0002
            delta:
              type: object
              properties:
                value:
                  type: number
                  description: The estimate.
                standardError:
                  type: number
                  description: Its standard error, in the same unit. It includes the bias of a finite difference.
              required:
                - value
                - standardError
              description: The change in price per unit of spot, or of the forward if there is no spot.
            gamma:
              type: object
              properties:
                value:
                  type: number
                  description: The estimate.
                standardError:
                  type: number
                  description: Its standard error, in the same unit. It includes the bias of a finite difference.
              required:
                - value
                - standardError
              description: The change in delta per unit of the same.
            vega:
              type: object
              properties:
                value:
                  type: number
                  description: The estimate.
                standardError:
                  type: number
                  description: Its standard error, in the same unit. It includes the bias of a finite difference.
              required:
                - value
                - standardError
              description: The change in price per 1.00 of `sigma`, of √`v0`, or of every forward or local vol.
            quoteVega:
              type: object
              properties:
                value:
                  type: number
                  description: The estimate.
                standardError:
                  type: number
                  description: Its standard error, in the same unit. It includes the bias of a finite difference.
              required:
                - value
                - standardError
              description: "With `risk.vegaByExpiry`: the change in price per 1.00 of all the quoted vols."
            byUnderlying:
              type: object
              additionalProperties:
                $ref: "#/components/schemas/UnderlyingGreeks"
              description: "In place of `delta`, `gamma` and the vegas, where there are several underlyings: those to each."
            rho:
              type: object
              properties:
                value:
                  type: number
                  description: The estimate.
                standardError:
                  type: number
                  description: Its standard error, in the same unit. It includes the bias of a finite difference.
              required:
                - value
                - standardError
              description: The change in price per 1.00 of every zero rate, with spot and dividends held.
            theta:
              type: object
              properties:
                value:
                  type: number
                  description: The estimate.
                standardError:
                  type: number
                  description: Its standard error, in the same unit. It includes the bias of a finite difference.
              required:
                - value
                - standardError
              description: The change in price over the next day, times 365, with spot and the parameters held.
            change:
              $ref: "#/components/schemas/Change"
            vegaByExpiry:
              type: array
              items:
                $ref: "#/components/schemas/ExpiryVega"
              description: The change in value per 1.00 of the quoted vols of each expiry. They add up to a parallel shift.
            ladder:
              type: array
              items:
                $ref: "#/components/schemas/LadderPoint"
              description: Each spot shift at each vol shift.
          required:
            - price
            - standardError
          description: The whole book. A job that version 0.1.0 finished has none.
        repricing:
          type: array
          items:
            $ref: "#/components/schemas/Repricing"
          description: For each calibration, how well the book's own paths give its quotes back.
        paths:
          type: integer
          description: The number of paths behind the prices.
        steps:
          type: integer
          description: The number of time steps in each path.
        riskPaths:
          type: integer
          description: The least number behind any of the risk, which is lower for a large book.
        sticky:
          type: string
          enum:
            - moneyness
          description: "What is held when spot moves: each Black vol at its strike over forward, both with any shift."
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/BookWarning"
          description: Reasons for care.
      required:
        - prices
        - paths
        - steps
        - warnings
    SimulatedPrice:
      type: object
      properties:
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        line:
          type: integer
          description: Its line, if it came from a file.
        kind:
          type: string
          description: As in the request.
        quantity:
          type: number
          description: As in the request. The figures here are for one unit.
        status:
          type: string
          enum:
            - knocked-in
            - knocked-out
            - touched
            - called
            - expired
          description: What the fixings, or today's spot, have already decided.
        price:
          type: number
          description: The present value, in currency.
          example: 5.098
        standardError:
          type: number
          description: In currency. 1.96 of it each way is a 95% interval.
          example: 0.0002
        delta:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The change in price per unit of spot, or of the forward if there is no spot.
        gamma:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The change in delta per unit of the same.
        vega:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The change in price per 1.00 of `sigma`, of √`v0`, or of every forward or local vol.
        quoteVega:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: "With `risk.vegaByExpiry`: the change in price per 1.00 of all the quoted vols."
        byUnderlying:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/UnderlyingGreeks"
          description: "In place of `delta`, `gamma` and the vegas, where there are several underlyings: those to each."
        rho:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The change in price per 1.00 of every zero rate, with spot and dividends held.
        theta:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The change in price over the next day, times 365, with spot and the parameters held.
        change:
          $ref: "#/components/schemas/Change"
      required:
        - price
        - standardError
    UnderlyingGreeks:
      type: object
      properties:
        delta:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The change in price per unit of spot, or of the forward if there is no spot.
        gamma:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The change in delta per unit of the same.
        vega:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The change in price per 1.00 of `sigma`, of √`v0`, or of every forward or local vol.
        quoteVega:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: "With `risk.vegaByExpiry`: the change in price per 1.00 of all the quoted vols."
    Change:
      type: object
      properties:
        value:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The value now, and what has been paid meanwhile, less its value on `previous`.
        spot:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The effect of the move in spot alone.
        vol:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The effect of the new model and parameters alone.
        carry:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The effect of the new rates, dividends and forwards alone.
        time:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: The effect of the days that have passed alone.
        rest:
          type: object
          properties:
            value:
              type: number
              description: The estimate.
            standardError:
              type: number
              description: Its standard error, in the same unit. It includes the bias of a finite difference.
          required:
            - value
            - standardError
          description: "What is left: what the four do together, and the fixings between the two dates."
      required:
        - value
        - spot
        - vol
        - carry
        - time
        - rest
      description: The change in value since `previous`, in currency.
    ExpiryVega:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: One of the names in `underlyings`.
          example: SPX
        expiry:
          $ref: "#/components/schemas/Expiry"
        years:
          type: number
          description: The time to that expiry.
        value:
          type: number
          description: The estimate.
        standardError:
          type: number
          description: Its standard error, in the same unit. It includes the bias of a finite difference.
      required:
        - expiry
        - years
        - value
        - standardError
    LadderPoint:
      type: object
      properties:
        spotShift:
          type: number
          description: The move in every spot, as a share of it.
        volShift:
          type: number
          description: What was added to every quoted vol.
        price:
          type: number
          description: The book's value there, in currency.
        standardError:
          type: number
          description: That of its difference from the book's value now.
      required:
        - spotShift
        - volShift
        - price
        - standardError
    Repricing:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: One of the names in `underlyings`.
          example: SPX
        options:
          type: integer
          description: "How many quotes were repriced: near the money, at expiries near the book's."
        rmse:
          type: number
          description: The root mean square of simulated vol less quoted vol, as a decimal.
        maxError:
          type: number
          description: The largest such gap.
        modelRmse:
          type: number
          description: The same against the model's own vols, which leaves only the simulation's error.
        standardError:
          type: number
          description: The root mean square of the simulated vols' standard errors.
      required:
        - options
        - rmse
        - maxError
        - modelRmse
        - standardError
    BookWarning:
      type: object
      properties:
        code:
          $ref: "#/components/schemas/WarningCode"
        message:
          type: string
          description: What was found, and what to do about it.
        instruments:
          type: array
          items:
            type: integer
          description: Those that it concerns, from 0, if it is not about the whole book.
      required:
        - code
        - message
    Recalibration:
      type: object
      properties:
        asOf:
          type: string
          pattern: ^(19[7-9]|2\d\d)\d-
          description: "The night: each underlying's latest market of this date is used."
          example: "2026-06-01"
        calibrations:
          type: array
          items:
            $ref: "#/components/schemas/NightlyCalibration"
          description: What was calibrated and stored.
        skipped:
          type: array
          items:
            $ref: "#/components/schemas/SkippedCalibration"
          description: What was not, and why.
        unusual:
          type: array
          items:
            $ref: "#/components/schemas/UnusualMove"
          description: What moved far more than it does on most nights.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - asOf
        - calibrations
        - skipped
        - unusual
      description: The outcome of a nightly run.
    NightlyCalibration:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        model:
          $ref: "#/components/schemas/ModelName"
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        id:
          type: string
          maxLength: 64
          description: The id of a stored calibration.
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        asOf:
          type: string
          description: That of the market that was used.
        volType:
          type: string
          enum:
            - black
            - normal
          description: "Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis points."
        rmse:
          type: number
          description: Unweighted, in vol.
        warnings:
          type: array
          items:
            type: string
          description: The codes of its warnings.
        replaced:
          type: boolean
          description: True if this night had run on another market or other settings, whose result this one replaced.
      required:
        - underlying
        - model
        - id
        - asOf
        - rmse
        - warnings
    SkippedCalibration:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        model:
          $ref: "#/components/schemas/ModelName"
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        asOf:
          type: string
          description: The night.
        reason:
          type: string
          enum:
            - no-snapshot
            - invalid-json
            - unreadable-file
            - unauthorized
            - forbidden
            - not-found
            - method-not-allowed
            - conflict
            - too-large
            - unsupported-media-type
            - invalid-request
            - ambiguous-file
            - invalid-market
            - missing-carry
            - too-few-quotes
            - model-breakdown
            - outside-trained-range
            - over-budget
            - idempotency-mismatch
            - too-much-work
            - internal
            - damaged-object
            - newer-format
            - unavailable
          description: "`no-snapshot`, or the code with which the calibration was refused."
        detail:
          type: string
          description: The cause, and how to fix it.
      required:
        - underlying
        - model
        - reason
        - detail
    UnusualMove:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        model:
          $ref: "#/components/schemas/ModelName"
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        name:
          type: string
          description: A parameter, a figure of the curve or `smile` at three months, or `rmse`.
          example: kappa
        asOf:
          type: string
          description: That of the market on which it moved.
        since:
          type: string
          description: The `asOf` of the night before.
        from:
          type: number
          description: Its value then.
        to:
          type: number
          description: Its value now.
      required:
        - underlying
        - model
        - name
        - since
        - from
        - to
    Backfill:
      type: object
      properties:
        calibrations:
          type: array
          items:
            $ref: "#/components/schemas/NightlyCalibration"
          description: By underlying, tenor and date.
        skipped:
          type: array
          items:
            $ref: "#/components/schemas/SkippedMarket"
          description: What was not calibrated, and why.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - calibrations
        - skipped
      description: The outcome of a backfill.
    SkippedMarket:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        asOf:
          type: string
          description: Absent where the fault is not that of one day.
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        file:
          type: string
          description: The name or id of its dataset, if the fault lay in reading that.
        reason:
          type: string
          enum:
            - superseded
            - invalid-json
            - unreadable-file
            - unauthorized
            - forbidden
            - not-found
            - method-not-allowed
            - conflict
            - too-large
            - unsupported-media-type
            - invalid-request
            - ambiguous-file
            - invalid-market
            - missing-carry
            - too-few-quotes
            - model-breakdown
            - outside-trained-range
            - over-budget
            - idempotency-mismatch
            - too-much-work
            - internal
            - damaged-object
            - newer-format
            - unavailable
          description: "`superseded` by a later market of its day, or the code with which it was refused."
        detail:
          type: string
          description: The cause, and how to fix it.
      required:
        - reason
        - detail
    Training:
      type: object
      properties:
        promoted:
          type: boolean
          description: Whether the candidate went live. If so, every server now serves it to this desk.
        verdict:
          type: string
          description: Why, or why not.
        candidate:
          $ref: "#/components/schemas/ScoredNetwork"
        current:
          $ref: "#/components/schemas/ScoredNetwork"
        exogenous:
          type: array
          items:
            $ref: "#/components/schemas/TriedVariable"
          description: The variables that were tried.
        training:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Figure"
          description: The data and settings that it was trained with.
      required:
        - promoted
        - verdict
        - candidate
        - current
        - exogenous
        - training
      description: A candidate, the network that was live, and the gate's choice.
    ScoredNetwork:
      type: object
      properties:
        version:
          type: string
          description: The network's name and the start of the SHA-256 of its file.
          example: heston-75deb0fe1108
        score:
          type: number
          description: "The excess of its RMSE over the optimum's on the held-out real days: 0.02 is 2%. Lower is better."
        broadScore:
          type: number
          description: "The excess of its RMSE over the optimum's on a fixed set of synthetic markets of every kind: 0.02 is 2%.
            Lower is better."
      required:
        - version
        - score
        - broadScore
    TriedVariable:
      type: object
      properties:
        name:
          type: string
          description: As in `market.exogenous`.
        explained:
          type: number
          description: The share of its variance that the fitted parameters explain.
        scoreWithout:
          type: number
          description: "The excess of its RMSE over the optimum's on the held-out days when this variable is withheld: 0.02 is 2%.
            Lower is better."
        kept:
          type: boolean
          description: Whether it helped clearly, and so is an input of the candidate.
      required:
        - name
        - explained
        - scoreWithout
        - kept
    Figure:
      anyOf:
        - type: number
        - type: string
    Review:
      type: object
      properties:
        networks:
          type: array
          items:
            $ref: "#/components/schemas/NetworkHealth"
          description: The live networks that have real markets to be judged on.
        trainings:
          type: array
          items:
            type: string
          description: The ids of the training jobs of the marked networks.
      required:
        - networks
        - trainings
    NetworkHealth:
      type: object
      properties:
        version:
          type: string
          description: The network's name and the start of the SHA-256 of its file.
          example: heston-75deb0fe1108
        through:
          type: string
          description: The latest date of the real markets that it was reviewed on.
        markets:
          type: integer
          description: How many markets the latest days gave.
        score:
          type: number
          description: "The excess of its RMSE over the optimum's on the latest days: 0.02 is 2%. Lower is better."
        usualScore:
          type: number
          description: "The excess of its RMSE over the optimum's on earlier days, at its lowest: 0.02 is 2%. Lower is better."
        sensitivityRatio:
          type: number
          description: Its sensitivity to the quotes over the optimum's; a median.
        reasons:
          type: array
          items:
            type: string
            enum:
              - error-drift
              - too-sensitive
          description: Why it needs retraining, if it does.
      required:
        - version
        - through
        - markets
        - score
        - reasons
      description: The latest review of a live network.
    GlobalCalibrationRequest:
      type: object
      properties:
        model:
          $ref: "#/components/schemas/ModelName"
        market:
          $ref: "#/components/schemas/Market"
        weighting:
          $ref: "#/components/schemas/Weighting"
        range:
          $ref: "#/components/schemas/FitRange"
        fixed:
          $ref: "#/components/schemas/Fixed"
        bounds:
          $ref: "#/components/schemas/Bounds"
        polish:
          type: boolean
          default: true
          description: The default of `optimizer.polish`.
        allowArbitrage:
          type: boolean
          default: false
          description: "For `svi`: fit each slice freely, and report its arbitrage instead of preventing it."
        matchAtTheMoney:
          type: boolean
          default: false
          description: "For `sabr`: each slice passes exactly through the quote nearest its forward."
        pieceEnds:
          $ref: "#/components/schemas/PieceEnds"
        previous:
          type: string
          maxLength: 64
          description: An earlier calibration of this model. Of the fits within 1% of the best RMSE, the reply is one near it.
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        whatIf:
          type: boolean
          default: false
          description: True if the market is a scenario, and no mark. The calibration then stays off the history's line.
        store:
          type: boolean
          default: true
          description: False keeps nothing, and the reply then has no `id`.
        detail:
          $ref: "#/components/schemas/Detail"
        optimizer:
          $ref: "#/components/schemas/Optimizer"
      required:
        - model
        - market
      additionalProperties: false
      description: A calibration request, and how to search.
    Optimizer:
      type: object
      properties:
        method:
          type: string
          enum:
            - de
            - ga
            - pso
            - annealing
          description: Differential evolution (the default), a genetic algorithm, a particle swarm, or simulated annealing.
        islands:
          type: integer
          minimum: 1
          maximum: 1000
          description: Populations that evolve in parallel; 4 by default.
        population:
          type: integer
          minimum: 4
          maximum: 5000
          description: Members of each island.
        generations:
          type: integer
          minimum: 1
          maximum: 100000
          description: Generations after the first population.
        seed:
          type: integer
          description: The same seed and request give the same result; 1 by default.
        polish:
          type: boolean
          description: False gives the evolution's own best point, with no local descent.
        warmStart:
          type: boolean
          description: False keeps the fast path's guesses out of the first population.
      additionalProperties: false
      description: How to search. Population and generations default to suit the problem.
    MinimizationRequest:
      type: object
      properties:
        expression:
          type: string
          maxLength: 20000
          description: "Arithmetic with + - * / ^, comparisons, a ? b : c, pi, e, abs, cos, exp, floor, log, ncdf, sin, sqrt,
            tanh, acos, asin, atan, ceil, cosh, log10, log2, round, sinh, tan, sign, npdf, min, max, black."
        variables:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/VariableBounds"
          description: The bounds of each variable, by name.
        optimizer:
          $ref: "#/components/schemas/Optimizer"
      required:
        - expression
        - variables
      additionalProperties: false
      description: A formula to minimise in a box.
    VariableBounds:
      type: object
      properties:
        min:
          type: number
          minimum: -1e+100
          maximum: 1e+100
          description: The lowest value allowed.
        max:
          type: number
          minimum: -1e+100
          maximum: 1e+100
          description: The highest value allowed.
      required:
        - min
        - max
      additionalProperties: false
      description: Equal bounds fix a variable.
    DiscoveryRequest:
      type: object
      properties:
        datasetId:
          type: string
          maxLength: 64
          description: A dataset's id.
          example: data_zz1k2m3n4ffff0123456789abcdef
        evolve:
          $ref: "#/components/schemas/Evolve"
        objective:
          $ref: "#/components/schemas/DiscoveryObjective"
        budgetSeconds:
          type: number
          minimum: 0.01
          maximum: 36000
          default: 10
          description: About how long it would take one core. It becomes a count of work, so the result does not depend on the
            machine.
        seed:
          type: integer
          default: 1
          description: The same seed and request give the same result.
      required:
        - datasetId
        - evolve
        - objective
      additionalProperties: false
      description: What to evolve on a dataset, and what to judge it by.
    SimulationRequest:
      type: object
      properties:
        model:
          $ref: "#/components/schemas/ModelName"
        parameters:
          $ref: "#/components/schemas/Parameters"
        market:
          $ref: "#/components/schemas/BookMarket"
        calibrationId:
          type: string
          maxLength: 64
          description: In place of `model` and `parameters`. Its carry is used. A `market` may move its spot, add a rate that it
            lacks, or give a whole carry.
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        previous:
          $ref: "#/components/schemas/PreviousSource"
        underlyings:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/BookSource"
          description: "In place of one source: one for each name, all in one currency."
        correlations:
          type: array
          items:
            $ref: "#/components/schemas/Correlation"
          maxItems: 2500
          description: Needed for every pair of underlyings that share an instrument. Any other pair has 0.
        instruments:
          type: array
          items:
            $ref: "#/components/schemas/Instrument"
          minItems: 1
          maxItems: 5000
          description: A book. It shares its paths.
        paths:
          type: integer
          minimum: 1000
          maximum: 1073741824
          description: The number of paths; 131072 if `targetError` is left out too. A power of two does best.
        targetError:
          type: number
          exclusiveMinimum: 0
          description: "In place of `paths`: the largest standard error allowed on any price, in currency."
        stepsPerYear:
          type: number
          minimum: 1
          maximum: 5980160
          description: The least time steps a year. Without it, they are chosen to keep the bias below the standard error.
        greeks:
          type: boolean
          default: false
          description: Whether to give delta, gamma and vega.
        risk:
          $ref: "#/components/schemas/RiskRequest"
        seed:
          type: integer
          default: 0
          description: The same seed gives the same prices on any number of workers.
      required:
        - instruments
      additionalProperties: false
    BookMarket:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        asOf:
          type: string
          description: "When the market was seen: an ISO date or date-time."
          example: "2026-01-30"
        spot:
          type: number
          exclusiveMinimum: 0
          maximum: 1000000000000000
          description: The underlying's price, in currency.
        rate:
          type: number
          exclusiveMinimum: -1
          exclusiveMaximum: 1
          description: The continuous interest rate, as a decimal. Implied from put-call parity if absent.
        dividendYield:
          type: number
          exclusiveMinimum: -1
          exclusiveMaximum: 1
          description: The continuous yield, borrow included, as a decimal. Implied from parity if absent.
        exercise:
          type: string
          enum:
            - european
            - american
          description: The style of the quoted premiums; european by default.
        shift:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: Added to forwards and strikes, in currency, so that they may be zero or negative. Black vols are then
            shifted lognormal.
        volType:
          type: string
          enum:
            - black
            - normal
          description: "Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis points."
        onFutures:
          type: boolean
          description: American options exercise into each expiry's future, not the spot.
        premiumIn:
          type: string
          enum:
            - currency
            - underlying
          description: "The unit of premiums: the strikes' currency (the default), or the underlying, as for coin."
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        fixedFrequency:
          type: integer
          minimum: 1
          maximum: 12
          description: "For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by default."
        deltaType:
          $ref: "#/components/schemas/DeltaType"
        forwardDeltaAfter:
          type: string
          maxLength: 40
          description: A tenor past which spot deltas give way to forward ones, as they do after 1Y in most currency pairs.
        atmType:
          $ref: "#/components/schemas/AtmType"
        butterfly:
          $ref: "#/components/schemas/ButterflyType"
        rateCurve:
          type: array
          items:
            $ref: "#/components/schemas/RatePoint"
          maxItems: 500
          description: Zero rates, in place of `rate`. The forward rate is flat between points.
        dividends:
          type: array
          items:
            $ref: "#/components/schemas/Dividend"
          maxItems: 500
          description: Cash dividends. With these, `dividendYield` is any further yield, and 0 if absent.
        forwards:
          type: array
          items:
            $ref: "#/components/schemas/Forward"
          maxItems: 500
          description: Forwards by expiry. They win over spot, rates and dividends.
        events:
          type: array
          items:
            $ref: "#/components/schemas/MarketEvent"
          maxItems: 500
          description: Dated events, such as earnings. Their variance stays on its date.
        exogenous:
          type: object
          additionalProperties:
            type: number
            minimum: -1000000000000000
            maximum: 1000000000000000
          description: Up to 32 named numbers that describe the day, such as a sentiment score.
        quotes:
          type: array
          items:
            $ref: "#/components/schemas/Quote"
          minItems: 1
          maxItems: 200000
          description: The options, on at most 500 expiries.
        source:
          $ref: "#/components/schemas/FileSource"
        fixings:
          type: array
          items:
            $ref: "#/components/schemas/Fixing"
          maxItems: 10000
          description: The past, in any order, for every instrument whose dates reach back. Those after `asOf` are not used.
      additionalProperties: false
      description: Carry to price with, and past fixings.
    Fixing:
      type: object
      properties:
        date:
          $ref: "#/components/schemas/Expiry"
        spot:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The fixing, in currency. With any shift added it must be positive.
        low:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The day's lowest spot, for what is watched all the time. With any shift added it must be positive.
        high:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The day's highest spot. With any shift added it must be positive.
      required:
        - date
        - spot
      additionalProperties: false
    PreviousSource:
      type: object
      properties:
        model:
          $ref: "#/components/schemas/ModelName"
        parameters:
          $ref: "#/components/schemas/Parameters"
        market:
          $ref: "#/components/schemas/PricingMarket"
        calibrationId:
          type: string
          maxLength: 64
          description: In place of `model` and `parameters`. Its carry is used. A `market` may move its spot, add a rate that it
            lacks, or give a whole carry.
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
      additionalProperties: false
      description: An earlier calibration, or model and market. `total.change` then explains the change in value since.
    BookSource:
      type: object
      properties:
        model:
          $ref: "#/components/schemas/ModelName"
        parameters:
          $ref: "#/components/schemas/Parameters"
        market:
          $ref: "#/components/schemas/BookMarket"
        calibrationId:
          type: string
          maxLength: 64
          description: In place of `model` and `parameters`. Its carry is used. A `market` may move its spot, add a rate that it
            lacks, or give a whole carry.
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        previous:
          $ref: "#/components/schemas/PreviousSource"
      additionalProperties: false
    Correlation:
      type: object
      properties:
        between:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 64
            description: One of the names in `underlyings`.
            example: SPX
          description: Two underlyings.
        value:
          type: number
          minimum: -1
          maximum: 1
          description: The correlation of the Brownian motions of their spots.
      required:
        - between
        - value
      additionalProperties: false
    Instrument:
      oneOf:
        - $ref: "#/components/schemas/EuropeanInstrument"
        - $ref: "#/components/schemas/AmericanInstrument"
        - $ref: "#/components/schemas/DigitalInstrument"
        - $ref: "#/components/schemas/AsianInstrument"
        - $ref: "#/components/schemas/AverageStrikeInstrument"
        - $ref: "#/components/schemas/BarrierInstrument"
        - $ref: "#/components/schemas/DoubleBarrierInstrument"
        - $ref: "#/components/schemas/OneTouchInstrument"
        - $ref: "#/components/schemas/NoTouchInstrument"
        - $ref: "#/components/schemas/DoubleOneTouchInstrument"
        - $ref: "#/components/schemas/DoubleNoTouchInstrument"
        - $ref: "#/components/schemas/LookbackInstrument"
        - $ref: "#/components/schemas/ForwardStartInstrument"
        - $ref: "#/components/schemas/CliquetInstrument"
        - $ref: "#/components/schemas/AutocallableInstrument"
        - $ref: "#/components/schemas/PhoenixInstrument"
        - $ref: "#/components/schemas/VarianceSwapInstrument"
      discriminator:
        propertyName: kind
        mapping:
          european: "#/components/schemas/EuropeanInstrument"
          american: "#/components/schemas/AmericanInstrument"
          digital: "#/components/schemas/DigitalInstrument"
          asian: "#/components/schemas/AsianInstrument"
          average-strike: "#/components/schemas/AverageStrikeInstrument"
          barrier: "#/components/schemas/BarrierInstrument"
          double-barrier: "#/components/schemas/DoubleBarrierInstrument"
          one-touch: "#/components/schemas/OneTouchInstrument"
          no-touch: "#/components/schemas/NoTouchInstrument"
          double-one-touch: "#/components/schemas/DoubleOneTouchInstrument"
          double-no-touch: "#/components/schemas/DoubleNoTouchInstrument"
          lookback: "#/components/schemas/LookbackInstrument"
          forward-start: "#/components/schemas/ForwardStartInstrument"
          cliquet: "#/components/schemas/CliquetInstrument"
          autocallable: "#/components/schemas/AutocallableInstrument"
          phoenix: "#/components/schemas/PhoenixInstrument"
          variance-swap: "#/components/schemas/VarianceSwapInstrument"
      description: What to price, chosen by `kind`.
    EuropeanInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - european
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        type:
          $ref: "#/components/schemas/OptionType"
        strike:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: In currency. With any shift added it must be positive.
        expiry:
          $ref: "#/components/schemas/Expiry"
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - type
        - strike
        - expiry
      additionalProperties: false
      description: A call or a put.
    AmericanInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - american
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        type:
          $ref: "#/components/schemas/OptionType"
        strike:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: In currency. With any shift added it must be positive.
        expiry:
          $ref: "#/components/schemas/Expiry"
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - type
        - strike
        - expiry
      additionalProperties: false
      description: A call or a put on one underlying that may be exercised at any time.
    DigitalInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - digital
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        type:
          $ref: "#/components/schemas/OptionType"
        strike:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: In currency. With any shift added it must be positive.
        expiry:
          $ref: "#/components/schemas/Expiry"
        payout:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          default: 1
          description: In currency; 1 if left out.
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - type
        - strike
        - expiry
      additionalProperties: false
      description: Pays cash if spot ends above the strike (call) or below it (put).
    AsianInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - asian
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        type:
          $ref: "#/components/schemas/OptionType"
        strike:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: In currency. With any shift added it must be positive.
        fixings:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times that are averaged. In rising order. Each that has passed needs a fixing.
        average:
          type: string
          enum:
            - arithmetic
            - geometric
          default: arithmetic
          description: The kind of mean.
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - type
        - strike
        - fixings
      additionalProperties: false
      description: A call or a put on the average spot, paid at the last fixing.
    AverageStrikeInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - average-strike
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        type:
          $ref: "#/components/schemas/OptionType"
        fixings:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times that are averaged. In rising order. Each that has passed needs a fixing.
        expiry:
          anyOf:
            - type: string
            - type: number
          description: The last fixing, if left out.
          example: "2026-03-20"
        average:
          type: string
          enum:
            - arithmetic
            - geometric
          default: arithmetic
          description: The kind of mean.
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - type
        - fixings
      additionalProperties: false
      description: A call or a put on spot at expiry, struck at the average spot.
    LookbackInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - lookback
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        type:
          $ref: "#/components/schemas/OptionType"
        strike:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: In currency. Without it, a call's strike is the lowest spot and a put's the highest. With any shift added
            it must be positive.
        expiry:
          $ref: "#/components/schemas/Expiry"
        monitoring:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times at which spot is watched; without them, it is watched all the time. In rising order. Each that
            has passed needs a fixing.
        start:
          anyOf:
            - type: string
            - type: number
          description: When watching all the time begins; now, if left out. If it has passed, the fixings since then count.
          example: "2026-03-20"
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - type
        - expiry
      additionalProperties: false
      description: A call or a put on the best spot seen.
    ForwardStartInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - forward-start
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        type:
          $ref: "#/components/schemas/OptionType"
        start:
          $ref: "#/components/schemas/Expiry"
        expiry:
          $ref: "#/components/schemas/Expiry"
        strikeRatio:
          type: number
          minimum: 0.001
          maximum: 10
          description: The strike over spot at `start`.
          example: 1
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - type
        - start
        - expiry
        - strikeRatio
      additionalProperties: false
      description: A call or a put whose strike is set by spot at a later time.
    CliquetInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - cliquet
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        resets:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 2
          maxItems: 4000
          description: The start of the first period, which may be 0 for now, and the end of each. In rising order. Each that has
            passed needs a fixing.
        notional:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          default: 1
          description: In currency; 1 if left out.
        localFloor:
          type: number
          minimum: -100
          maximum: 100
          description: The least return that a period counts, as a decimal.
        localCap:
          type: number
          minimum: -100
          maximum: 100
          description: The greatest return that a period counts, as a decimal.
        globalFloor:
          type: number
          minimum: -100
          maximum: 100
          description: The least sum, as a decimal.
        globalCap:
          type: number
          minimum: -100
          maximum: 100
          description: The greatest sum, as a decimal.
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - resets
      additionalProperties: false
      description: Pays, at the last reset, the notional times the sum of the periods' returns.
    AutocallableInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - autocallable
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        observations:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times at which it may redeem. The last is its maturity. In rising order. Each that has passed needs a
            fixing.
        notional:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          default: 1
          description: In currency; 1 if left out.
        coupon:
          type: number
          minimum: -100
          maximum: 100
          description: What each observation so far adds to the redemption, as a share of the notional, as a decimal.
        trigger:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          description: The spot at or above which it redeems, in currency.
        protection:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          description: Never called, it repays the notional unless spot ends below this level, in currency.
        strike:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          description: Once the protection is lost, it repays the notional times spot over this level, at most 1.
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - observations
        - coupon
        - trigger
        - protection
        - strike
      additionalProperties: false
      description: A note that redeems with its coupons once spot is at or above a trigger.
    PhoenixInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - phoenix
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        observations:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times at which it may pay a coupon or redeem. The last is its maturity. In rising order. Each that has
            passed needs a fixing.
        notional:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          default: 1
          description: In currency; 1 if left out.
        coupon:
          type: number
          minimum: -100
          maximum: 100
          description: Each observation's coupon, as a share of the notional, as a decimal.
        couponBarriers:
          type: array
          items:
            type: number
            minimum: 1e-12
            maximum: 1000000000000000
            description: In currency.
          minItems: 1
          maxItems: 4000
          description: "The spot at or above which the coupon is paid: one level, or one for each observation."
        memory:
          type: boolean
          description: Whether missed coupons are paid with the next that is not missed.
        triggers:
          type: array
          items:
            type: number
            minimum: 1e-12
            maximum: 1000000000000000
            description: In currency.
          minItems: 1
          maxItems: 4000
          description: "The spot at or above which it redeems: one level, or one for each observation from `firstCall`."
        firstCall:
          type: integer
          minimum: 1
          description: The first observation that may redeem it, from 1, which is the default.
        protection:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          description: The knock-in level, in currency.
        knockIn:
          type: string
          enum:
            - at-maturity
            - any-time
          description: The protection is lost if spot ends below its level, or if spot is ever at or below it while watched.
        monitoring:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 1
          maxItems: 4000
          description: The times at which spot is watched; without them, it is watched all the time. In rising order. Each that
            has passed needs a fixing.
        start:
          anyOf:
            - type: string
            - type: number
          description: When watching all the time begins; now, if left out. If it has passed, the fixings since then count.
          example: "2026-03-20"
        strike:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          description: Once the protection is lost, it repays the notional times spot over this level, at most 1.
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - observations
        - coupon
        - couponBarriers
        - memory
        - triggers
        - protection
        - knockIn
        - strike
      additionalProperties: false
      description: A note that pays a coupon while spot is above a barrier, and redeems once it is above a trigger.
    VarianceSwapInstrument:
      type: object
      properties:
        kind:
          type: string
          enum:
            - variance-swap
          description: The kind of instrument.
        id:
          type: string
          maxLength: 200
          description: Your name for the instrument. Its price repeats it.
        fixings:
          type: array
          items:
            $ref: "#/components/schemas/Expiry"
          minItems: 2
          maxItems: 4000
          description: The times between which log returns are taken. The first may be 0 for now. In rising order. Each that has
            passed needs a fixing.
        strike:
          type: number
          minimum: 0
          maximum: 10
          description: A vol, as a decimal. With 0, the price is that of the variance.
        notional:
          type: number
          minimum: 1e-12
          maximum: 1000000000000000
          default: 1
          description: In currency for each 1.00 of variance; 1 if left out.
        quantity:
          type: number
          minimum: -1000000000000000
          maximum: 1000000000000000
          description: The units held, negative if sold; 1 if left out. Totals use it, and an instrument's own figures are for one
            unit.
        "on":
          $ref: "#/components/schemas/On"
        line:
          type: integer
          minimum: 1
          description: Its line, if it came from a file. A refusal names it.
      required:
        - kind
        - fixings
        - strike
      additionalProperties: false
      description: Pays the notional times the realised annual variance less the strike squared.
    RiskRequest:
      type: object
      properties:
        rho:
          type: boolean
          description: Whether to give rho, for each instrument and in total.
        theta:
          type: boolean
          description: Whether to give theta, for each instrument and in total.
        vegaByExpiry:
          type: boolean
          description: Whether to give the book's vega to the quotes of each expiry, through a refit.
        spotShifts:
          type: array
          items:
            type: number
            minimum: -0.9
            maximum: 0.9
          maxItems: 21
          description: "For the ladder: moves in every spot, as shares of it."
        volShifts:
          type: array
          items:
            type: number
            minimum: -0.9
            maximum: 0.9
          maxItems: 21
          description: "For the ladder: amounts added to every quoted vol, before a refit."
      additionalProperties: false
      description: Risk beyond `greeks`.
    RecalibrationRequest:
      type: object
      properties:
        asOf:
          type: string
          pattern: ^(19[7-9]|2\d\d)\d-
          description: "The night: each underlying's latest market of this date is used."
          example: "2026-06-01"
        from:
          type: string
          pattern: ^(19[7-9]|2\d\d)\d-
          description: Run every night from this date to `asOf`, oldest first, but for dates on which no market is stored.
          example: "2026-06-01"
      required:
        - asOf
      additionalProperties: false
    BackfillRequest:
      type: object
      properties:
        model:
          $ref: "#/components/schemas/ModelName"
        weighting:
          $ref: "#/components/schemas/Weighting"
        range:
          $ref: "#/components/schemas/FitRange"
        fixed:
          $ref: "#/components/schemas/Fixed"
        bounds:
          $ref: "#/components/schemas/Bounds"
        allowArbitrage:
          type: boolean
          default: false
          description: "For `svi`: fit each slice freely, and report its arbitrage instead of preventing it."
        matchAtTheMoney:
          type: boolean
          default: false
          description: "For `sabr`: each slice passes exactly through the quote nearest its forward."
        pieceEnds:
          $ref: "#/components/schemas/PieceEnds"
        markets:
          type: array
          items:
            $ref: "#/components/schemas/SnapshotRequest"
          minItems: 1
          maxItems: 50000
          description: The markets, in any order. Give one of `markets`, `file` and `datasetIds`.
        file:
          type: string
          description: The text of a file of markets.
        datasetIds:
          type: array
          items:
            type: string
            maxLength: 64
            description: A dataset's id.
            example: data_zz1k2m3n4ffff0123456789abcdef
          minItems: 1
          maxItems: 5000
          description: Files of markets of any size, each stored by `POST /v1/datasets?raw=true`.
        market:
          $ref: "#/components/schemas/PricingMarket"
        reading:
          $ref: "#/components/schemas/FileOptions"
      required:
        - model
      additionalProperties: false
      description: "`market` holds what is stated of every market, such as `rate`. Its `underlying`, `asOf` and `tenor` also
        pick among those of a file."
    SnapshotRequest:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        asOf:
          type: string
          pattern: ^(19[7-9]|2\d\d)\d-
          description: "When the market was seen: an ISO date or date-time."
          example: "2026-01-30"
        spot:
          type: number
          exclusiveMinimum: 0
          maximum: 1000000000000000
          description: The underlying's price, in currency.
        rate:
          type: number
          exclusiveMinimum: -1
          exclusiveMaximum: 1
          description: The continuous interest rate, as a decimal. Implied from put-call parity if absent.
        dividendYield:
          type: number
          exclusiveMinimum: -1
          exclusiveMaximum: 1
          description: The continuous yield, borrow included, as a decimal. Implied from parity if absent.
        exercise:
          type: string
          enum:
            - european
            - american
          description: The style of the quoted premiums; european by default.
        shift:
          type: number
          minimum: 0
          maximum: 1000000000000000
          description: Added to forwards and strikes, in currency, so that they may be zero or negative. Black vols are then
            shifted lognormal.
        volType:
          type: string
          enum:
            - black
            - normal
          description: "Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis points."
        onFutures:
          type: boolean
          description: American options exercise into each expiry's future, not the spot.
        premiumIn:
          type: string
          enum:
            - currency
            - underlying
          description: "The unit of premiums: the strikes' currency (the default), or the underlying, as for coin."
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        fixedFrequency:
          type: integer
          minimum: 1
          maximum: 12
          description: "For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by default."
        deltaType:
          $ref: "#/components/schemas/DeltaType"
        forwardDeltaAfter:
          type: string
          maxLength: 40
          description: A tenor past which spot deltas give way to forward ones, as they do after 1Y in most currency pairs.
        atmType:
          $ref: "#/components/schemas/AtmType"
        butterfly:
          $ref: "#/components/schemas/ButterflyType"
        rateCurve:
          type: array
          items:
            $ref: "#/components/schemas/RatePoint"
          maxItems: 500
          description: Zero rates, in place of `rate`. The forward rate is flat between points.
        dividends:
          type: array
          items:
            $ref: "#/components/schemas/Dividend"
          maxItems: 500
          description: Cash dividends. With these, `dividendYield` is any further yield, and 0 if absent.
        forwards:
          type: array
          items:
            $ref: "#/components/schemas/Forward"
          maxItems: 500
          description: Forwards by expiry. They win over spot, rates and dividends.
        events:
          type: array
          items:
            $ref: "#/components/schemas/MarketEvent"
          maxItems: 500
          description: Dated events, such as earnings. Their variance stays on its date.
        exogenous:
          type: object
          additionalProperties:
            type: number
            minimum: -1000000000000000
            maximum: 1000000000000000
          description: Up to 32 named numbers that describe the day, such as a sentiment score.
        quotes:
          type: array
          items:
            $ref: "#/components/schemas/Quote"
          maxItems: 200000
          default: []
          description: The options, on at most 500 expiries.
        source:
          $ref: "#/components/schemas/FileSource"
        smiles:
          type: array
          items:
            $ref: "#/components/schemas/QuotedSmile"
          maxItems: 500
          description: Vols by delta or by offset, in place of `quotes` or after them.
      required:
        - underlying
        - asOf
      additionalProperties: false
      description: A market to keep. It replaces one of the same underlying and `asOf`.
    FileOptions:
      type: object
      properties:
        columns:
          type: object
          properties:
            symbol:
              type: string
              minLength: 1
              maxLength: 200
            callSymbol:
              type: string
              minLength: 1
              maxLength: 200
            putSymbol:
              type: string
              minLength: 1
              maxLength: 200
            root:
              type: string
              minLength: 1
              maxLength: 200
            callRoot:
              type: string
              minLength: 1
              maxLength: 200
            putRoot:
              type: string
              minLength: 1
              maxLength: 200
            underlying:
              type: string
              minLength: 1
              maxLength: 200
            callUnderlying:
              type: string
              minLength: 1
              maxLength: 200
            putUnderlying:
              type: string
              minLength: 1
              maxLength: 200
            date:
              type: string
              minLength: 1
              maxLength: 200
            callDate:
              type: string
              minLength: 1
              maxLength: 200
            putDate:
              type: string
              minLength: 1
              maxLength: 200
            time:
              type: string
              minLength: 1
              maxLength: 200
            callTime:
              type: string
              minLength: 1
              maxLength: 200
            putTime:
              type: string
              minLength: 1
              maxLength: 200
            expiry:
              type: string
              minLength: 1
              maxLength: 200
            callExpiry:
              type: string
              minLength: 1
              maxLength: 200
            putExpiry:
              type: string
              minLength: 1
              maxLength: 200
            tenor:
              type: string
              minLength: 1
              maxLength: 200
            callTenor:
              type: string
              minLength: 1
              maxLength: 200
            putTenor:
              type: string
              minLength: 1
              maxLength: 200
            years:
              type: string
              minLength: 1
              maxLength: 200
            callYears:
              type: string
              minLength: 1
              maxLength: 200
            putYears:
              type: string
              minLength: 1
              maxLength: 200
            days:
              type: string
              minLength: 1
              maxLength: 200
            callDays:
              type: string
              minLength: 1
              maxLength: 200
            putDays:
              type: string
              minLength: 1
              maxLength: 200
            months:
              type: string
              minLength: 1
              maxLength: 200
            callMonths:
              type: string
              minLength: 1
              maxLength: 200
            putMonths:
              type: string
              minLength: 1
              maxLength: 200
            strike:
              type: string
              minLength: 1
              maxLength: 200
            callStrike:
              type: string
              minLength: 1
              maxLength: 200
            putStrike:
              type: string
              minLength: 1
              maxLength: 200
            moneyness:
              type: string
              minLength: 1
              maxLength: 200
            callMoneyness:
              type: string
              minLength: 1
              maxLength: 200
            putMoneyness:
              type: string
              minLength: 1
              maxLength: 200
            type:
              type: string
              minLength: 1
              maxLength: 200
            callType:
              type: string
              minLength: 1
              maxLength: 200
            putType:
              type: string
              minLength: 1
              maxLength: 200
            style:
              type: string
              minLength: 1
              maxLength: 200
            callStyle:
              type: string
              minLength: 1
              maxLength: 200
            putStyle:
              type: string
              minLength: 1
              maxLength: 200
            settlement:
              type: string
              minLength: 1
              maxLength: 200
            callSettlement:
              type: string
              minLength: 1
              maxLength: 200
            putSettlement:
              type: string
              minLength: 1
              maxLength: 200
            bid:
              type: string
              minLength: 1
              maxLength: 200
            callBid:
              type: string
              minLength: 1
              maxLength: 200
            putBid:
              type: string
              minLength: 1
              maxLength: 200
            ask:
              type: string
              minLength: 1
              maxLength: 200
            callAsk:
              type: string
              minLength: 1
              maxLength: 200
            putAsk:
              type: string
              minLength: 1
              maxLength: 200
            price:
              type: string
              minLength: 1
              maxLength: 200
            callPrice:
              type: string
              minLength: 1
              maxLength: 200
            putPrice:
              type: string
              minLength: 1
              maxLength: 200
            last:
              type: string
              minLength: 1
              maxLength: 200
            callLast:
              type: string
              minLength: 1
              maxLength: 200
            putLast:
              type: string
              minLength: 1
              maxLength: 200
            impliedVol:
              type: string
              minLength: 1
              maxLength: 200
            callImpliedVol:
              type: string
              minLength: 1
              maxLength: 200
            putImpliedVol:
              type: string
              minLength: 1
              maxLength: 200
            bidVol:
              type: string
              minLength: 1
              maxLength: 200
            callBidVol:
              type: string
              minLength: 1
              maxLength: 200
            putBidVol:
              type: string
              minLength: 1
              maxLength: 200
            askVol:
              type: string
              minLength: 1
              maxLength: 200
            callAskVol:
              type: string
              minLength: 1
              maxLength: 200
            putAskVol:
              type: string
              minLength: 1
              maxLength: 200
            openInterest:
              type: string
              minLength: 1
              maxLength: 200
            callOpenInterest:
              type: string
              minLength: 1
              maxLength: 200
            putOpenInterest:
              type: string
              minLength: 1
              maxLength: 200
            weight:
              type: string
              minLength: 1
              maxLength: 200
            callWeight:
              type: string
              minLength: 1
              maxLength: 200
            putWeight:
              type: string
              minLength: 1
              maxLength: 200
            spot:
              type: string
              minLength: 1
              maxLength: 200
            callSpot:
              type: string
              minLength: 1
              maxLength: 200
            putSpot:
              type: string
              minLength: 1
              maxLength: 200
            spotBid:
              type: string
              minLength: 1
              maxLength: 200
            callSpotBid:
              type: string
              minLength: 1
              maxLength: 200
            putSpotBid:
              type: string
              minLength: 1
              maxLength: 200
            spotAsk:
              type: string
              minLength: 1
              maxLength: 200
            callSpotAsk:
              type: string
              minLength: 1
              maxLength: 200
            putSpotAsk:
              type: string
              minLength: 1
              maxLength: 200
            forward:
              type: string
              minLength: 1
              maxLength: 200
            callForward:
              type: string
              minLength: 1
              maxLength: 200
            putForward:
              type: string
              minLength: 1
              maxLength: 200
            discount:
              type: string
              minLength: 1
              maxLength: 200
            callDiscount:
              type: string
              minLength: 1
              maxLength: 200
            putDiscount:
              type: string
              minLength: 1
              maxLength: 200
            annuity:
              type: string
              minLength: 1
              maxLength: 200
            callAnnuity:
              type: string
              minLength: 1
              maxLength: 200
            putAnnuity:
              type: string
              minLength: 1
              maxLength: 200
            rate:
              type: string
              minLength: 1
              maxLength: 200
            callRate:
              type: string
              minLength: 1
              maxLength: 200
            putRate:
              type: string
              minLength: 1
              maxLength: 200
            dividendYield:
              type: string
              minLength: 1
              maxLength: 200
            callDividendYield:
              type: string
              minLength: 1
              maxLength: 200
            putDividendYield:
              type: string
              minLength: 1
              maxLength: 200
            borrow:
              type: string
              minLength: 1
              maxLength: 200
            callBorrow:
              type: string
              minLength: 1
              maxLength: 200
            putBorrow:
              type: string
              minLength: 1
              maxLength: 200
          description: "Overrides of what columns mean, written `columns.strike=K` or `columns.putBid=9`: a header, a column's
            number from 1, or `none`."
        sheet:
          type: string
          minLength: 1
          maxLength: 64
          description: "The sheet of a workbook that has several tables: its name, or its number from 1."
        dateOrder:
          type: string
          enum:
            - dmy
            - mdy
            - ymd
          description: The order of day, month and year in dates such as 03/04/26.
        decimal:
          type: string
          enum:
            - point
            - comma
          description: The decimal mark.
        volUnit:
          type: string
          enum:
            - decimal
            - percent
            - bp
          description: The unit of vols that have no percent sign.
        rateUnit:
          type: string
          enum:
            - decimal
            - percent
          description: The unit of the columns of rates and yields that show none.
        strikeScale:
          type: number
          exclusiveMinimum: 0
          maximum: 1000000000000
          description: The factor that turns the file's strikes into currency.
          example: 0.001
        relativeTo:
          type: string
          enum:
            - spot
            - forward
          description: What relative strikes, such as 90%, are shares of. The spot, unless the file says otherwise.
        premiumScale:
          type: number
          exclusiveMinimum: 0
          maximum: 1000000000000
          description: The factor that turns the file's premiums into currency for one unit.
          example: 0.01
        types:
          type: string
          enum:
            - calls
            - puts
            - swapped
          description: What the options are if no column says, or `swapped` if calls and puts are the other way round.
        verify:
          type: boolean
          description: "`false` takes the file as it is first read, even if its quotes contradict that reading."
        strikeAxis:
          type: string
          enum:
            - strike
            - call-delta
            - put-delta
            - offset-bp
            - offset-percent
            - offset-decimal
          description: What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from the forward.
        riskReversal:
          type: string
          enum:
            - call-less-put
            - put-less-call
          description: Which way round the file's risk reversals are. Usually the call's vol less the put's.
        expiry:
          type: string
          maxLength: 40
          description: "The expiry of a file that names none: a date, or a tenor such as 3M."
        expiryUnit:
          type: string
          enum:
            - days
            - months
            - years
          description: The unit of expiries that are bare numbers.
        expiryTime:
          type: string
          pattern: ^([01]\d|2[0-3]):[0-5]\d$
          description: The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time.
      additionalProperties: false
      description: How the files are read.
    TrainingRequest:
      type: object
      properties:
        model:
          $ref: "#/components/schemas/ModelName"
        budgetSeconds:
          type: number
          minimum: 1
          maximum: 600
          default: 180
          description: Roughly the seconds of one core to spend on examples and tuning. The examples are made in parallel.
        exogenous:
          type: array
          items:
            type: string
            maxLength: 64
          maxItems: 8
          description: Variables of `market.exogenous` to try as inputs; by default, the live network's.
        seed:
          type: integer
          description: Fixes the synthetic markets and batches; by default, new ones.
      required:
        - model
      additionalProperties: false
    ReviewRequest:
      type: object
      properties:
        retrain:
          type: boolean
          description: Starts a training for each marked network, once a week at most.
      additionalProperties: false
    JobPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/JobSummary"
          description: Newest first.
        nextCursor:
          type: string
          description: Present when there may be more; pass it as `cursor`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - data
    JobSummary:
      type: object
      properties:
        id:
          type: string
          description: The job's id.
          example: job_zd2k8w1xcffff6b1f0c9a2e7d4b38
        kind:
          type: string
          description: The last part of the path that it was posted to.
          example: calibrations
        status:
          type: string
          enum:
            - queued
            - running
            - succeeded
            - failed
            - cancelled
          description: A job is queued until its first shard is done. The last three states never change.
        progress:
          type: number
          description: An estimate of the share of the work that is done, from 0 to 1.
        createdAt:
          type: string
          format: date-time
          description: When it was submitted.
        endedAt:
          type: string
          format: date-time
          description: When it succeeded, failed or was cancelled.
        best:
          $ref: "#/components/schemas/JobBest"
        error:
          $ref: "#/components/schemas/JobError"
      required:
        - id
        - kind
        - status
        - progress
        - createdAt
      description: A job without its result.
    Tables:
      type: object
      properties:
        tables:
          type: array
          items:
            $ref: "#/components/schemas/DataTable"
          description: The main one first.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: "For a calibration: its own, and those of these tables."
      required:
        - tables
    DataTable:
      type: object
      properties:
        name:
          type: string
          description: What `sheet` calls it.
        title:
          type: string
          description: Its heading.
        caption:
          type: string
          description: What it holds.
        columns:
          type: array
          items:
            $ref: "#/components/schemas/DataColumn"
          description: In the order of a row's cells.
        rows:
          type: array
          items:
            type: array
            items:
              anyOf:
                - type: string
                - type: number
                - type: boolean
                - type: "null"
          description: Figures are as elsewhere in the API, unscaled. An empty cell is null.
      required:
        - name
        - title
        - columns
        - rows
    DataColumn:
      type: object
      properties:
        name:
          type: string
          description: The header in a file.
        label:
          type: string
          description: The header that people read.
        unit:
          type: string
          description: The unit of a cell once it is multiplied by `scale`.
        scale:
          type: number
          description: 1 if absent. It is 100 for a vol that is shown in percent.
        decimals:
          type: number
          description: How many decimals to show.
        digits:
          type: number
          description: How many significant digits to show, where `decimals` is absent.
        isText:
          type: boolean
          description: Whether it holds words.
        isTime:
          type: boolean
          description: Whether it holds dates, tenors or years.
        isShaded:
          type: boolean
          description: Whether the report tints it by size.
        isDetail:
          type: boolean
          description: Whether the report hides it.
        isError:
          type: boolean
          description: Whether it is the standard error of the column before.
        isSampling:
          type: boolean
          description: Whether that error is of sampling, so that the figure is shown only to its second digit.
      required:
        - name
        - label
    Snapshot:
      type: object
      properties:
        id:
          type: string
          description: The id of a stored market.
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        asOf:
          type: string
          description: "When the market was seen: an ISO date or date-time."
          example: "2026-01-30"
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        createdAt:
          type: string
          format: date-time
          description: When it was stored.
        quotesUsable:
          type: integer
          description: How many quotes a calibration would fit.
        quotesExcluded:
          type: integer
          description: How many it would leave out.
        source:
          $ref: "#/components/schemas/FileSource"
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Reasons for care.
        market:
          $ref: "#/components/schemas/Market"
      required:
        - id
        - underlying
        - asOf
        - createdAt
        - quotesUsable
        - quotesExcluded
        - warnings
      description: A stored market. `market` is present when it is read by its id.
    SnapshotList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Snapshot"
          description: The latest `asOf` first.
        nextCursor:
          type: string
          description: Present when there may be more; pass it as `cursor`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - data
    DeletedSnapshot:
      type: object
      properties:
        id:
          type: string
          description: The id of a stored market.
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        asOf:
          type: string
          description: "When the market was seen: an ISO date or date-time."
          example: "2026-01-30"
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        createdAt:
          type: string
          format: date-time
          description: When it was stored.
        quotesUsable:
          type: integer
          description: How many quotes a calibration would fit.
        quotesExcluded:
          type: integer
          description: How many it would leave out.
        source:
          $ref: "#/components/schemas/FileSource"
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Reasons for care.
        deletedCalibrations:
          type: array
          items:
            type: string
            maxLength: 64
            description: The id of a stored calibration.
            example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
          description: Those that nightly runs had made of it.
      required:
        - id
        - underlying
        - asOf
        - createdAt
        - quotesUsable
        - quotesExcluded
        - warnings
        - deletedCalibrations
      description: A market that has been deleted.
    Schedule:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        models:
          type: array
          items:
            $ref: "#/components/schemas/ModelName"
          minItems: 1
          description: The models to calibrate each night.
        weighting:
          $ref: "#/components/schemas/Weighting"
        range:
          $ref: "#/components/schemas/FitRange"
        settings:
          type: object
          properties:
            black-scholes:
              $ref: "#/components/schemas/ModelSettings"
            merton:
              $ref: "#/components/schemas/ModelSettings"
            kou:
              $ref: "#/components/schemas/ModelSettings"
            heston:
              $ref: "#/components/schemas/ModelSettings"
            bates:
              $ref: "#/components/schemas/ModelSettings"
            piecewise-heston:
              $ref: "#/components/schemas/ModelSettings"
            rough-bergomi:
              $ref: "#/components/schemas/ModelSettings"
            svi:
              $ref: "#/components/schemas/ModelSettings"
            sabr:
              $ref: "#/components/schemas/ModelSettings"
            local-vol:
              $ref: "#/components/schemas/ModelSettings"
            heston-slv:
              $ref: "#/components/schemas/ModelSettings"
          description: "By model: fields of a calibration request."
          example:
            sabr:
              fixed:
                beta: 0.5
      required:
        - underlying
        - models
      description: An underlying's place in the nightly run.
    ModelSettings:
      type: object
      properties:
        fixed:
          $ref: "#/components/schemas/Fixed"
        bounds:
          $ref: "#/components/schemas/Bounds"
        matchAtTheMoney:
          type: boolean
          default: false
          description: "For `sabr`: each slice passes exactly through the quote nearest its forward."
        pieceEnds:
          $ref: "#/components/schemas/PieceEnds"
      additionalProperties: false
    ScheduleRequest:
      type: object
      properties:
        models:
          type: array
          items:
            $ref: "#/components/schemas/ModelName"
          minItems: 1
          description: The models to calibrate each night.
        weighting:
          $ref: "#/components/schemas/Weighting"
        range:
          $ref: "#/components/schemas/FitRange"
        settings:
          type: object
          properties:
            black-scholes:
              $ref: "#/components/schemas/ModelSettings"
            merton:
              $ref: "#/components/schemas/ModelSettings"
            kou:
              $ref: "#/components/schemas/ModelSettings"
            heston:
              $ref: "#/components/schemas/ModelSettings"
            bates:
              $ref: "#/components/schemas/ModelSettings"
            piecewise-heston:
              $ref: "#/components/schemas/ModelSettings"
            rough-bergomi:
              $ref: "#/components/schemas/ModelSettings"
            svi:
              $ref: "#/components/schemas/ModelSettings"
            sabr:
              $ref: "#/components/schemas/ModelSettings"
            local-vol:
              $ref: "#/components/schemas/ModelSettings"
            heston-slv:
              $ref: "#/components/schemas/ModelSettings"
          description: "By model: fields of a calibration request."
          example:
            sabr:
              fixed:
                beta: 0.5
      required:
        - models
      additionalProperties: false
    ScheduleList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Schedule"
          description: By underlying.
        nextCursor:
          type: string
          description: Present when there may be more; pass it as `cursor`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - data
    History:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/HistoryPoint"
          description: Newest first.
        nextCursor:
          type: string
          description: Present when there may be more; pass it as `cursor`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - data
    HistoryPoint:
      type: object
      properties:
        id:
          type: string
          maxLength: 64
          description: The id of a stored calibration.
          example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
        asOf:
          type: string
          description: As in the market.
          example: "2002-07-05"
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: the length of the swap."
          example: 10Y
        path:
          type: string
          enum:
            - fast
            - global
          description: Whether it came from the fast path or from a global search.
        volType:
          type: string
          enum:
            - black
            - normal
          description: "The kind of every vol here: in `marks`, `smile` and `rmse`. One history may hold both kinds."
        shift:
          type: number
          description: As in the market.
        parameters:
          $ref: "#/components/schemas/Parameters"
        smile:
          $ref: "#/components/schemas/SmileShape"
        marks:
          type: array
          items:
            $ref: "#/components/schemas/TenorMarks"
          description: Present if `tenors` was given. It is empty if the calibration has no forward at one of them.
        markConventions:
          type: object
          properties:
            deltaType:
              $ref: "#/components/schemas/DeltaType"
            forwardDeltaAfter:
              type: string
              maxLength: 40
              description: A tenor past which spot deltas give way to forward ones, as they do after 1Y in most currency pairs.
            atmType:
              $ref: "#/components/schemas/AtmType"
            butterfly:
              $ref: "#/components/schemas/ButterflyType"
          required:
            - deltaType
            - atmType
            - butterfly
          description: "Those of `marks`: the query's, or else the calibration's own."
        markWarnings:
          type: array
          items:
            type: string
          description: The codes of the warnings about `marks`, or of their refusal.
        settings:
          type: object
          properties:
            fixed:
              $ref: "#/components/schemas/Fixed"
            bounds:
              $ref: "#/components/schemas/Bounds"
            range:
              $ref: "#/components/schemas/FitRange"
            weighting:
              $ref: "#/components/schemas/Weighting"
            matchAtTheMoney:
              type: boolean
              description: As in the request.
            pieceEnds:
              $ref: "#/components/schemas/PieceEnds"
          required:
            - weighting
          description: What the fit was asked for, which tells a what-if from the usual fit. Absent with `source=nightly`.
        whatIf:
          type: boolean
          description: True if its request said so, or if it was made over a day before its `asOf`.
        rmse:
          type: number
          description: Unweighted, in vol.
        warnings:
          type: array
          items:
            type: string
          description: The codes of the calibration's own warnings.
      required:
        - id
        - asOf
        - path
        - parameters
        - rmse
      description: One calibration's parameters.
    SmileShape:
      type: object
      properties:
        atTheMoney:
          type: number
          description: The vol at the forward.
        skew:
          type: number
          description: The vol one standard deviation up less that one down, over `atTheMoney`.
        curvature:
          type: number
          description: The mean of those two vols over `atTheMoney`, less one.
      required:
        - atTheMoney
        - skew
        - curvature
      description: "For a model with parameters at each expiry: the smile at three months, or as near to that as the expiries
        reach."
    Dataset:
      type: object
      properties:
        id:
          type: string
          maxLength: 64
          description: A dataset's id.
          example: data_zz1k2m3n4ffff0123456789abcdef
        name:
          type: string
          minLength: 1
          maxLength: 200
          description: A label of your own.
        createdAt:
          type: string
          description: When its first part came, in ISO 8601.
        status:
          type: string
          enum:
            - open
            - ready
            - deleting
          description: An open dataset takes more parts, and is described by its first. A ready one never changes.
        raw:
          type: boolean
          description: True if it is a file kept as it came. It then has no `columns`.
        rows:
          type: integer
          description: How many rows it has, or lines if it is raw.
        parts:
          type: integer
          minimum: 1
          maximum: 10000
          description: How many parts it came in.
        columns:
          type: array
          items:
            $ref: "#/components/schemas/DatasetColumn"
          description: In the file's order.
        time:
          $ref: "#/components/schemas/DatasetTimes"
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Gaps, and rows or columns that were left out.
      required:
        - id
        - createdAt
        - status
        - rows
        - parts
        - columns
        - warnings
      description: A desk's table, stored by column.
    DatasetColumn:
      type: object
      properties:
        name:
          type: string
          description: Its header. An empty one is called `column3`, and a second `bid` is `bid_2`.
        kind:
          type: string
          enum:
            - number
            - time
            - clock
            - text
          description: A clock is a time of day, stored as seconds since midnight. A column of text is not stored.
        gaps:
          type: integer
          description: How many of its stored rows had no value.
        min:
          type: number
          description: Its least number.
        max:
          type: number
          description: Its greatest number.
      required:
        - name
        - kind
        - gaps
    DatasetTimes:
      type: object
      properties:
        column:
          type: string
          description: The column that was found to be in order.
        from:
          type: string
          description: Its first value.
        to:
          type: string
          description: Its last value.
      required:
        - column
        - from
        - to
      description: Absent if the rows are in no order of time.
    DatasetPart:
      type: object
      properties:
        part:
          type: integer
          minimum: 1
          maximum: 10000
          description: Its number.
        rows:
          type: integer
          description: The rows stored from it.
      required:
        - part
        - rows
      description: A part that has been stored.
    DatasetCompletion:
      type: object
      properties:
        parts:
          type: integer
          minimum: 1
          maximum: 10000
          description: How many parts were sent, the first included.
      required:
        - parts
      additionalProperties: false
    HistoryDatasetRequest:
      type: object
      properties:
        underlying:
          type: string
          minLength: 1
          maxLength: 64
          description: The underlying's name.
          example: ACME
        model:
          $ref: "#/components/schemas/ModelName"
        tenor:
          type: string
          maxLength: 40
          description: "For swaptions: only this swap tenor. By default, all of them."
          example: 10Y
        source:
          type: string
          enum:
            - all
            - nightly
          default: all
          description: Every stored calibration, or only those of nightly runs and backfills.
        tenors:
          type: array
          items:
            type: string
            maxLength: 40
          minItems: 1
          maxItems: 10
          description: Adds the forward, the vol at the money and the 25-delta marks at each of these tenors.
      required:
        - underlying
        - model
      additionalProperties: false
    DatasetList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Dataset"
          description: Newest first.
        nextCursor:
          type: string
          description: Present when there may be more; pass it as `cursor`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - data
    DatasetRows:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/DatasetRow"
          description: In the dataset's order.
        nextCursor:
          type: string
          description: Present when there may be more; pass it as `cursor`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - data
    DatasetRow:
      type: object
      additionalProperties:
        anyOf:
          - type: number
          - type: string
      description: A value for each column's name. A time is ISO 8601, and a gap is left out.
    DiscoveryList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/DiscoverySummary"
          description: Newest first.
        nextCursor:
          type: string
          description: Present when there may be more; pass it as `cursor`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - data
    DiscoverySummary:
      type: object
      properties:
        id:
          type: string
          description: A discovery's id.
          example: dis_zd2k8w1xcffff6b1f0c9a2e7d4b38
        createdAt:
          type: string
          format: date-time
          description: When its job was submitted.
        datasetId:
          type: string
          maxLength: 64
          description: A dataset's id.
          example: data_zz1k2m3n4ffff0123456789abcdef
        evolve:
          $ref: "#/components/schemas/Evolve"
        objective:
          $ref: "#/components/schemas/DiscoveryObjective"
        budgetSeconds:
          type: number
          minimum: 0.01
          maximum: 36000
          default: 10
          description: About how long it would take one core. It becomes a count of work, so the result does not depend on the
            machine.
        seed:
          type: integer
          default: 1
          description: The same seed and request give the same result.
        expression:
          type: string
          description: What was found, for the objective's first output. It can be sent again as an expression.
        point:
          type: object
          additionalProperties:
            type: number
          description: For parameters, the value of each variable.
        isSignificant:
          type: boolean
          description: Whether it did better on the sealed rows than luck would explain.
        verdict:
          type: string
          description: The same in plain words, with the figures behind it.
        scoreName:
          type: string
          description: "The measure that every `score` is: rmse, sharpe, scaledCrps or price."
        sealed:
          type: object
          additionalProperties:
            type: number
          description: The objective's measures on the sealed rows. These are the ones to believe.
      required:
        - id
        - createdAt
        - datasetId
        - evolve
        - objective
        - expression
        - isSignificant
        - verdict
        - scoreName
        - sealed
      description: A discovery without its details.
    Predictions:
      type: object
      properties:
        firstRow:
          type: integer
          description: The row of the first value, counted from 0. Earlier rows have too little history.
        values:
          type: array
          items:
            anyOf:
              - type: number
              - type: array
                items:
                  type: number
          description: "For each row, from that row and earlier ones alone: a number, or a distribution's quantiles."
      required:
        - firstRow
        - values
      description: A discovery's values on a dataset.
    PredictionRequest:
      type: object
      properties:
        datasetId:
          type: string
          maxLength: 64
          description: A dataset's id.
          example: data_zz1k2m3n4ffff0123456789abcdef
        levels:
          type: array
          items:
            type: number
            exclusiveMinimum: 0
            exclusiveMaximum: 1
          minItems: 1
          maxItems: 999
          description: For a distribution, the probabilities of the quantiles wanted.
        from:
          type: integer
          minimum: 0
          description: The first row wanted, counted from 0. Earlier rows are still read.
        to:
          type: integer
          minimum: 1
          description: The row after the last one wanted.
      required:
        - datasetId
      additionalProperties: false
      description: The rows to apply a discovery to.
    Combination:
      type: object
      properties:
        id:
          type: string
          description: A combination's id.
          example: com_zd2k8w1xcffff6b1f0c9a2e7d4b38
        createdAt:
          type: string
          format: date-time
          description: When it was fitted.
        datasetId:
          type: string
          maxLength: 64
          description: A dataset's id.
          example: data_zz1k2m3n4ffff0123456789abcdef
        price:
          type: string
          description: The column whose rise into the next row it gives the probability of.
        rows:
          type: object
          properties:
            from:
              type: integer
              description: The first row, counted from 0.
            to:
              type: integer
              description: The row after the last.
          required:
            - from
            - to
          description: "What it was fitted on: sealed rows, which no member was trained or chosen on."
        moves:
          type: integer
          description: How many of those rows the price moved in. The rest are left out.
        logOdds:
          type: number
          description: Of a rise, before any member is heard.
        members:
          type: array
          items:
            $ref: "#/components/schemas/CombinationMember"
          description: In the request's order.
        logLoss:
          type: number
          description: The mean over five folds, each predicted by a network fitted on the other four. Lower is better.
        baselineLogLoss:
          type: number
          description: The same for always giving the share of rises.
        hitRate:
          type: number
          description: How often the likelier direction was right, in those folds.
        isSignificant:
          type: boolean
          description: Whether it beats the baseline by more than luck would explain.
      required:
        - id
        - createdAt
        - datasetId
        - price
        - rows
        - moves
        - logOdds
        - members
        - logLoss
        - baselineLogLoss
        - hitRate
        - isSignificant
      description: A Bayesian network that joins trading discoveries into one probability.
    CombinationMember:
      type: object
      properties:
        discoveryId:
          type: string
          description: A discovery's id.
          example: dis_zd2k8w1xcffff6b1f0c9a2e7d4b38
        dependsOn:
          type: string
          description: Another member that says much the same. What they share counts once.
          example: dis_zd2k8w1xcffff6b1f0c9a2e7d4b38
        cuts:
          type: array
          items:
            type: number
          description: Its position is low up to the first of these two, and high above the second.
        evidence:
          type: array
          items:
            type: array
            items:
              type: number
          description: What a low, a middle and a high position add to the log odds of a rise. With `dependsOn`, a row for each
            state of that member.
        logLossAlone:
          type: number
          description: The log loss of a network of this member alone.
      required:
        - discoveryId
        - cuts
        - evidence
        - logLossAlone
    CombinationRequest:
      type: object
      properties:
        discoveryIds:
          type: array
          items:
            type: string
            description: A discovery's id.
            example: dis_zd2k8w1xcffff6b1f0c9a2e7d4b38
          minItems: 2
          maxItems: 10
          description: Trading discoveries that were made on one dataset and one price.
      required:
        - discoveryIds
      additionalProperties: false
    CombinationList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Combination"
          description: Newest first.
        nextCursor:
          type: string
          description: Present when there may be more; pass it as `cursor`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - data
    Probabilities:
      type: object
      properties:
        firstRow:
          type: integer
          description: The row of the first value, counted from 0.
        values:
          type: array
          items:
            type: number
          description: For each row, the probability that the price rises into the next, if it moves.
      required:
        - firstRow
        - values
      description: A combination's values on a dataset.
    ProbabilityRequest:
      type: object
      properties:
        datasetId:
          type: string
          maxLength: 64
          description: A dataset's id.
          example: data_zz1k2m3n4ffff0123456789abcdef
        from:
          type: integer
          minimum: 0
          description: The first row wanted, counted from 0. Earlier rows are still read.
        to:
          type: integer
          minimum: 1
          description: The row after the last one wanted.
      required:
        - datasetId
      additionalProperties: false
      description: The rows to apply a combination to.
    SurrogateList:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Surrogate"
          description: Newest first.
        nextCursor:
          type: string
          description: Present when there may be more; pass it as `cursor`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Present if stored objects could not be read. It names each.
      required:
        - data
    Surrogate:
      type: object
      properties:
        model:
          $ref: "#/components/schemas/ModelName"
        version:
          type: string
          description: The network's name and the start of the SHA-256 of its file.
          example: heston-75deb0fe1108
        live:
          type: boolean
          description: Whether it is the one that is served.
        origin:
          type: string
          enum:
            - shipped
            - accepted
            - rejected
          description: Whether it came with the package, or else what the gate made of it.
        needsRetraining:
          type: boolean
          description: Whether it is live and its latest review found a fault.
        health:
          $ref: "#/components/schemas/NetworkHealth"
        createdAt:
          type: string
          format: date-time
          description: When its training was submitted.
        parent:
          type: string
          description: The version that it was tuned from.
        verdict:
          type: string
          description: The gate's reason.
        exogenous:
          type: array
          items:
            type: string
          description: The variables of `market.exogenous` that it reads.
        scores:
          type: object
          additionalProperties:
            type: number
          description: Its scores when it was made.
        training:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Figure"
          description: The data and settings that it was trained with.
      required:
        - model
        - version
        - live
        - origin
        - needsRetraining
        - exogenous
        - scores
        - training
      description: One version of a model's network.
    RollbackRequest:
      type: object
      properties:
        model:
          $ref: "#/components/schemas/ModelName"
        version:
          type: string
          pattern: ^[a-z][a-z-]{0,40}-[0-9a-f]{12}$
          description: A shipped or accepted version; by default, the one that the live one replaced.
      required:
        - model
      additionalProperties: false
  parameters: {}
paths:
  /health:
    get:
      operationId: getHealth
      summary: Check that the service is ready
      description: Answers 503, `unavailable`, while the store or this server's workers are failing.
      tags:
        - Service
      security: []
      responses:
        "200":
          description: The service is ready.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/models:
    get:
      operationId: listModels
      summary: List the models
      description: Each with its parameters, their default bounds, and the version of its live network.
      tags:
        - Service
      security:
        - apiKey: []
      responses:
        "200":
          description: All the models.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ModelList"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/calibrations:
    post:
      operationId: createCalibration
      summary: Calibrate a model to a market
      description: "The fast path: a network proposes parameters, a few exact steps polish them, and the exact pricer reports
        the fit."
      tags:
        - Calibrations
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            enum:
              - black-scholes
              - merton
              - kou
              - heston
              - bates
              - piecewise-heston
              - rough-bergomi
              - svi
              - sabr
              - local-vol
              - heston-slv
            description: For a file only. A model that GET /v1/models lists.
          required: false
          description: For a file only. A model that GET /v1/models lists.
          name: model
          in: query
        - schema:
            type: string
            enum:
              - uniform
              - spread
              - vega
            description: "For a file only. The weight of each squared vol error: equal; 1 / (spread² + median spread²), the default
              where there are bids and asks; or Black vega."
          required: false
          description: "For a file only. The weight of each squared vol error: equal; 1 / (spread² + median spread²), the default
            where there are bids and asks; or Black vega."
          name: weighting
          in: query
        - schema:
            type: boolean
            description: For a file only. False gives the network's own answer, with no optimiser step.
          required: false
          description: For a file only. False gives the network's own answer, with no optimiser step.
          name: polish
          in: query
        - schema:
            type: boolean
            description: "For a file only. For `svi`: fit each slice freely, and report its arbitrage instead of preventing it."
          required: false
          description: "For a file only. For `svi`: fit each slice freely, and report its arbitrage instead of preventing it."
          name: allowArbitrage
          in: query
        - schema:
            type: boolean
            description: "For a file only. For `sabr`: each slice passes exactly through the quote nearest its forward."
          required: false
          description: "For a file only. For `sabr`: each slice passes exactly through the quote nearest its forward."
          name: matchAtTheMoney
          in: query
        - schema:
            type: string
            maxLength: 64
            description: For a file only. An earlier calibration of this model. Of the fits within 1% of the best RMSE, the reply is
              one near it.
          required: false
          description: For a file only. An earlier calibration of this model. Of the fits within 1% of the best RMSE, the reply is
            one near it.
          name: previous
          in: query
        - schema:
            type: boolean
            description: For a file only. True if the market is a scenario, and no mark. The calibration then stays off the
              history's line.
          required: false
          description: For a file only. True if the market is a scenario, and no mark. The calibration then stays off the
            history's line.
          name: whatIf
          in: query
        - schema:
            type: boolean
            description: For a file only. False keeps nothing, and the reply then has no `id`.
          required: false
          description: For a file only. False keeps nothing, and the reply then has no `id`.
          name: store
          in: query
        - schema:
            type: string
            enum:
              - quotes
              - summary
            description: For a file only. `summary` leaves out `quotes` and `excluded`.
          required: false
          description: For a file only. `summary` leaves out `quotes` and `excluded`.
          name: detail
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: For a file only. The underlying's name.
          required: false
          description: For a file only. The underlying's name.
          name: underlying
          in: query
        - schema:
            type: string
            description: "For a file only. When the market was seen: an ISO date or date-time."
          required: false
          description: "For a file only. When the market was seen: an ISO date or date-time."
          name: asOf
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000000
            description: For a file only. The underlying's price, in currency.
          required: false
          description: For a file only. The underlying's price, in currency.
          name: spot
          in: query
        - schema:
            type: number
            exclusiveMinimum: -1
            exclusiveMaximum: 1
            description: For a file only. The continuous interest rate, as a decimal. Implied from put-call parity if absent.
          required: false
          description: For a file only. The continuous interest rate, as a decimal. Implied from put-call parity if absent.
          name: rate
          in: query
        - schema:
            type: number
            exclusiveMinimum: -1
            exclusiveMaximum: 1
            description: For a file only. The continuous yield, borrow included, as a decimal. Implied from parity if absent.
          required: false
          description: For a file only. The continuous yield, borrow included, as a decimal. Implied from parity if absent.
          name: dividendYield
          in: query
        - schema:
            type: string
            enum:
              - european
              - american
            description: For a file only. The style of the quoted premiums; european by default.
          required: false
          description: For a file only. The style of the quoted premiums; european by default.
          name: exercise
          in: query
        - schema:
            type: number
            minimum: 0
            maximum: 1000000000000000
            description: For a file only. Added to forwards and strikes, in currency, so that they may be zero or negative. Black
              vols are then shifted lognormal.
          required: false
          description: For a file only. Added to forwards and strikes, in currency, so that they may be zero or negative. Black
            vols are then shifted lognormal.
          name: shift
          in: query
        - schema:
            type: string
            enum:
              - black
              - normal
            description: "For a file only. Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis
              points."
          required: false
          description: "For a file only. Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis points."
          name: volType
          in: query
        - schema:
            type: boolean
            description: For a file only. American options exercise into each expiry's future, not the spot.
          required: false
          description: For a file only. American options exercise into each expiry's future, not the spot.
          name: onFutures
          in: query
        - schema:
            type: string
            enum:
              - currency
              - underlying
            description: "For a file only. The unit of premiums: the strikes' currency (the default), or the underlying, as for
              coin."
          required: false
          description: "For a file only. The unit of premiums: the strikes' currency (the default), or the underlying, as for coin."
          name: premiumIn
          in: query
        - schema:
            type: string
            maxLength: 40
            description: "For a file only. For swaptions: the length of the swap."
          required: false
          description: "For a file only. For swaptions: the length of the swap."
          name: tenor
          in: query
        - schema:
            type: integer
            minimum: 1
            maximum: 12
            description: "For a file only. For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by
              default."
          required: false
          description: "For a file only. For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by
            default."
          name: fixedFrequency
          in: query
        - schema:
            type: string
            enum:
              - forward
              - spot
              - forward-premium
              - spot-premium
            description: "For a file only. Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with
              `premium`, less the premium paid in the underlying. Marks and prices default to that of the market, or
              else to `forward`."
          required: false
          description: "For a file only. Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with
            `premium`, less the premium paid in the underlying. Marks and prices default to that of the market, or else
            to `forward`."
          name: deltaType
          in: query
        - schema:
            type: string
            maxLength: 40
            description: For a file only. A tenor past which spot deltas give way to forward ones, as they do after 1Y in most
              currency pairs.
          required: false
          description: For a file only. A tenor past which spot deltas give way to forward ones, as they do after 1Y in most
            currency pairs.
          name: forwardDeltaAfter
          in: query
        - schema:
            type: string
            enum:
              - forward
              - delta-neutral
            description: "For a file only. The strike at the money: the forward, or that of the straddle with no delta. Marks and
              prices default to that of the market, or else to `forward`."
          required: false
          description: "For a file only. The strike at the money: the forward, or that of the straddle with no delta. Marks and
            prices default to that of the market, or else to `forward`."
          name: atmType
          in: query
        - schema:
            type: string
            enum:
              - smile
              - market
            description: "For a file only. What a butterfly adds to the vol at the money: it gives the mean of the smile's put and
              call vols, or the one vol that prices the brokers' market strangle."
          required: false
          description: "For a file only. What a butterfly adds to the vol at the money: it gives the mean of the smile's put and
            call vols, or the one vol that prices the brokers' market strangle."
          name: butterfly
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          required: false
          description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          name: sheet
          in: query
        - schema:
            type: string
            enum:
              - dmy
              - mdy
              - ymd
            description: For a file only. The order of day, month and year in dates such as 03/04/26.
          required: false
          description: For a file only. The order of day, month and year in dates such as 03/04/26.
          name: dateOrder
          in: query
        - schema:
            type: string
            enum:
              - point
              - comma
            description: For a file only. The decimal mark.
          required: false
          description: For a file only. The decimal mark.
          name: decimal
          in: query
        - schema:
            type: string
            enum:
              - decimal
              - percent
              - bp
            description: For a file only. The unit of vols that have no percent sign.
          required: false
          description: For a file only. The unit of vols that have no percent sign.
          name: volUnit
          in: query
        - schema:
            type: string
            enum:
              - decimal
              - percent
            description: For a file only. The unit of the columns of rates and yields that show none.
          required: false
          description: For a file only. The unit of the columns of rates and yields that show none.
          name: rateUnit
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000
            description: For a file only. The factor that turns the file's strikes into currency.
          required: false
          description: For a file only. The factor that turns the file's strikes into currency.
          name: strikeScale
          in: query
        - schema:
            type: string
            enum:
              - spot
              - forward
            description: For a file only. What relative strikes, such as 90%, are shares of. The spot, unless the file says
              otherwise.
          required: false
          description: For a file only. What relative strikes, such as 90%, are shares of. The spot, unless the file says otherwise.
          name: relativeTo
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000
            description: For a file only. The factor that turns the file's premiums into currency for one unit.
          required: false
          description: For a file only. The factor that turns the file's premiums into currency for one unit.
          name: premiumScale
          in: query
        - schema:
            type: string
            enum:
              - calls
              - puts
              - swapped
            description: For a file only. What the options are if no column says, or `swapped` if calls and puts are the other way
              round.
          required: false
          description: For a file only. What the options are if no column says, or `swapped` if calls and puts are the other way
            round.
          name: types
          in: query
        - schema:
            type: boolean
            description: For a file only. `false` takes the file as it is first read, even if its quotes contradict that reading.
          required: false
          description: For a file only. `false` takes the file as it is first read, even if its quotes contradict that reading.
          name: verify
          in: query
        - schema:
            type: string
            enum:
              - strike
              - call-delta
              - put-delta
              - offset-bp
              - offset-percent
              - offset-decimal
            description: For a file only. What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from
              the forward.
          required: false
          description: For a file only. What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from
            the forward.
          name: strikeAxis
          in: query
        - schema:
            type: string
            enum:
              - call-less-put
              - put-less-call
            description: For a file only. Which way round the file's risk reversals are. Usually the call's vol less the put's.
          required: false
          description: For a file only. Which way round the file's risk reversals are. Usually the call's vol less the put's.
          name: riskReversal
          in: query
        - schema:
            type: string
            maxLength: 40
            description: "For a file only. The expiry of a file that names none: a date, or a tenor such as 3M."
          required: false
          description: "For a file only. The expiry of a file that names none: a date, or a tenor such as 3M."
          name: expiry
          in: query
        - schema:
            type: string
            enum:
              - days
              - months
              - years
            description: For a file only. The unit of expiries that are bare numbers.
          required: false
          description: For a file only. The unit of expiries that are bare numbers.
          name: expiryUnit
          in: query
        - schema:
            type: string
            pattern: ^([01]\d|2[0-3]):[0-5]\d$
            description: For a file only. The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time.
          required: false
          description: For a file only. The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time.
          name: expiryTime
          in: query
      requestBody:
        required: true
        content:
          application/json:
            example:
              model: heston
              market:
                underlying: ACME
                asOf: "2026-06-01"
                spot: 100
                rate: 0.03
                dividendYield: 0.01
                quotes:
                  - expiry: "2026-07-17"
                    strike: 90
                    impliedVol: 0.262
                  - expiry: "2026-07-17"
                    strike: 95
                    impliedVol: 0.228
                  - expiry: "2026-07-17"
                    strike: 100
                    impliedVol: 0.198
                  - expiry: "2026-07-17"
                    strike: 105
                    impliedVol: 0.177
                  - expiry: "2026-07-17"
                    strike: 110
                    impliedVol: 0.171
                  - expiry: "2026-12-18"
                    strike: 90
                    impliedVol: 0.246
                  - expiry: "2026-12-18"
                    strike: 95
                    impliedVol: 0.226
                  - expiry: "2026-12-18"
                    strike: 100
                    impliedVol: 0.208
                  - expiry: "2026-12-18"
                    strike: 105
                    impliedVol: 0.193
                  - expiry: "2026-12-18"
                    strike: 110
                    impliedVol: 0.183
                  - expiry: "2027-06-18"
                    strike: 90
                    impliedVol: 0.241
                  - expiry: "2027-06-18"
                    strike: 95
                    impliedVol: 0.228
                  - expiry: "2027-06-18"
                    strike: 100
                    impliedVol: 0.216
                  - expiry: "2027-06-18"
                    strike: 105
                    impliedVol: 0.205
                  - expiry: "2027-06-18"
                    strike: 110
                    impliedVol: 0.196
            schema:
              $ref: "#/components/schemas/CalibrationRequest"
          text/csv:
            example: |-
              Underlying,Date,Spot,Rate,Dividend Yield,Expiry,Strike,Implied Vol
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,90,0.262
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,95,0.228
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,100,0.198
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,105,0.177
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,110,0.171
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,90,0.246
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,95,0.226
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,100,0.208
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,105,0.193
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,110,0.183
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,90,0.241
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,95,0.228
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,100,0.216
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,105,0.205
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,110,0.196
            x-example-query:
              model: heston
            schema:
              type: string
              description: "A vendor's file or a matrix of vols. The other fields go in the query: nested ones with dots
                (`fixed.kappa=2`, `columns.strike=K`), lists as JSON. Send gzip as `application/octet-stream`. For long
                lists, send `multipart/form-data` with the part `file` and a part for each parameter."
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
      responses:
        "200":
          description: The calibration.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Calibration"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listCalibrations
      summary: List stored calibrations
      description: Summaries, newest first.
      tags:
        - Calibrations
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: Only this underlying, spelt exactly as in its markets.
            example: ACME
          required: false
          description: Only this underlying, spelt exactly as in its markets.
          name: underlying
          in: query
        - schema:
            $ref: "#/components/schemas/ModelName"
          required: false
          description: A model that GET /v1/models lists.
          name: model
          in: query
        - schema:
            type: integer
            minimum: 1
            maximum: 100
            default: 20
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 1024
            description: The `nextCursor` of the page before.
          required: false
          description: The `nextCursor` of the page before.
          name: cursor
          in: query
      responses:
        "200":
          description: A page of calibrations, without their quotes.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CalibrationList"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/calibrations/{id}:
    get:
      operationId: getCalibration
      summary: Read a stored calibration
      description: With its quotes, whatever `detail` the request that made it had.
      tags:
        - Calibrations
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: The id of a stored calibration.
            example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
          required: true
          description: The id of a stored calibration.
          name: id
          in: path
        - schema:
            $ref: "#/components/schemas/Detail"
          required: false
          description: "`summary` leaves out `quotes` and `excluded`."
          name: detail
          in: query
        - schema:
            type:
              - integer
              - "null"
            minimum: 0
            description: How many `quotes`, and how many `excluded`, to skip.
          required: false
          description: How many `quotes`, and how many `excluded`, to skip.
          name: offset
          in: query
        - schema:
            type: integer
            minimum: 1
            description: The most of each to return. By default, all.
          required: false
          description: The most of each to return. By default, all.
          name: limit
          in: query
      responses:
        "200":
          description: The calibration.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Calibration"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteCalibration
      summary: Delete a stored calibration
      description: It leaves the history, and its training example is deleted.
      tags:
        - Calibrations
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: The id of a stored calibration.
            example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
          required: true
          description: The id of a stored calibration.
          name: id
          in: path
      responses:
        "200":
          description: The calibration that was deleted, without its quotes.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Calibration"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/calibrations/{id}/marks:
    get:
      operationId: getCalibrationMarks
      summary: Read a calibration's vols by tenor and delta
      description: "For any model: the vol at the money, risk reversals, butterflies, vols by delta or moneyness, forward vols
        and variance-swap strikes."
      tags:
        - Calibrations
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: The id of a stored calibration.
            example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
          required: true
          description: The id of a stored calibration.
          name: id
          in: path
        - schema:
            type: string
            description: Tenors, dates or years, with commas between; `listed` is every fitted expiry. By default, the usual tenors
              that the expiries span.
            example: 1M,3M,1Y
          required: false
          description: Tenors, dates or years, with commas between; `listed` is every fitted expiry. By default, the usual tenors
            that the expiries span.
          name: tenors
          in: query
        - schema:
            type: string
            description: The deltas of the puts and calls. By default 0.1 and 0.25.
            example: 0.1,0.25
          required: false
          description: The deltas of the puts and calls. By default 0.1 and 0.25.
          name: deltas
          in: query
        - schema:
            type: string
            description: Strikes as multiples of each forward. By default, none.
            example: 0.9,1.1
          required: false
          description: Strikes as multiples of each forward. By default, none.
          name: moneyness
          in: query
        - schema:
            $ref: "#/components/schemas/DeltaType"
          required: false
          description: "Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with `premium`, less
            the premium paid in the underlying. Marks and prices default to that of the market, or else to `forward`."
          name: deltaType
          in: query
        - schema:
            $ref: "#/components/schemas/AtmType"
          required: false
          description: "The strike at the money: the forward, or that of the straddle with no delta. Marks and prices default to
            that of the market, or else to `forward`."
          name: atmType
          in: query
        - schema:
            $ref: "#/components/schemas/ButterflyType"
          required: false
          description: "What a butterfly adds to the vol at the money: it gives the mean of the smile's put and call vols, or the
            one vol that prices the brokers' market strangle."
          name: butterfly
          in: query
        - schema:
            type: string
            enum:
              - json
              - csv
              - xlsx
            description: By default, as the Accept header asks.
          required: false
          description: By default, as the Accept header asks.
          name: format
          in: query
      responses:
        "200":
          description: A row for each tenor.
          headers:
            Smilefit-Warning:
              schema:
                type: string
                description: "With CSV or a workbook: the warnings that JSON has in its body."
              required: false
              description: "With CSV or a workbook: the warnings that JSON has in its body."
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Marks"
            text/csv:
              schema:
                type: string
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/calibrations/{id}/quotes:
    get:
      operationId: getCalibrationQuotes
      summary: Read a calibration's quotes with model prices and deltas
      description: Each fitted quote with its type, its price at the market's vol and at the model's, and its delta.
      tags:
        - Calibrations
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: The id of a stored calibration.
            example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
          required: true
          description: The id of a stored calibration.
          name: id
          in: path
        - schema:
            $ref: "#/components/schemas/DeltaType"
          required: false
          description: "Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with `premium`, less
            the premium paid in the underlying. Marks and prices default to that of the market, or else to `forward`."
          name: deltaType
          in: query
        - schema:
            type:
              - integer
              - "null"
            minimum: 0
            description: How many quotes to skip.
          required: false
          description: How many quotes to skip.
          name: offset
          in: query
        - schema:
            type: integer
            minimum: 1
            description: The most to return. By default, all.
          required: false
          description: The most to return. By default, all.
          name: limit
          in: query
        - schema:
            type: string
            enum:
              - json
              - csv
              - xlsx
            description: By default, as the Accept header asks.
          required: false
          description: By default, as the Accept header asks.
          name: format
          in: query
      responses:
        "200":
          description: A row for each fitted quote.
          headers:
            Smilefit-Warning:
              schema:
                type: string
                description: "With CSV or a workbook: the warnings that JSON has in its body."
              required: false
              description: "With CSV or a workbook: the warnings that JSON has in its body."
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/QuoteMarks"
            text/csv:
              schema:
                type: string
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/calibrations/{id}/sensitivity:
    get:
      operationId: getCalibrationSensitivity
      summary: See which quotes move which parameters
      description: For the exact optimum nearest to the calibration, and for the live network. Fourier models only.
      tags:
        - Calibrations
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: The id of a stored calibration.
            example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
          required: true
          description: The id of a stored calibration.
          name: id
          in: path
      responses:
        "200":
          description: Each parameter's gradient by each quote's vol.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Sensitivity"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/prices:
    post:
      operationId: priceOptions
      summary: Price European options, with Greeks
      description: From parameters and a market, or from a stored calibration.
      tags:
        - Prices
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            enum:
              - json
              - csv
              - xlsx
            description: By default, as the Accept header asks.
          required: false
          description: By default, as the Accept header asks.
          name: format
          in: query
      requestBody:
        required: true
        content:
          application/json:
            example:
              model: heston
              parameters:
                v0: 0.04
                kappa: 1.5
                theta: 0.04
                sigma: 0.3
                rho: -0.7
              market:
                spot: 100
                rate: 0.05
                dividendYield: 0
              options:
                - expiry: 0.5
                  strike: 100
                  type: call
            schema:
              $ref: "#/components/schemas/PriceRequest"
      responses:
        "200":
          description: The prices.
          headers:
            Smilefit-Warning:
              schema:
                type: string
                description: "With CSV or a workbook: the warnings that JSON has in its body."
              required: false
              description: "With CSV or a workbook: the warnings that JSON has in its body."
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Prices"
            text/csv:
              schema:
                type: string
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/swaptions:
    post:
      operationId: priceSwaptions
      summary: Read a swaption cube at any expiry, tenor and strike
      description: Vols, and prices with their annuity, from the stored calibration of each tenor or from the cube's quotes.
      tags:
        - Prices
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            enum:
              - black-scholes
              - merton
              - kou
              - heston
              - bates
              - piecewise-heston
              - rough-bergomi
              - svi
              - sabr
              - local-vol
              - heston-slv
            description: For a file only. For `markets`; `sabr` by default.
          required: false
          description: For a file only. For `markets`; `sabr` by default.
          name: model
          in: query
        - schema:
            type: boolean
            description: "For a file only. For `sabr`: each slice passes exactly through the quote nearest its forward."
          required: false
          description: "For a file only. For `sabr`: each slice passes exactly through the quote nearest its forward."
          name: matchAtTheMoney
          in: query
        - schema:
            type: string
            enum:
              - uniform
              - spread
              - vega
            description: "For a file only. The weight of each squared vol error: equal; 1 / (spread² + median spread²), the default
              where there are bids and asks; or Black vega."
          required: false
          description: "For a file only. The weight of each squared vol error: equal; 1 / (spread² + median spread²), the default
            where there are bids and asks; or Black vega."
          name: weighting
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: For a file only. The underlying's name.
          required: false
          description: For a file only. The underlying's name.
          name: underlying
          in: query
        - schema:
            type: string
            description: "For a file only. When the market was seen: an ISO date or date-time."
          required: false
          description: "For a file only. When the market was seen: an ISO date or date-time."
          name: asOf
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000000
            description: For a file only. The underlying's price, in currency.
          required: false
          description: For a file only. The underlying's price, in currency.
          name: spot
          in: query
        - schema:
            type: number
            exclusiveMinimum: -1
            exclusiveMaximum: 1
            description: For a file only. The continuous interest rate, as a decimal. Implied from put-call parity if absent.
          required: false
          description: For a file only. The continuous interest rate, as a decimal. Implied from put-call parity if absent.
          name: rate
          in: query
        - schema:
            type: number
            exclusiveMinimum: -1
            exclusiveMaximum: 1
            description: For a file only. The continuous yield, borrow included, as a decimal. Implied from parity if absent.
          required: false
          description: For a file only. The continuous yield, borrow included, as a decimal. Implied from parity if absent.
          name: dividendYield
          in: query
        - schema:
            type: string
            enum:
              - european
              - american
            description: For a file only. The style of the quoted premiums; european by default.
          required: false
          description: For a file only. The style of the quoted premiums; european by default.
          name: exercise
          in: query
        - schema:
            type: number
            minimum: 0
            maximum: 1000000000000000
            description: For a file only. Added to forwards and strikes, in currency, so that they may be zero or negative. Black
              vols are then shifted lognormal.
          required: false
          description: For a file only. Added to forwards and strikes, in currency, so that they may be zero or negative. Black
            vols are then shifted lognormal.
          name: shift
          in: query
        - schema:
            type: string
            enum:
              - black
              - normal
            description: "For a file only. Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis
              points."
          required: false
          description: "For a file only. Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis points."
          name: volType
          in: query
        - schema:
            type: boolean
            description: For a file only. American options exercise into each expiry's future, not the spot.
          required: false
          description: For a file only. American options exercise into each expiry's future, not the spot.
          name: onFutures
          in: query
        - schema:
            type: string
            enum:
              - currency
              - underlying
            description: "For a file only. The unit of premiums: the strikes' currency (the default), or the underlying, as for
              coin."
          required: false
          description: "For a file only. The unit of premiums: the strikes' currency (the default), or the underlying, as for coin."
          name: premiumIn
          in: query
        - schema:
            type: string
            maxLength: 40
            description: "For a file only. For swaptions: the length of the swap."
          required: false
          description: "For a file only. For swaptions: the length of the swap."
          name: tenor
          in: query
        - schema:
            type: integer
            minimum: 1
            maximum: 12
            description: "For a file only. For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by
              default."
          required: false
          description: "For a file only. For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by
            default."
          name: fixedFrequency
          in: query
        - schema:
            type: string
            enum:
              - forward
              - spot
              - forward-premium
              - spot-premium
            description: "For a file only. Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with
              `premium`, less the premium paid in the underlying. Marks and prices default to that of the market, or
              else to `forward`."
          required: false
          description: "For a file only. Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with
            `premium`, less the premium paid in the underlying. Marks and prices default to that of the market, or else
            to `forward`."
          name: deltaType
          in: query
        - schema:
            type: string
            maxLength: 40
            description: For a file only. A tenor past which spot deltas give way to forward ones, as they do after 1Y in most
              currency pairs.
          required: false
          description: For a file only. A tenor past which spot deltas give way to forward ones, as they do after 1Y in most
            currency pairs.
          name: forwardDeltaAfter
          in: query
        - schema:
            type: string
            enum:
              - forward
              - delta-neutral
            description: "For a file only. The strike at the money: the forward, or that of the straddle with no delta. Marks and
              prices default to that of the market, or else to `forward`."
          required: false
          description: "For a file only. The strike at the money: the forward, or that of the straddle with no delta. Marks and
            prices default to that of the market, or else to `forward`."
          name: atmType
          in: query
        - schema:
            type: string
            enum:
              - smile
              - market
            description: "For a file only. What a butterfly adds to the vol at the money: it gives the mean of the smile's put and
              call vols, or the one vol that prices the brokers' market strangle."
          required: false
          description: "For a file only. What a butterfly adds to the vol at the money: it gives the mean of the smile's put and
            call vols, or the one vol that prices the brokers' market strangle."
          name: butterfly
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          required: false
          description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          name: sheet
          in: query
        - schema:
            type: string
            enum:
              - dmy
              - mdy
              - ymd
            description: For a file only. The order of day, month and year in dates such as 03/04/26.
          required: false
          description: For a file only. The order of day, month and year in dates such as 03/04/26.
          name: dateOrder
          in: query
        - schema:
            type: string
            enum:
              - point
              - comma
            description: For a file only. The decimal mark.
          required: false
          description: For a file only. The decimal mark.
          name: decimal
          in: query
        - schema:
            type: string
            enum:
              - decimal
              - percent
              - bp
            description: For a file only. The unit of vols that have no percent sign.
          required: false
          description: For a file only. The unit of vols that have no percent sign.
          name: volUnit
          in: query
        - schema:
            type: string
            enum:
              - decimal
              - percent
            description: For a file only. The unit of the columns of rates and yields that show none.
          required: false
          description: For a file only. The unit of the columns of rates and yields that show none.
          name: rateUnit
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000
            description: For a file only. The factor that turns the file's strikes into currency.
          required: false
          description: For a file only. The factor that turns the file's strikes into currency.
          name: strikeScale
          in: query
        - schema:
            type: string
            enum:
              - spot
              - forward
            description: For a file only. What relative strikes, such as 90%, are shares of. The spot, unless the file says
              otherwise.
          required: false
          description: For a file only. What relative strikes, such as 90%, are shares of. The spot, unless the file says otherwise.
          name: relativeTo
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000
            description: For a file only. The factor that turns the file's premiums into currency for one unit.
          required: false
          description: For a file only. The factor that turns the file's premiums into currency for one unit.
          name: premiumScale
          in: query
        - schema:
            type: string
            enum:
              - calls
              - puts
              - swapped
            description: For a file only. What the options are if no column says, or `swapped` if calls and puts are the other way
              round.
          required: false
          description: For a file only. What the options are if no column says, or `swapped` if calls and puts are the other way
            round.
          name: types
          in: query
        - schema:
            type: boolean
            description: For a file only. `false` takes the file as it is first read, even if its quotes contradict that reading.
          required: false
          description: For a file only. `false` takes the file as it is first read, even if its quotes contradict that reading.
          name: verify
          in: query
        - schema:
            type: string
            enum:
              - strike
              - call-delta
              - put-delta
              - offset-bp
              - offset-percent
              - offset-decimal
            description: For a file only. What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from
              the forward.
          required: false
          description: For a file only. What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from
            the forward.
          name: strikeAxis
          in: query
        - schema:
            type: string
            enum:
              - call-less-put
              - put-less-call
            description: For a file only. Which way round the file's risk reversals are. Usually the call's vol less the put's.
          required: false
          description: For a file only. Which way round the file's risk reversals are. Usually the call's vol less the put's.
          name: riskReversal
          in: query
        - schema:
            type: string
            maxLength: 40
            description: "For a file only. The expiry of a file that names none: a date, or a tenor such as 3M."
          required: false
          description: "For a file only. The expiry of a file that names none: a date, or a tenor such as 3M."
          name: expiry
          in: query
        - schema:
            type: string
            enum:
              - days
              - months
              - years
            description: For a file only. The unit of expiries that are bare numbers.
          required: false
          description: For a file only. The unit of expiries that are bare numbers.
          name: expiryUnit
          in: query
        - schema:
            type: string
            pattern: ^([01]\d|2[0-3]):[0-5]\d$
            description: For a file only. The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time.
          required: false
          description: For a file only. The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time.
          name: expiryTime
          in: query
      requestBody:
        required: true
        content:
          application/json:
            example:
              markets:
                - underlying: ACME
                  asOf: "2026-06-01"
                  tenor: 2Y
                  volType: normal
                  rate: 0.03
                  smiles:
                    - expiry: 1Y
                      byOffset:
                        - offsetBp: -50
                          vol: 0.0088
                        - offsetBp: 0
                          vol: 0.009
                        - offsetBp: 50
                          vol: 0.0095
                    - expiry: 5Y
                      byOffset:
                        - offsetBp: -50
                          vol: 0.0088
                        - offsetBp: 0
                          vol: 0.009
                        - offsetBp: 50
                          vol: 0.0095
                - underlying: ACME
                  asOf: "2026-06-01"
                  tenor: 10Y
                  volType: normal
                  rate: 0.03
                  smiles:
                    - expiry: 1Y
                      byOffset:
                        - offsetBp: -50
                          vol: 0.0079
                        - offsetBp: 0
                          vol: 0.008
                        - offsetBp: 50
                          vol: 0.0084
                    - expiry: 5Y
                      byOffset:
                        - offsetBp: -50
                          vol: 0.0079
                        - offsetBp: 0
                          vol: 0.008
                        - offsetBp: 50
                          vol: 0.0084
              swaptions:
                - expiry: 18M
                  tenor: 7Y
                  offsetBp: 25
                  type: payer
                  notional: 1000000
            schema:
              $ref: "#/components/schemas/SwaptionsRequest"
          text/csv:
            example: |
              Expiry,Tenor,-50bp,ATM,+50bp
              1Y,2Y,88,90,95
              1Y,10Y,79,80,84
              5Y,2Y,84,85,89
              5Y,10Y,76,77,80
            x-example-query:
              asOf: "2026-06-01"
              volType: normal
              rate: "0.03"
            schema:
              type: string
              description: "A file of one day's cube. The other fields go in the query, lists as JSON: `grid.tenors=[\"7Y\"]`. Send
                gzip as `application/octet-stream`. For long lists, send `multipart/form-data` with the part `file` and
                a part for each parameter."
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
      responses:
        "200":
          description: The swaptions, as the Accept header asks.
          headers:
            Smilefit-Warning:
              schema:
                type: string
                description: "With CSV or a workbook: the warnings that JSON has in its body."
              required: false
              description: "With CSV or a workbook: the warnings that JSON has in its body."
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Swaptions"
            text/csv:
              schema:
                type: string
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs/calibrations:
    post:
      operationId: createCalibrationJob
      summary: Calibrate a model by global search
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            enum:
              - black-scholes
              - merton
              - kou
              - heston
              - bates
              - piecewise-heston
              - rough-bergomi
              - svi
              - sabr
              - local-vol
              - heston-slv
            description: For a file only. A model that GET /v1/models lists.
          required: false
          description: For a file only. A model that GET /v1/models lists.
          name: model
          in: query
        - schema:
            type: string
            enum:
              - uniform
              - spread
              - vega
            description: "For a file only. The weight of each squared vol error: equal; 1 / (spread² + median spread²), the default
              where there are bids and asks; or Black vega."
          required: false
          description: "For a file only. The weight of each squared vol error: equal; 1 / (spread² + median spread²), the default
            where there are bids and asks; or Black vega."
          name: weighting
          in: query
        - schema:
            type: boolean
            description: For a file only. The default of `optimizer.polish`.
          required: false
          description: For a file only. The default of `optimizer.polish`.
          name: polish
          in: query
        - schema:
            type: boolean
            description: "For a file only. For `svi`: fit each slice freely, and report its arbitrage instead of preventing it."
          required: false
          description: "For a file only. For `svi`: fit each slice freely, and report its arbitrage instead of preventing it."
          name: allowArbitrage
          in: query
        - schema:
            type: boolean
            description: "For a file only. For `sabr`: each slice passes exactly through the quote nearest its forward."
          required: false
          description: "For a file only. For `sabr`: each slice passes exactly through the quote nearest its forward."
          name: matchAtTheMoney
          in: query
        - schema:
            type: string
            maxLength: 64
            description: For a file only. An earlier calibration of this model. Of the fits within 1% of the best RMSE, the reply is
              one near it.
          required: false
          description: For a file only. An earlier calibration of this model. Of the fits within 1% of the best RMSE, the reply is
            one near it.
          name: previous
          in: query
        - schema:
            type: boolean
            description: For a file only. True if the market is a scenario, and no mark. The calibration then stays off the
              history's line.
          required: false
          description: For a file only. True if the market is a scenario, and no mark. The calibration then stays off the
            history's line.
          name: whatIf
          in: query
        - schema:
            type: boolean
            description: For a file only. False keeps nothing, and the reply then has no `id`.
          required: false
          description: For a file only. False keeps nothing, and the reply then has no `id`.
          name: store
          in: query
        - schema:
            type: string
            enum:
              - quotes
              - summary
            description: For a file only. `summary` leaves out `quotes` and `excluded`.
          required: false
          description: For a file only. `summary` leaves out `quotes` and `excluded`.
          name: detail
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: For a file only. The underlying's name.
          required: false
          description: For a file only. The underlying's name.
          name: underlying
          in: query
        - schema:
            type: string
            description: "For a file only. When the market was seen: an ISO date or date-time."
          required: false
          description: "For a file only. When the market was seen: an ISO date or date-time."
          name: asOf
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000000
            description: For a file only. The underlying's price, in currency.
          required: false
          description: For a file only. The underlying's price, in currency.
          name: spot
          in: query
        - schema:
            type: number
            exclusiveMinimum: -1
            exclusiveMaximum: 1
            description: For a file only. The continuous interest rate, as a decimal. Implied from put-call parity if absent.
          required: false
          description: For a file only. The continuous interest rate, as a decimal. Implied from put-call parity if absent.
          name: rate
          in: query
        - schema:
            type: number
            exclusiveMinimum: -1
            exclusiveMaximum: 1
            description: For a file only. The continuous yield, borrow included, as a decimal. Implied from parity if absent.
          required: false
          description: For a file only. The continuous yield, borrow included, as a decimal. Implied from parity if absent.
          name: dividendYield
          in: query
        - schema:
            type: string
            enum:
              - european
              - american
            description: For a file only. The style of the quoted premiums; european by default.
          required: false
          description: For a file only. The style of the quoted premiums; european by default.
          name: exercise
          in: query
        - schema:
            type: number
            minimum: 0
            maximum: 1000000000000000
            description: For a file only. Added to forwards and strikes, in currency, so that they may be zero or negative. Black
              vols are then shifted lognormal.
          required: false
          description: For a file only. Added to forwards and strikes, in currency, so that they may be zero or negative. Black
            vols are then shifted lognormal.
          name: shift
          in: query
        - schema:
            type: string
            enum:
              - black
              - normal
            description: "For a file only. Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis
              points."
          required: false
          description: "For a file only. Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis points."
          name: volType
          in: query
        - schema:
            type: boolean
            description: For a file only. American options exercise into each expiry's future, not the spot.
          required: false
          description: For a file only. American options exercise into each expiry's future, not the spot.
          name: onFutures
          in: query
        - schema:
            type: string
            enum:
              - currency
              - underlying
            description: "For a file only. The unit of premiums: the strikes' currency (the default), or the underlying, as for
              coin."
          required: false
          description: "For a file only. The unit of premiums: the strikes' currency (the default), or the underlying, as for coin."
          name: premiumIn
          in: query
        - schema:
            type: string
            maxLength: 40
            description: "For a file only. For swaptions: the length of the swap."
          required: false
          description: "For a file only. For swaptions: the length of the swap."
          name: tenor
          in: query
        - schema:
            type: integer
            minimum: 1
            maximum: 12
            description: "For a file only. For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by
              default."
          required: false
          description: "For a file only. For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by
            default."
          name: fixedFrequency
          in: query
        - schema:
            type: string
            enum:
              - forward
              - spot
              - forward-premium
              - spot-premium
            description: "For a file only. Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with
              `premium`, less the premium paid in the underlying. Marks and prices default to that of the market, or
              else to `forward`."
          required: false
          description: "For a file only. Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with
            `premium`, less the premium paid in the underlying. Marks and prices default to that of the market, or else
            to `forward`."
          name: deltaType
          in: query
        - schema:
            type: string
            maxLength: 40
            description: For a file only. A tenor past which spot deltas give way to forward ones, as they do after 1Y in most
              currency pairs.
          required: false
          description: For a file only. A tenor past which spot deltas give way to forward ones, as they do after 1Y in most
            currency pairs.
          name: forwardDeltaAfter
          in: query
        - schema:
            type: string
            enum:
              - forward
              - delta-neutral
            description: "For a file only. The strike at the money: the forward, or that of the straddle with no delta. Marks and
              prices default to that of the market, or else to `forward`."
          required: false
          description: "For a file only. The strike at the money: the forward, or that of the straddle with no delta. Marks and
            prices default to that of the market, or else to `forward`."
          name: atmType
          in: query
        - schema:
            type: string
            enum:
              - smile
              - market
            description: "For a file only. What a butterfly adds to the vol at the money: it gives the mean of the smile's put and
              call vols, or the one vol that prices the brokers' market strangle."
          required: false
          description: "For a file only. What a butterfly adds to the vol at the money: it gives the mean of the smile's put and
            call vols, or the one vol that prices the brokers' market strangle."
          name: butterfly
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          required: false
          description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          name: sheet
          in: query
        - schema:
            type: string
            enum:
              - dmy
              - mdy
              - ymd
            description: For a file only. The order of day, month and year in dates such as 03/04/26.
          required: false
          description: For a file only. The order of day, month and year in dates such as 03/04/26.
          name: dateOrder
          in: query
        - schema:
            type: string
            enum:
              - point
              - comma
            description: For a file only. The decimal mark.
          required: false
          description: For a file only. The decimal mark.
          name: decimal
          in: query
        - schema:
            type: string
            enum:
              - decimal
              - percent
              - bp
            description: For a file only. The unit of vols that have no percent sign.
          required: false
          description: For a file only. The unit of vols that have no percent sign.
          name: volUnit
          in: query
        - schema:
            type: string
            enum:
              - decimal
              - percent
            description: For a file only. The unit of the columns of rates and yields that show none.
          required: false
          description: For a file only. The unit of the columns of rates and yields that show none.
          name: rateUnit
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000
            description: For a file only. The factor that turns the file's strikes into currency.
          required: false
          description: For a file only. The factor that turns the file's strikes into currency.
          name: strikeScale
          in: query
        - schema:
            type: string
            enum:
              - spot
              - forward
            description: For a file only. What relative strikes, such as 90%, are shares of. The spot, unless the file says
              otherwise.
          required: false
          description: For a file only. What relative strikes, such as 90%, are shares of. The spot, unless the file says otherwise.
          name: relativeTo
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000
            description: For a file only. The factor that turns the file's premiums into currency for one unit.
          required: false
          description: For a file only. The factor that turns the file's premiums into currency for one unit.
          name: premiumScale
          in: query
        - schema:
            type: string
            enum:
              - calls
              - puts
              - swapped
            description: For a file only. What the options are if no column says, or `swapped` if calls and puts are the other way
              round.
          required: false
          description: For a file only. What the options are if no column says, or `swapped` if calls and puts are the other way
            round.
          name: types
          in: query
        - schema:
            type: boolean
            description: For a file only. `false` takes the file as it is first read, even if its quotes contradict that reading.
          required: false
          description: For a file only. `false` takes the file as it is first read, even if its quotes contradict that reading.
          name: verify
          in: query
        - schema:
            type: string
            enum:
              - strike
              - call-delta
              - put-delta
              - offset-bp
              - offset-percent
              - offset-decimal
            description: For a file only. What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from
              the forward.
          required: false
          description: For a file only. What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from
            the forward.
          name: strikeAxis
          in: query
        - schema:
            type: string
            enum:
              - call-less-put
              - put-less-call
            description: For a file only. Which way round the file's risk reversals are. Usually the call's vol less the put's.
          required: false
          description: For a file only. Which way round the file's risk reversals are. Usually the call's vol less the put's.
          name: riskReversal
          in: query
        - schema:
            type: string
            maxLength: 40
            description: "For a file only. The expiry of a file that names none: a date, or a tenor such as 3M."
          required: false
          description: "For a file only. The expiry of a file that names none: a date, or a tenor such as 3M."
          name: expiry
          in: query
        - schema:
            type: string
            enum:
              - days
              - months
              - years
            description: For a file only. The unit of expiries that are bare numbers.
          required: false
          description: For a file only. The unit of expiries that are bare numbers.
          name: expiryUnit
          in: query
        - schema:
            type: string
            pattern: ^([01]\d|2[0-3]):[0-5]\d$
            description: For a file only. The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time.
          required: false
          description: For a file only. The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time.
          name: expiryTime
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 255
            description: The same key and request give the same job again. With another request it is refused.
          required: false
          description: The same key and request give the same job again. With another request it is refused.
          name: Idempotency-Key
          in: header
      requestBody:
        required: true
        content:
          application/json:
            example:
              model: heston
              market:
                underlying: ACME
                asOf: "2026-06-01"
                spot: 100
                rate: 0.03
                dividendYield: 0.01
                quotes:
                  - expiry: "2026-07-17"
                    strike: 90
                    impliedVol: 0.262
                  - expiry: "2026-07-17"
                    strike: 95
                    impliedVol: 0.228
                  - expiry: "2026-07-17"
                    strike: 100
                    impliedVol: 0.198
                  - expiry: "2026-07-17"
                    strike: 105
                    impliedVol: 0.177
                  - expiry: "2026-07-17"
                    strike: 110
                    impliedVol: 0.171
                  - expiry: "2026-12-18"
                    strike: 90
                    impliedVol: 0.246
                  - expiry: "2026-12-18"
                    strike: 95
                    impliedVol: 0.226
                  - expiry: "2026-12-18"
                    strike: 100
                    impliedVol: 0.208
                  - expiry: "2026-12-18"
                    strike: 105
                    impliedVol: 0.193
                  - expiry: "2026-12-18"
                    strike: 110
                    impliedVol: 0.183
                  - expiry: "2027-06-18"
                    strike: 90
                    impliedVol: 0.241
                  - expiry: "2027-06-18"
                    strike: 95
                    impliedVol: 0.228
                  - expiry: "2027-06-18"
                    strike: 100
                    impliedVol: 0.216
                  - expiry: "2027-06-18"
                    strike: 105
                    impliedVol: 0.205
                  - expiry: "2027-06-18"
                    strike: 110
                    impliedVol: 0.196
            schema:
              $ref: "#/components/schemas/GlobalCalibrationRequest"
          text/csv:
            example: |-
              Underlying,Date,Spot,Rate,Dividend Yield,Expiry,Strike,Implied Vol
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,90,0.262
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,95,0.228
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,100,0.198
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,105,0.177
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,110,0.171
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,90,0.246
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,95,0.226
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,100,0.208
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,105,0.193
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,110,0.183
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,90,0.241
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,95,0.228
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,100,0.216
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,105,0.205
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,110,0.196
            x-example-query:
              model: heston
            schema:
              type: string
              description: "A vendor's file or a matrix of vols. The other fields go in the query: nested ones with dots
                (`fixed.kappa=2`, `columns.strike=K`), lists as JSON. Send gzip as `application/octet-stream`. For long
                lists, send `multipart/form-data` with the part `file` and a part for each parameter."
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
      responses:
        "202":
          description: The job is accepted.
          headers:
            Location:
              schema:
                type: string
                description: The path at which to read the job.
              required: true
              description: The path at which to read the job.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs/minimizations:
    post:
      operationId: createMinimizationJob
      summary: Minimise a formula by global search
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 255
            description: The same key and request give the same job again. With another request it is refused.
          required: false
          description: The same key and request give the same job again. With another request it is refused.
          name: Idempotency-Key
          in: header
      requestBody:
        required: true
        content:
          application/json:
            example:
              expression: (1 - x)^2 + 100 * (y - x^2)^2
              variables:
                x:
                  min: -5
                  max: 5
                "y":
                  min: -5
                  max: 5
            schema:
              $ref: "#/components/schemas/MinimizationRequest"
      responses:
        "202":
          description: The job is accepted.
          headers:
            Location:
              schema:
                type: string
                description: The path at which to read the job.
              required: true
              description: The path at which to read the job.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs/discoveries:
    post:
      operationId: createDiscoveryJob
      summary: Evolve a rule's parameters, a formula or a network on a dataset
      description: The last fifth of the rows is sealed, and judged once. The result is stored, and predicts on other datasets.
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 255
            description: The same key and request give the same job again. With another request it is refused.
          required: false
          description: The same key and request give the same job again. With another request it is refused.
          name: Idempotency-Key
          in: header
      requestBody:
        required: true
        content:
          application/json:
            example:
              datasetId: data_zz1k2m3n4ffff0123456789abcdef
              evolve:
                kind: formula
                inputs:
                  - a
                  - b
              objective:
                kind: regression
                target: price
              budgetSeconds: 0.2
            schema:
              $ref: "#/components/schemas/DiscoveryRequest"
      responses:
        "202":
          description: The job is accepted.
          headers:
            Location:
              schema:
                type: string
                description: The path at which to read the job.
              required: true
              description: The path at which to read the job.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs/prices:
    post:
      operationId: createPricesJob
      summary: Price a book by Monte Carlo, with its risk
      description: Runs to a number of paths or to a standard error. Every instrument works with every model that has paths.
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            enum:
              - black-scholes
              - merton
              - kou
              - heston
              - bates
              - piecewise-heston
              - rough-bergomi
              - svi
              - sabr
              - local-vol
              - heston-slv
            description: For a file only. A model that GET /v1/models lists.
          required: false
          description: For a file only. A model that GET /v1/models lists.
          name: model
          in: query
        - schema:
            type: string
            maxLength: 64
            description: For a file only. In place of `model` and `parameters`. Its carry is used. A `market` may move its spot, add
              a rate that it lacks, or give a whole carry.
          required: false
          description: For a file only. In place of `model` and `parameters`. Its carry is used. A `market` may move its spot, add
            a rate that it lacks, or give a whole carry.
          name: calibrationId
          in: query
        - schema:
            type: integer
            minimum: 1000
            maximum: 1073741824
            description: For a file only. The number of paths; 131072 if `targetError` is left out too. A power of two does best.
          required: false
          description: For a file only. The number of paths; 131072 if `targetError` is left out too. A power of two does best.
          name: paths
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            description: "For a file only. In place of `paths`: the largest standard error allowed on any price, in currency."
          required: false
          description: "For a file only. In place of `paths`: the largest standard error allowed on any price, in currency."
          name: targetError
          in: query
        - schema:
            type: number
            minimum: 1
            maximum: 5980160
            description: For a file only. The least time steps a year. Without it, they are chosen to keep the bias below the
              standard error.
          required: false
          description: For a file only. The least time steps a year. Without it, they are chosen to keep the bias below the
            standard error.
          name: stepsPerYear
          in: query
        - schema:
            type: boolean
            description: For a file only. Whether to give delta, gamma and vega.
          required: false
          description: For a file only. Whether to give delta, gamma and vega.
          name: greeks
          in: query
        - schema:
            type: integer
            description: For a file only. The same seed gives the same prices on any number of workers.
          required: false
          description: For a file only. The same seed gives the same prices on any number of workers.
          name: seed
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          required: false
          description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          name: sheet
          in: query
        - schema:
            type: string
            enum:
              - dmy
              - mdy
              - ymd
            description: For a file only. The order of day, month and year in dates such as 03/04/26.
          required: false
          description: For a file only. The order of day, month and year in dates such as 03/04/26.
          name: dateOrder
          in: query
        - schema:
            type: string
            enum:
              - point
              - comma
            description: For a file only. The decimal mark.
          required: false
          description: For a file only. The decimal mark.
          name: decimal
          in: query
        - schema:
            type: string
            maxLength: 2000
            description: For a file only. Columns that are not terms, with commas between them. Any other unknown column is refused.
          required: false
          description: For a file only. Columns that are not terms, with commas between them. Any other unknown column is refused.
          name: ignore
          in: query
        - schema:
            type: string
            description: "For a file only. Past fixings as the text of a table: date and spot, and optionally low, high and
              underlying."
          required: false
          description: "For a file only. Past fixings as the text of a table: date and spot, and optionally low, high and
            underlying."
          name: fixings
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 255
            description: The same key and request give the same job again. With another request it is refused.
          required: false
          description: The same key and request give the same job again. With another request it is refused.
          name: Idempotency-Key
          in: header
      requestBody:
        required: true
        content:
          application/json:
            example:
              model: heston
              parameters:
                v0: 0.04
                kappa: 2
                theta: 0.05
                sigma: 0.4
                rho: -0.7
              market:
                spot: 100
                rate: 0.03
                dividendYield: 0.01
              instruments:
                - kind: asian
                  type: call
                  strike: 100
                  fixings:
                    - 0.25
                    - 0.5
                    - 0.75
                    - 1
                  average: arithmetic
              targetError: 0.001
            schema:
              $ref: "#/components/schemas/SimulationRequest"
          text/csv:
            example: |-
              id,kind,quantity,type,strike,expiry
              hedge,european,-20,put,95,1
              upside,digital,50,call,110,0.5
            x-example-query:
              calibrationId: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
            schema:
              type: string
              description: "One trade a row, with a column for each term. The other fields go in the query: nested ones with dots
                (`risk.theta=true`), lists as JSON. Send gzip as `application/octet-stream`. For long lists, send
                `multipart/form-data` with the part `file` and a part for each parameter."
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
      responses:
        "202":
          description: The job is accepted.
          headers:
            Location:
              schema:
                type: string
                description: The path at which to read the job.
              required: true
              description: The path at which to read the job.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs/recalibrations:
    post:
      operationId: createRecalibrationJob
      summary: Run a night, or a range of nights, by hand
      description: A global calibration of every enrolled underlying and model, held near the night before. Running a night
        again calibrates only what is new or changed.
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 255
            description: The same key and request give the same job again. With another request it is refused.
          required: false
          description: The same key and request give the same job again. With another request it is refused.
          name: Idempotency-Key
          in: header
      requestBody:
        required: true
        content:
          application/json:
            example:
              asOf: "2026-06-01"
            schema:
              $ref: "#/components/schemas/RecalibrationRequest"
      responses:
        "202":
          description: The job is accepted.
          headers:
            Location:
              schema:
                type: string
                description: The path at which to read the job.
              required: true
              description: The path at which to read the job.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs/backfills:
    post:
      operationId: createBackfillJob
      summary: Calibrate every market in a file, into history
      description: Each underlying and swap tenor is fitted day by day on the fast path, held near the day before. A bad day
        is skipped with its reason. Running it again calibrates only what is new or changed.
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            enum:
              - black-scholes
              - merton
              - kou
              - heston
              - bates
              - piecewise-heston
              - rough-bergomi
              - svi
              - sabr
              - local-vol
              - heston-slv
            description: For a file only. A model that GET /v1/models lists.
          required: false
          description: For a file only. A model that GET /v1/models lists.
          name: model
          in: query
        - schema:
            type: string
            enum:
              - uniform
              - spread
              - vega
            description: "For a file only. The weight of each squared vol error: equal; 1 / (spread² + median spread²), the default
              where there are bids and asks; or Black vega."
          required: false
          description: "For a file only. The weight of each squared vol error: equal; 1 / (spread² + median spread²), the default
            where there are bids and asks; or Black vega."
          name: weighting
          in: query
        - schema:
            type: boolean
            description: "For a file only. For `svi`: fit each slice freely, and report its arbitrage instead of preventing it."
          required: false
          description: "For a file only. For `svi`: fit each slice freely, and report its arbitrage instead of preventing it."
          name: allowArbitrage
          in: query
        - schema:
            type: boolean
            description: "For a file only. For `sabr`: each slice passes exactly through the quote nearest its forward."
          required: false
          description: "For a file only. For `sabr`: each slice passes exactly through the quote nearest its forward."
          name: matchAtTheMoney
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: For a file only. The underlying's name.
          required: false
          description: For a file only. The underlying's name.
          name: underlying
          in: query
        - schema:
            type: string
            description: "For a file only. When the market was seen: an ISO date or date-time."
          required: false
          description: "For a file only. When the market was seen: an ISO date or date-time."
          name: asOf
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000000
            description: For a file only. The underlying's price, in currency.
          required: false
          description: For a file only. The underlying's price, in currency.
          name: spot
          in: query
        - schema:
            type: number
            exclusiveMinimum: -1
            exclusiveMaximum: 1
            description: For a file only. The continuous interest rate, as a decimal. Implied from put-call parity if absent.
          required: false
          description: For a file only. The continuous interest rate, as a decimal. Implied from put-call parity if absent.
          name: rate
          in: query
        - schema:
            type: number
            exclusiveMinimum: -1
            exclusiveMaximum: 1
            description: For a file only. The continuous yield, borrow included, as a decimal. Implied from parity if absent.
          required: false
          description: For a file only. The continuous yield, borrow included, as a decimal. Implied from parity if absent.
          name: dividendYield
          in: query
        - schema:
            type: string
            enum:
              - european
              - american
            description: For a file only. The style of the quoted premiums; european by default.
          required: false
          description: For a file only. The style of the quoted premiums; european by default.
          name: exercise
          in: query
        - schema:
            type: number
            minimum: 0
            maximum: 1000000000000000
            description: For a file only. Added to forwards and strikes, in currency, so that they may be zero or negative. Black
              vols are then shifted lognormal.
          required: false
          description: For a file only. Added to forwards and strikes, in currency, so that they may be zero or negative. Black
            vols are then shifted lognormal.
          name: shift
          in: query
        - schema:
            type: string
            enum:
              - black
              - normal
            description: "For a file only. Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis
              points."
          required: false
          description: "For a file only. Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis points."
          name: volType
          in: query
        - schema:
            type: boolean
            description: For a file only. American options exercise into each expiry's future, not the spot.
          required: false
          description: For a file only. American options exercise into each expiry's future, not the spot.
          name: onFutures
          in: query
        - schema:
            type: string
            enum:
              - currency
              - underlying
            description: "For a file only. The unit of premiums: the strikes' currency (the default), or the underlying, as for
              coin."
          required: false
          description: "For a file only. The unit of premiums: the strikes' currency (the default), or the underlying, as for coin."
          name: premiumIn
          in: query
        - schema:
            type: string
            maxLength: 40
            description: "For a file only. For swaptions: the length of the swap."
          required: false
          description: "For a file only. For swaptions: the length of the swap."
          name: tenor
          in: query
        - schema:
            type: integer
            minimum: 1
            maximum: 12
            description: "For a file only. For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by
              default."
          required: false
          description: "For a file only. For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by
            default."
          name: fixedFrequency
          in: query
        - schema:
            type: string
            enum:
              - forward
              - spot
              - forward-premium
              - spot-premium
            description: "For a file only. Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with
              `premium`, less the premium paid in the underlying. Marks and prices default to that of the market, or
              else to `forward`."
          required: false
          description: "For a file only. Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with
            `premium`, less the premium paid in the underlying. Marks and prices default to that of the market, or else
            to `forward`."
          name: deltaType
          in: query
        - schema:
            type: string
            maxLength: 40
            description: For a file only. A tenor past which spot deltas give way to forward ones, as they do after 1Y in most
              currency pairs.
          required: false
          description: For a file only. A tenor past which spot deltas give way to forward ones, as they do after 1Y in most
            currency pairs.
          name: forwardDeltaAfter
          in: query
        - schema:
            type: string
            enum:
              - forward
              - delta-neutral
            description: "For a file only. The strike at the money: the forward, or that of the straddle with no delta. Marks and
              prices default to that of the market, or else to `forward`."
          required: false
          description: "For a file only. The strike at the money: the forward, or that of the straddle with no delta. Marks and
            prices default to that of the market, or else to `forward`."
          name: atmType
          in: query
        - schema:
            type: string
            enum:
              - smile
              - market
            description: "For a file only. What a butterfly adds to the vol at the money: it gives the mean of the smile's put and
              call vols, or the one vol that prices the brokers' market strangle."
          required: false
          description: "For a file only. What a butterfly adds to the vol at the money: it gives the mean of the smile's put and
            call vols, or the one vol that prices the brokers' market strangle."
          name: butterfly
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          required: false
          description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          name: sheet
          in: query
        - schema:
            type: string
            enum:
              - dmy
              - mdy
              - ymd
            description: For a file only. The order of day, month and year in dates such as 03/04/26.
          required: false
          description: For a file only. The order of day, month and year in dates such as 03/04/26.
          name: dateOrder
          in: query
        - schema:
            type: string
            enum:
              - point
              - comma
            description: For a file only. The decimal mark.
          required: false
          description: For a file only. The decimal mark.
          name: decimal
          in: query
        - schema:
            type: string
            enum:
              - decimal
              - percent
              - bp
            description: For a file only. The unit of vols that have no percent sign.
          required: false
          description: For a file only. The unit of vols that have no percent sign.
          name: volUnit
          in: query
        - schema:
            type: string
            enum:
              - decimal
              - percent
            description: For a file only. The unit of the columns of rates and yields that show none.
          required: false
          description: For a file only. The unit of the columns of rates and yields that show none.
          name: rateUnit
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000
            description: For a file only. The factor that turns the file's strikes into currency.
          required: false
          description: For a file only. The factor that turns the file's strikes into currency.
          name: strikeScale
          in: query
        - schema:
            type: string
            enum:
              - spot
              - forward
            description: For a file only. What relative strikes, such as 90%, are shares of. The spot, unless the file says
              otherwise.
          required: false
          description: For a file only. What relative strikes, such as 90%, are shares of. The spot, unless the file says otherwise.
          name: relativeTo
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000
            description: For a file only. The factor that turns the file's premiums into currency for one unit.
          required: false
          description: For a file only. The factor that turns the file's premiums into currency for one unit.
          name: premiumScale
          in: query
        - schema:
            type: string
            enum:
              - calls
              - puts
              - swapped
            description: For a file only. What the options are if no column says, or `swapped` if calls and puts are the other way
              round.
          required: false
          description: For a file only. What the options are if no column says, or `swapped` if calls and puts are the other way
            round.
          name: types
          in: query
        - schema:
            type: boolean
            description: For a file only. `false` takes the file as it is first read, even if its quotes contradict that reading.
          required: false
          description: For a file only. `false` takes the file as it is first read, even if its quotes contradict that reading.
          name: verify
          in: query
        - schema:
            type: string
            enum:
              - strike
              - call-delta
              - put-delta
              - offset-bp
              - offset-percent
              - offset-decimal
            description: For a file only. What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from
              the forward.
          required: false
          description: For a file only. What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from
            the forward.
          name: strikeAxis
          in: query
        - schema:
            type: string
            enum:
              - call-less-put
              - put-less-call
            description: For a file only. Which way round the file's risk reversals are. Usually the call's vol less the put's.
          required: false
          description: For a file only. Which way round the file's risk reversals are. Usually the call's vol less the put's.
          name: riskReversal
          in: query
        - schema:
            type: string
            maxLength: 40
            description: "For a file only. The expiry of a file that names none: a date, or a tenor such as 3M."
          required: false
          description: "For a file only. The expiry of a file that names none: a date, or a tenor such as 3M."
          name: expiry
          in: query
        - schema:
            type: string
            enum:
              - days
              - months
              - years
            description: For a file only. The unit of expiries that are bare numbers.
          required: false
          description: For a file only. The unit of expiries that are bare numbers.
          name: expiryUnit
          in: query
        - schema:
            type: string
            pattern: ^([01]\d|2[0-3]):[0-5]\d$
            description: For a file only. The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time.
          required: false
          description: For a file only. The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time.
          name: expiryTime
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 255
            description: The same key and request give the same job again. With another request it is refused.
          required: false
          description: The same key and request give the same job again. With another request it is refused.
          name: Idempotency-Key
          in: header
      requestBody:
        required: true
        content:
          application/json:
            example:
              model: heston
              markets:
                - underlying: ACME
                  asOf: "2026-06-01"
                  spot: 100
                  rate: 0.03
                  dividendYield: 0.01
                  quotes:
                    - expiry: "2026-07-17"
                      strike: 90
                      impliedVol: 0.262
                    - expiry: "2026-07-17"
                      strike: 95
                      impliedVol: 0.228
                    - expiry: "2026-07-17"
                      strike: 100
                      impliedVol: 0.198
                    - expiry: "2026-07-17"
                      strike: 105
                      impliedVol: 0.177
                    - expiry: "2026-07-17"
                      strike: 110
                      impliedVol: 0.171
                    - expiry: "2026-12-18"
                      strike: 90
                      impliedVol: 0.246
                    - expiry: "2026-12-18"
                      strike: 95
                      impliedVol: 0.226
                    - expiry: "2026-12-18"
                      strike: 100
                      impliedVol: 0.208
                    - expiry: "2026-12-18"
                      strike: 105
                      impliedVol: 0.193
                    - expiry: "2026-12-18"
                      strike: 110
                      impliedVol: 0.183
                    - expiry: "2027-06-18"
                      strike: 90
                      impliedVol: 0.241
                    - expiry: "2027-06-18"
                      strike: 95
                      impliedVol: 0.228
                    - expiry: "2027-06-18"
                      strike: 100
                      impliedVol: 0.216
                    - expiry: "2027-06-18"
                      strike: 105
                      impliedVol: 0.205
                    - expiry: "2027-06-18"
                      strike: 110
                      impliedVol: 0.196
                - underlying: ACME
                  asOf: "2026-06-02"
                  spot: 100
                  rate: 0.03
                  dividendYield: 0.01
                  quotes:
                    - expiry: "2026-07-17"
                      strike: 90
                      impliedVol: 0.262
                    - expiry: "2026-07-17"
                      strike: 95
                      impliedVol: 0.228
                    - expiry: "2026-07-17"
                      strike: 100
                      impliedVol: 0.198
                    - expiry: "2026-07-17"
                      strike: 105
                      impliedVol: 0.177
                    - expiry: "2026-07-17"
                      strike: 110
                      impliedVol: 0.171
                    - expiry: "2026-12-18"
                      strike: 90
                      impliedVol: 0.246
                    - expiry: "2026-12-18"
                      strike: 95
                      impliedVol: 0.226
                    - expiry: "2026-12-18"
                      strike: 100
                      impliedVol: 0.208
                    - expiry: "2026-12-18"
                      strike: 105
                      impliedVol: 0.193
                    - expiry: "2026-12-18"
                      strike: 110
                      impliedVol: 0.183
                    - expiry: "2027-06-18"
                      strike: 90
                      impliedVol: 0.241
                    - expiry: "2027-06-18"
                      strike: 95
                      impliedVol: 0.228
                    - expiry: "2027-06-18"
                      strike: 100
                      impliedVol: 0.216
                    - expiry: "2027-06-18"
                      strike: 105
                      impliedVol: 0.205
                    - expiry: "2027-06-18"
                      strike: 110
                      impliedVol: 0.196
            schema:
              $ref: "#/components/schemas/BackfillRequest"
          text/csv:
            example: |-
              Underlying,Date,Spot,Rate,Dividend Yield,Expiry,Strike,Implied Vol
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,90,0.262
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,95,0.228
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,100,0.198
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,105,0.177
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,110,0.171
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,90,0.246
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,95,0.226
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,100,0.208
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,105,0.193
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,110,0.183
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,90,0.241
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,95,0.228
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,100,0.216
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,105,0.205
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,110,0.196
            x-example-query:
              model: heston
            schema:
              type: string
              description: A file of many days, underlyings or swap tenors. The other fields go in the query, as for a calibration.
                Send gzip as `application/octet-stream`. For long lists, send `multipart/form-data` with the part `file`
                and a part for each parameter.
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
      responses:
        "202":
          description: The job is accepted.
          headers:
            Location:
              schema:
                type: string
                description: The path at which to read the job.
              required: true
              description: The path at which to read the job.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs/trainings:
    post:
      operationId: createTrainingJob
      summary: Retrain a model's network on the desk's stored markets
      description: The candidate goes live, for this desk alone, only if it beats the live network on the latest real days.
        The shipped network goes on giving its starts too. It needs an admin key.
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 255
            description: The same key and request give the same job again. With another request it is refused.
          required: false
          description: The same key and request give the same job again. With another request it is refused.
          name: Idempotency-Key
          in: header
      requestBody:
        required: true
        content:
          application/json:
            example:
              model: heston
            schema:
              $ref: "#/components/schemas/TrainingRequest"
      responses:
        "202":
          description: The job is accepted.
          headers:
            Location:
              schema:
                type: string
                description: The path at which to read the job.
              required: true
              description: The path at which to read the job.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs/reviews:
    post:
      operationId: createReviewJob
      summary: Review the desk's live networks on its latest markets
      description: What it finds is shown in GET /v1/surrogates. The nightly schedule runs it, with `retrain`. It needs an
        admin key.
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 255
            description: The same key and request give the same job again. With another request it is refused.
          required: false
          description: The same key and request give the same job again. With another request it is refused.
          name: Idempotency-Key
          in: header
      requestBody:
        required: true
        content:
          application/json:
            example: {}
            schema:
              $ref: "#/components/schemas/ReviewRequest"
      responses:
        "202":
          description: The job is accepted.
          headers:
            Location:
              schema:
                type: string
                description: The path at which to read the job.
              required: true
              description: The path at which to read the job.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs:
    get:
      operationId: listJobs
      summary: List jobs
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 100
            default: 20
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 1024
            description: The `nextCursor` of the page before.
          required: false
          description: The `nextCursor` of the page before.
          name: cursor
          in: query
      responses:
        "200":
          description: Jobs, without their results.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/JobPage"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs/{id}:
    get:
      operationId: getJob
      summary: Read a job, or wait for it
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: The job's id.
          required: true
          description: The job's id.
          name: id
          in: path
        - schema:
            type:
              - number
              - "null"
            minimum: 0
            default: 0
            description: Seconds to wait for the job to end. The reply comes after 25 at most.
          required: false
          description: Seconds to wait for the job to end. The reply comes after 25 at most.
          name: wait
          in: query
        - schema:
            $ref: "#/components/schemas/Detail"
          required: false
          description: "`summary` leaves out `quotes` and `excluded`."
          name: detail
          in: query
      responses:
        "200":
          description: The job, with its result once it has succeeded.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs/{id}/cancel:
    post:
      operationId: cancelJob
      summary: Cancel a job
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: The job's id.
          required: true
          description: The job's id.
          name: id
          in: path
      responses:
        "200":
          description: "The job: cancelled, or as it was if it had already ended."
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/calibrations/{id}/table:
    get:
      operationId: getCalibrationTable
      summary: Read a calibration as CSV or a workbook
      description: The tables are `summary`, `marks`, `grid`, `localVol`, `expiries`, `quotes`, `excluded`, `parameters`, any
        list of parameters such as `slices`, and `warnings`.
      tags:
        - Calibrations
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: The id of a stored calibration.
            example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
          required: true
          description: The id of a stored calibration.
          name: id
          in: path
        - schema:
            type: string
            enum:
              - csv
              - xlsx
              - json
            default: csv
            description: A workbook and JSON have every table, with the meaning and the unit of each column.
          required: false
          description: A workbook and JSON have every table, with the meaning and the unit of each column.
          name: format
          in: query
        - schema:
            type: string
            maxLength: 64
            description: The one table to give. CSV is the first by default.
          required: false
          description: The one table to give. CSV is the first by default.
          name: sheet
          in: query
      responses:
        "200":
          description: The tables.
          headers:
            Smilefit-Warning:
              schema:
                type: string
                description: "With CSV or a workbook: the warnings that JSON has in its body."
              required: false
              description: "With CSV or a workbook: the warnings that JSON has in its body."
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Tables"
            text/csv:
              schema:
                type: string
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/jobs/{id}/table:
    get:
      operationId: getJobTable
      summary: Read a priced book or a backfill as CSV or a workbook
      description: A book's tables include `trades`, with one trade a row, `total`, `vegaByExpiry`, `ladder`, `repricing` and
        `warnings`. A backfill's include `calibrations` and `skipped`.
      tags:
        - Jobs
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: The job's id.
          required: true
          description: The job's id.
          name: id
          in: path
        - schema:
            type: string
            enum:
              - csv
              - xlsx
              - json
            default: csv
            description: A workbook and JSON have every table, with the meaning and the unit of each column.
          required: false
          description: A workbook and JSON have every table, with the meaning and the unit of each column.
          name: format
          in: query
        - schema:
            type: string
            maxLength: 64
            description: The one table to give. CSV is the first by default.
          required: false
          description: The one table to give. CSV is the first by default.
          name: sheet
          in: query
      responses:
        "200":
          description: The tables.
          headers:
            Smilefit-Warning:
              schema:
                type: string
                description: "With CSV or a workbook: the warnings that JSON has in its body."
              required: false
              description: "With CSV or a workbook: the warnings that JSON has in its body."
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Tables"
            text/csv:
              schema:
                type: string
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/markets:
    post:
      operationId: createMarket
      summary: Store a market for the nightly run
      description: It replaces a market of the same underlying and `asOf`.
      tags:
        - Nightly
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: For a file only. The underlying's name.
          required: false
          description: For a file only. The underlying's name.
          name: underlying
          in: query
        - schema:
            type: string
            description: "For a file only. When the market was seen: an ISO date or date-time."
          required: false
          description: "For a file only. When the market was seen: an ISO date or date-time."
          name: asOf
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000000
            description: For a file only. The underlying's price, in currency.
          required: false
          description: For a file only. The underlying's price, in currency.
          name: spot
          in: query
        - schema:
            type: number
            exclusiveMinimum: -1
            exclusiveMaximum: 1
            description: For a file only. The continuous interest rate, as a decimal. Implied from put-call parity if absent.
          required: false
          description: For a file only. The continuous interest rate, as a decimal. Implied from put-call parity if absent.
          name: rate
          in: query
        - schema:
            type: number
            exclusiveMinimum: -1
            exclusiveMaximum: 1
            description: For a file only. The continuous yield, borrow included, as a decimal. Implied from parity if absent.
          required: false
          description: For a file only. The continuous yield, borrow included, as a decimal. Implied from parity if absent.
          name: dividendYield
          in: query
        - schema:
            type: string
            enum:
              - european
              - american
            description: For a file only. The style of the quoted premiums; european by default.
          required: false
          description: For a file only. The style of the quoted premiums; european by default.
          name: exercise
          in: query
        - schema:
            type: number
            minimum: 0
            maximum: 1000000000000000
            description: For a file only. Added to forwards and strikes, in currency, so that they may be zero or negative. Black
              vols are then shifted lognormal.
          required: false
          description: For a file only. Added to forwards and strikes, in currency, so that they may be zero or negative. Black
            vols are then shifted lognormal.
          name: shift
          in: query
        - schema:
            type: string
            enum:
              - black
              - normal
            description: "For a file only. Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis
              points."
          required: false
          description: "For a file only. Black's vols (the default), or Bachelier's in currency a year: 0.0085 is 85 basis points."
          name: volType
          in: query
        - schema:
            type: boolean
            description: For a file only. American options exercise into each expiry's future, not the spot.
          required: false
          description: For a file only. American options exercise into each expiry's future, not the spot.
          name: onFutures
          in: query
        - schema:
            type: string
            enum:
              - currency
              - underlying
            description: "For a file only. The unit of premiums: the strikes' currency (the default), or the underlying, as for
              coin."
          required: false
          description: "For a file only. The unit of premiums: the strikes' currency (the default), or the underlying, as for coin."
          name: premiumIn
          in: query
        - schema:
            type: string
            maxLength: 40
            description: "For a file only. For swaptions: the length of the swap."
          required: false
          description: "For a file only. For swaptions: the length of the swap."
          name: tenor
          in: query
        - schema:
            type: integer
            minimum: 1
            maximum: 12
            description: "For a file only. For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by
              default."
          required: false
          description: "For a file only. For swaptions: fixed payments a year, where the annuity comes from the rates. 1 by
            default."
          name: fixedFrequency
          in: query
        - schema:
            type: string
            enum:
              - forward
              - spot
              - forward-premium
              - spot-premium
            description: "For a file only. Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with
              `premium`, less the premium paid in the underlying. Marks and prices default to that of the market, or
              else to `forward`."
          required: false
          description: "For a file only. Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with
            `premium`, less the premium paid in the underlying. Marks and prices default to that of the market, or else
            to `forward`."
          name: deltaType
          in: query
        - schema:
            type: string
            maxLength: 40
            description: For a file only. A tenor past which spot deltas give way to forward ones, as they do after 1Y in most
              currency pairs.
          required: false
          description: For a file only. A tenor past which spot deltas give way to forward ones, as they do after 1Y in most
            currency pairs.
          name: forwardDeltaAfter
          in: query
        - schema:
            type: string
            enum:
              - forward
              - delta-neutral
            description: "For a file only. The strike at the money: the forward, or that of the straddle with no delta. Marks and
              prices default to that of the market, or else to `forward`."
          required: false
          description: "For a file only. The strike at the money: the forward, or that of the straddle with no delta. Marks and
            prices default to that of the market, or else to `forward`."
          name: atmType
          in: query
        - schema:
            type: string
            enum:
              - smile
              - market
            description: "For a file only. What a butterfly adds to the vol at the money: it gives the mean of the smile's put and
              call vols, or the one vol that prices the brokers' market strangle."
          required: false
          description: "For a file only. What a butterfly adds to the vol at the money: it gives the mean of the smile's put and
            call vols, or the one vol that prices the brokers' market strangle."
          name: butterfly
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          required: false
          description: "For a file only. The sheet of a workbook that has several tables: its name, or its number from 1."
          name: sheet
          in: query
        - schema:
            type: string
            enum:
              - dmy
              - mdy
              - ymd
            description: For a file only. The order of day, month and year in dates such as 03/04/26.
          required: false
          description: For a file only. The order of day, month and year in dates such as 03/04/26.
          name: dateOrder
          in: query
        - schema:
            type: string
            enum:
              - point
              - comma
            description: For a file only. The decimal mark.
          required: false
          description: For a file only. The decimal mark.
          name: decimal
          in: query
        - schema:
            type: string
            enum:
              - decimal
              - percent
              - bp
            description: For a file only. The unit of vols that have no percent sign.
          required: false
          description: For a file only. The unit of vols that have no percent sign.
          name: volUnit
          in: query
        - schema:
            type: string
            enum:
              - decimal
              - percent
            description: For a file only. The unit of the columns of rates and yields that show none.
          required: false
          description: For a file only. The unit of the columns of rates and yields that show none.
          name: rateUnit
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000
            description: For a file only. The factor that turns the file's strikes into currency.
          required: false
          description: For a file only. The factor that turns the file's strikes into currency.
          name: strikeScale
          in: query
        - schema:
            type: string
            enum:
              - spot
              - forward
            description: For a file only. What relative strikes, such as 90%, are shares of. The spot, unless the file says
              otherwise.
          required: false
          description: For a file only. What relative strikes, such as 90%, are shares of. The spot, unless the file says otherwise.
          name: relativeTo
          in: query
        - schema:
            type: number
            exclusiveMinimum: 0
            maximum: 1000000000000
            description: For a file only. The factor that turns the file's premiums into currency for one unit.
          required: false
          description: For a file only. The factor that turns the file's premiums into currency for one unit.
          name: premiumScale
          in: query
        - schema:
            type: string
            enum:
              - calls
              - puts
              - swapped
            description: For a file only. What the options are if no column says, or `swapped` if calls and puts are the other way
              round.
          required: false
          description: For a file only. What the options are if no column says, or `swapped` if calls and puts are the other way
            round.
          name: types
          in: query
        - schema:
            type: boolean
            description: For a file only. `false` takes the file as it is first read, even if its quotes contradict that reading.
          required: false
          description: For a file only. `false` takes the file as it is first read, even if its quotes contradict that reading.
          name: verify
          in: query
        - schema:
            type: string
            enum:
              - strike
              - call-delta
              - put-delta
              - offset-bp
              - offset-percent
              - offset-decimal
            description: For a file only. What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from
              the forward.
          required: false
          description: For a file only. What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from
            the forward.
          name: strikeAxis
          in: query
        - schema:
            type: string
            enum:
              - call-less-put
              - put-less-call
            description: For a file only. Which way round the file's risk reversals are. Usually the call's vol less the put's.
          required: false
          description: For a file only. Which way round the file's risk reversals are. Usually the call's vol less the put's.
          name: riskReversal
          in: query
        - schema:
            type: string
            maxLength: 40
            description: "For a file only. The expiry of a file that names none: a date, or a tenor such as 3M."
          required: false
          description: "For a file only. The expiry of a file that names none: a date, or a tenor such as 3M."
          name: expiry
          in: query
        - schema:
            type: string
            enum:
              - days
              - months
              - years
            description: For a file only. The unit of expiries that are bare numbers.
          required: false
          description: For a file only. The unit of expiries that are bare numbers.
          name: expiryUnit
          in: query
        - schema:
            type: string
            pattern: ^([01]\d|2[0-3]):[0-5]\d$
            description: For a file only. The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time.
          required: false
          description: For a file only. The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time.
          name: expiryTime
          in: query
      requestBody:
        required: true
        content:
          application/json:
            example:
              underlying: ACME
              asOf: "2026-06-01"
              spot: 100
              rate: 0.03
              dividendYield: 0.01
              quotes:
                - expiry: "2026-07-17"
                  strike: 90
                  impliedVol: 0.262
                - expiry: "2026-07-17"
                  strike: 95
                  impliedVol: 0.228
                - expiry: "2026-07-17"
                  strike: 100
                  impliedVol: 0.198
                - expiry: "2026-07-17"
                  strike: 105
                  impliedVol: 0.177
                - expiry: "2026-07-17"
                  strike: 110
                  impliedVol: 0.171
                - expiry: "2026-12-18"
                  strike: 90
                  impliedVol: 0.246
                - expiry: "2026-12-18"
                  strike: 95
                  impliedVol: 0.226
                - expiry: "2026-12-18"
                  strike: 100
                  impliedVol: 0.208
                - expiry: "2026-12-18"
                  strike: 105
                  impliedVol: 0.193
                - expiry: "2026-12-18"
                  strike: 110
                  impliedVol: 0.183
                - expiry: "2027-06-18"
                  strike: 90
                  impliedVol: 0.241
                - expiry: "2027-06-18"
                  strike: 95
                  impliedVol: 0.228
                - expiry: "2027-06-18"
                  strike: 100
                  impliedVol: 0.216
                - expiry: "2027-06-18"
                  strike: 105
                  impliedVol: 0.205
                - expiry: "2027-06-18"
                  strike: 110
                  impliedVol: 0.196
            schema:
              $ref: "#/components/schemas/SnapshotRequest"
          text/csv:
            example: |-
              Underlying,Date,Spot,Rate,Dividend Yield,Expiry,Strike,Implied Vol
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,90,0.262
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,95,0.228
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,100,0.198
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,105,0.177
              ACME,2026-06-01,100,0.03,0.01,2026-07-17,110,0.171
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,90,0.246
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,95,0.226
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,100,0.208
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,105,0.193
              ACME,2026-06-01,100,0.03,0.01,2026-12-18,110,0.183
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,90,0.241
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,95,0.228
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,100,0.216
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,105,0.205
              ACME,2026-06-01,100,0.03,0.01,2027-06-18,110,0.196
            schema:
              type: string
              description: "A vendor's file or a matrix of vols. The other fields go in the query: nested ones with dots
                (`fixed.kappa=2`, `columns.strike=K`), lists as JSON. Send gzip as `application/octet-stream`. For long
                lists, send `multipart/form-data` with the part `file` and a part for each parameter."
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
      responses:
        "201":
          description: The market is stored.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Snapshot"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listMarkets
      summary: List stored markets
      description: Latest `asOf` first.
      tags:
        - Nightly
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: The underlying's name.
            example: ACME
          required: false
          description: The underlying's name.
          name: underlying
          in: query
        - schema:
            type: integer
            minimum: 1
            maximum: 100
            default: 20
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 1024
            description: The `nextCursor` of the page before.
          required: false
          description: The `nextCursor` of the page before.
          name: cursor
          in: query
      responses:
        "200":
          description: A page of markets, without their quotes.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SnapshotList"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/markets/{id}:
    get:
      operationId: getMarket
      summary: Read a stored market
      description: With its quotes, as they were read.
      tags:
        - Nightly
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: The id of a stored market.
          required: true
          description: The id of a stored market.
          name: id
          in: path
      responses:
        "200":
          description: The market.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Snapshot"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteMarket
      summary: Delete a stored market
      description: The calibrations that nightly runs made of it go too, with their training examples.
      tags:
        - Nightly
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: The id of a stored market.
          required: true
          description: The id of a stored market.
          name: id
          in: path
      responses:
        "200":
          description: The market that was deleted.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DeletedSnapshot"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/schedules/{underlying}:
    put:
      operationId: setSchedule
      summary: Enrol an underlying in the nightly run
      description: Spell it exactly as its markets do. This replaces its earlier schedule.
      tags:
        - Nightly
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: The underlying's name.
            example: ACME
          required: true
          description: The underlying's name.
          name: underlying
          in: path
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: "The name again, if it has a question mark: API Gateway cuts the path there."
            example: ACME
          required: false
          description: "The name again, if it has a question mark: API Gateway cuts the path there."
          name: underlying
          in: query
      requestBody:
        required: true
        content:
          application/json:
            example:
              models:
                - heston
            schema:
              $ref: "#/components/schemas/ScheduleRequest"
      responses:
        "200":
          description: The schedule.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: getSchedule
      summary: Read an underlying's schedule
      description: An underlying that is not enrolled is not found.
      tags:
        - Nightly
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: The underlying's name.
            example: ACME
          required: true
          description: The underlying's name.
          name: underlying
          in: path
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: "The name again, if it has a question mark: API Gateway cuts the path there."
            example: ACME
          required: false
          description: "The name again, if it has a question mark: API Gateway cuts the path there."
          name: underlying
          in: query
      responses:
        "200":
          description: The schedule.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteSchedule
      summary: Take an underlying out of the nightly run
      description: Its markets and calibrations stay.
      tags:
        - Nightly
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: The underlying's name.
            example: ACME
          required: true
          description: The underlying's name.
          name: underlying
          in: path
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: "The name again, if it has a question mark: API Gateway cuts the path there."
            example: ACME
          required: false
          description: "The name again, if it has a question mark: API Gateway cuts the path there."
          name: underlying
          in: query
      responses:
        "200":
          description: The schedule that was deleted.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/schedules:
    get:
      operationId: listSchedules
      summary: List the enrolled underlyings
      description: In alphabetical order, whatever their case and punctuation.
      tags:
        - Nightly
      security:
        - apiKey: []
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 100
            default: 20
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 1024
            description: The `nextCursor` of the page before.
          required: false
          description: The `nextCursor` of the page before.
          name: cursor
          in: query
      responses:
        "200":
          description: A page of schedules.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ScheduleList"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/history:
    get:
      operationId: getHistory
      summary: Read an underlying's parameters or marks over time
      description: Newest first. CSV or a workbook has a line for each calibration, or for each row of a model that has rows.
        With `tenors` it has a line for each calibration and tenor.
      tags:
        - Nightly
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: The underlying's name.
            example: ACME
          required: true
          description: The underlying's name.
          name: underlying
          in: query
        - schema:
            $ref: "#/components/schemas/ModelName"
          required: true
          description: A model that GET /v1/models lists.
          name: model
          in: query
        - schema:
            type: string
            maxLength: 40
            description: "For swaptions: only this swap tenor. By default, all of them."
            example: 10Y
          required: false
          description: "For swaptions: only this swap tenor. By default, all of them."
          name: tenor
          in: query
        - schema:
            type: string
            enum:
              - all
              - nightly
            default: all
            description: Every stored calibration, or only those of nightly runs and backfills.
          required: false
          description: Every stored calibration, or only those of nightly runs and backfills.
          name: source
          in: query
        - schema:
            type: string
            description: Adds each calibration's `marks` at these tenors. A page then ends at 500 of them.
            example: 1M,3M
          required: false
          description: Adds each calibration's `marks` at these tenors. A page then ends at 500 of them.
          name: tenors
          in: query
        - schema:
            type: string
            description: The deltas of the puts and calls. By default 0.1 and 0.25.
            example: 0.1,0.25
          required: false
          description: The deltas of the puts and calls. By default 0.1 and 0.25.
          name: deltas
          in: query
        - schema:
            type: string
            description: Strikes as multiples of each forward. By default, none.
            example: 0.9,1.1
          required: false
          description: Strikes as multiples of each forward. By default, none.
          name: moneyness
          in: query
        - schema:
            $ref: "#/components/schemas/DeltaType"
          required: false
          description: "Black's delta at the option's own vol: by the forward and undiscounted, or by spot; with `premium`, less
            the premium paid in the underlying. Marks and prices default to that of the market, or else to `forward`."
          name: deltaType
          in: query
        - schema:
            $ref: "#/components/schemas/AtmType"
          required: false
          description: "The strike at the money: the forward, or that of the straddle with no delta. Marks and prices default to
            that of the market, or else to `forward`."
          name: atmType
          in: query
        - schema:
            $ref: "#/components/schemas/ButterflyType"
          required: false
          description: "What a butterfly adds to the vol at the money: it gives the mean of the smile's put and call vols, or the
            one vol that prices the brokers' market strangle."
          name: butterfly
          in: query
        - schema:
            type: string
            enum:
              - json
              - csv
              - xlsx
            description: By default, as the Accept header asks.
          required: false
          description: By default, as the Accept header asks.
          name: format
          in: query
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
            default: 400
            description: The most calibrations to return. A page also ends at 20,000 rows of parameters.
          required: false
          description: The most calibrations to return. A page also ends at 20,000 rows of parameters.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 1024
            description: The `nextCursor` of the page before.
          required: false
          description: The `nextCursor` of the page before.
          name: cursor
          in: query
      responses:
        "200":
          description: A page of the history.
          headers:
            Smilefit-Warning:
              schema:
                type: string
                description: "With CSV or a workbook: the warnings that JSON has in its body."
              required: false
              description: "With CSV or a workbook: the warnings that JSON has in its body."
            Link:
              schema:
                type: string
                description: The next page, if there is one.
              required: false
              description: The next page, if there is one.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/History"
            text/csv:
              schema:
                type: string
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/datasets:
    post:
      operationId: createDataset
      summary: Store a table as a dataset
      description: A table too large for one request starts here with `more=true`, and goes on in parts.
      tags:
        - Datasets
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 200
            description: A label of your own.
          required: false
          description: A label of your own.
          name: name
          in: query
        - schema:
            type: string
            enum:
              - "true"
              - "false"
            description: More parts follow. The dataset stays open until its completion.
          required: false
          description: More parts follow. The dataset stays open until its completion.
          name: more
          in: query
        - schema:
            type: string
            enum:
              - "true"
              - "false"
            description: Keep the file as it is, for a backfill, in place of its columns of numbers.
          required: false
          description: Keep the file as it is, for a backfill, in place of its columns of numbers.
          name: raw
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 200
            description: The column whose values must never fall from row to row, or `none`. By default, the first column of dates
              that is not an expiry.
          required: false
          description: The column whose values must never fall from row to row, or `none`. By default, the first column of dates
            that is not an expiry.
          name: time
          in: query
        - schema:
            type: string
            enum:
              - "true"
              - "false"
            description: The file runs from the latest row to the earliest, and is stored the other way round.
          required: false
          description: The file runs from the latest row to the earliest, and is stored the other way round.
          name: newestFirst
          in: query
        - schema:
            type: string
            enum:
              - keep
              - drop
              - previous
            description: An empty cell stays a gap (the default), drops its row, or is read as the last value above it. A discovery
              refuses a column with gaps.
          required: false
          description: An empty cell stays a gap (the default), drops its row, or is read as the last value above it. A discovery
            refuses a column with gaps.
          name: gaps
          in: query
        - schema:
            type: string
            enum:
              - refuse
              - gap
            description: Text in a column of numbers or dates is refused (the default), or taken as a gap.
          required: false
          description: Text in a column of numbers or dates is refused (the default), or taken as a gap.
          name: text
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 64
            description: "The sheet of a workbook that has several tables: its name, or its number from 1."
          required: false
          description: "The sheet of a workbook that has several tables: its name, or its number from 1."
          name: sheet
          in: query
        - schema:
            type: string
            enum:
              - dmy
              - mdy
              - ymd
            description: The order of day, month and year in dates such as 03/04/26.
          required: false
          description: The order of day, month and year in dates such as 03/04/26.
          name: dateOrder
          in: query
        - schema:
            type: string
            enum:
              - point
              - comma
            description: The decimal mark.
          required: false
          description: The decimal mark.
          name: decimal
          in: query
      requestBody:
        required: true
        content:
          text/csv:
            example: |-
              price,a,b
              100,0,0
              101,1,1
              104,2,2
              109,3,3
              116,4,4
              125,5,5
              136,6,6
              100,0,7
              108,1,8
              118,2,9
              100,3,0
              104,4,1
              110,5,2
              118,6,3
              100,0,4
              105,1,5
              112,2,6
              121,3,7
              132,4,8
              145,5,9
              100,6,0
              100,0,1
              102,1,2
              106,2,3
              112,3,4
              120,4,5
              130,5,6
              142,6,7
              100,0,8
              109,1,9
              100,2,0
              103,3,1
              108,4,2
              115,5,3
              124,6,4
              100,0,5
              106,1,6
              114,2,7
              124,3,8
              136,4,9
              100,5,0
              106,6,1
              100,0,2
              103,1,3
              108,2,4
              115,3,5
              124,4,6
              135,5,7
              148,6,8
              100,0,9
              100,1,0
              102,2,1
              106,3,2
              112,4,3
              120,5,4
              130,6,5
              100,0,6
              107,1,7
              116,2,8
              127,3,9
              100,4,0
              105,5,1
              112,6,2
              100,0,3
              104,1,4
              110,2,5
              118,3,6
              128,4,7
              140,5,8
              154,6,9
            schema:
              type: string
              description: "A header with rows of numbers under it: CSV, gzip or a workbook."
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
      responses:
        "201":
          description: The dataset is stored.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listDatasets
      summary: List datasets
      description: Newest first, with those that are still open.
      tags:
        - Datasets
      security:
        - apiKey: []
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 100
            default: 20
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 1024
            description: The `nextCursor` of the page before.
          required: false
          description: The `nextCursor` of the page before.
          name: cursor
          in: query
      responses:
        "200":
          description: A page of datasets.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatasetList"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/datasets/{id}/parts/{part}:
    put:
      operationId: putDatasetPart
      summary: Add a part to an open dataset
      description: Parts may come in any order, at once, and again.
      tags:
        - Datasets
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: A dataset's id.
            example: data_zz1k2m3n4ffff0123456789abcdef
          required: true
          description: A dataset's id.
          name: id
          in: path
        - schema:
            type: integer
            minimum: 2
            maximum: 10000
            description: "From 2: the first part made the dataset."
            example: 2
          required: true
          description: "From 2: the first part made the dataset."
          name: part
          in: path
      requestBody:
        required: true
        content:
          text/csv:
            example: |-
              price,a,b
              106,2,3
              112,3,4
            schema:
              type: string
              description: The file's next whole lines, plain or gzip. The header may be repeated.
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The same as a workbook, or as gzip.
      responses:
        "200":
          description: The part is stored.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatasetPart"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/datasets/{id}/completion:
    post:
      operationId: completeDataset
      summary: Join a dataset's parts
      description: It checks that every part has come, and that their times follow each other.
      tags:
        - Datasets
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: A dataset's id.
            example: data_zz1k2m3n4ffff0123456789abcdef
          required: true
          description: A dataset's id.
          name: id
          in: path
      requestBody:
        required: true
        content:
          application/json:
            example:
              parts: 2
            schema:
              $ref: "#/components/schemas/DatasetCompletion"
      responses:
        "200":
          description: The dataset is ready.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/history/datasets:
    post:
      operationId: createHistoryDataset
      summary: Store an underlying's parameters over time as a dataset
      description: One row for each `asOf`, oldest first. Curves and smiles are read at three months.
      tags:
        - Datasets
      security:
        - apiKey: []
      requestBody:
        required: true
        content:
          application/json:
            example:
              underlying: ACME
              model: heston
            schema:
              $ref: "#/components/schemas/HistoryDatasetRequest"
      responses:
        "201":
          description: The dataset is stored.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/datasets/{id}:
    get:
      operationId: getDataset
      summary: Describe a dataset
      description: Its columns, its span of time, and what was wrong in its file.
      tags:
        - Datasets
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: A dataset's id.
            example: data_zz1k2m3n4ffff0123456789abcdef
          required: true
          description: A dataset's id.
          name: id
          in: path
      responses:
        "200":
          description: The dataset.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteDataset
      summary: Delete a dataset
      description: Discoveries that were made on it stay, and still predict on other datasets.
      tags:
        - Datasets
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: A dataset's id.
            example: data_zz1k2m3n4ffff0123456789abcdef
          required: true
          description: A dataset's id.
          name: id
          in: path
      responses:
        "200":
          description: The dataset that was deleted.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/datasets/{id}/rows:
    get:
      operationId: getDatasetRows
      summary: Read a dataset's rows
      description: As a discovery reads them. Columns of text are not stored.
      tags:
        - Datasets
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: A dataset's id.
            example: data_zz1k2m3n4ffff0123456789abcdef
          required: true
          description: A dataset's id.
          name: id
          in: path
        - schema:
            type: integer
            minimum: 1
            maximum: 10000
            default: 100
            description: The most rows to return. A page holds at most 50,000 cells.
          required: false
          description: The most rows to return. A page holds at most 50,000 cells.
          name: limit
          in: query
        - schema:
            type:
              - integer
              - "null"
            minimum: 0
            default: 0
            description: The first row, counted from 0.
          required: false
          description: The first row, counted from 0.
          name: cursor
          in: query
        - schema:
            type: string
            enum:
              - json
              - csv
            default: json
            description: How to write the rows.
          required: false
          description: How to write the rows.
          name: format
          in: query
      responses:
        "200":
          description: A page of rows.
          headers:
            Link:
              schema:
                type: string
                description: The next page, if there is one.
              required: false
              description: The next page, if there is one.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatasetRows"
            text/csv:
              schema:
                type: string
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/discoveries:
    get:
      operationId: listDiscoveries
      summary: List discoveries
      description: Summaries, newest first. POST /v1/jobs/discoveries makes one.
      tags:
        - Discoveries
      security:
        - apiKey: []
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 100
            default: 20
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 1024
            description: The `nextCursor` of the page before.
          required: false
          description: The `nextCursor` of the page before.
          name: cursor
          in: query
      responses:
        "200":
          description: A page of discoveries.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DiscoveryList"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/discoveries/{id}:
    get:
      operationId: getDiscovery
      summary: Read a discovery
      tags:
        - Discoveries
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: A discovery's id.
            example: dis_zd2k8w1xcffff6b1f0c9a2e7d4b38
          required: true
          description: A discovery's id.
          name: id
          in: path
      responses:
        "200":
          description: The discovery.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Discovery"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteDiscovery
      summary: Delete a discovery
      tags:
        - Discoveries
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: A discovery's id.
            example: dis_zd2k8w1xcffff6b1f0c9a2e7d4b38
          required: true
          description: A discovery's id.
          name: id
          in: path
      responses:
        "200":
          description: The discovery that was deleted.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DiscoverySummary"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/discoveries/{id}/predictions:
    post:
      operationId: createPredictions
      summary: Apply a discovery to a dataset
      description: The dataset needs only the columns that the discovery reads.
      tags:
        - Discoveries
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: A discovery's id.
            example: dis_zd2k8w1xcffff6b1f0c9a2e7d4b38
          required: true
          description: A discovery's id.
          name: id
          in: path
      requestBody:
        required: true
        content:
          application/json:
            example:
              datasetId: data_zz1k2m3n4ffff0123456789abcdef
            schema:
              $ref: "#/components/schemas/PredictionRequest"
      responses:
        "200":
          description: One value a row.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Predictions"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/discoveries/{id}/onnx:
    get:
      operationId: getDiscoveryOnnx
      summary: Download a discovered network
      description: It takes `inputs` and gives `outputs`, in float64, with the columns that the discovery's `network` lists.
      tags:
        - Discoveries
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: A discovery's id.
            example: dis_zd2k8w1xcffff6b1f0c9a2e7d4b38
          required: true
          description: A discovery's id.
          name: id
          in: path
      responses:
        "200":
          description: The ONNX model.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/combinations:
    post:
      operationId: createCombination
      summary: Join trading discoveries into one probability of a rise
      description: A small Bayesian network is fitted on their positions in the sealed rows, and stored.
      tags:
        - Discoveries
      security:
        - apiKey: []
      requestBody:
        required: true
        content:
          application/json:
            example:
              discoveryIds:
                - dis_zd2k8w1xcffff6b1f0c9a2e7d4b38
                - dis_zd2k8w0q7ffff3e9d1b7c5a0f2864
            schema:
              $ref: "#/components/schemas/CombinationRequest"
      responses:
        "201":
          description: The combination is stored.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Combination"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listCombinations
      summary: List combinations
      description: Newest first.
      tags:
        - Discoveries
      security:
        - apiKey: []
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 100
            default: 20
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 1024
            description: The `nextCursor` of the page before.
          required: false
          description: The `nextCursor` of the page before.
          name: cursor
          in: query
      responses:
        "200":
          description: A page of combinations.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CombinationList"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/combinations/{id}:
    get:
      operationId: getCombination
      summary: Read a combination
      description: With its network's tables.
      tags:
        - Discoveries
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: A combination's id.
            example: com_zd2k8w1xcffff6b1f0c9a2e7d4b38
          required: true
          description: A combination's id.
          name: id
          in: path
      responses:
        "200":
          description: The combination.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Combination"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteCombination
      summary: Delete a combination
      description: Its discoveries stay.
      tags:
        - Discoveries
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: A combination's id.
            example: com_zd2k8w1xcffff6b1f0c9a2e7d4b38
          required: true
          description: A combination's id.
          name: id
          in: path
      responses:
        "200":
          description: The combination that was deleted.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Combination"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/combinations/{id}/predictions:
    post:
      operationId: createProbabilities
      summary: Apply a combination to a dataset
      description: Its discoveries must still be stored.
      tags:
        - Discoveries
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: A combination's id.
            example: com_zd2k8w1xcffff6b1f0c9a2e7d4b38
          required: true
          description: A combination's id.
          name: id
          in: path
      requestBody:
        required: true
        content:
          application/json:
            example:
              datasetId: data_zz1k2m3n4ffff0123456789abcdef
            schema:
              $ref: "#/components/schemas/ProbabilityRequest"
      responses:
        "200":
          description: One probability a row.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Probabilities"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/surrogates:
    get:
      operationId: listSurrogates
      summary: List the networks' versions
      description: For each model, the desk's latest 100 trained versions, the live one and the shipped one.
      tags:
        - Surrogates
      security:
        - apiKey: []
      parameters:
        - schema:
            $ref: "#/components/schemas/ModelName"
          required: false
          description: A model that GET /v1/models lists.
          name: model
          in: query
      responses:
        "200":
          description: The versions, with their scores and which are live.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SurrogateList"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/surrogates/rollback:
    post:
      operationId: rollBackSurrogate
      summary: Put an earlier network live
      description: The reply comes once every server serves it. With `version`, the call is safe to repeat. It needs an admin key.
      tags:
        - Surrogates
      security:
        - apiKey: []
      requestBody:
        required: true
        content:
          application/json:
            example:
              model: heston
            schema:
              $ref: "#/components/schemas/RollbackRequest"
      responses:
        "200":
          description: The network that is now live.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Surrogate"
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/calibrations/{id}/report:
    get:
      operationId: getCalibrationReport
      summary: See a calibration as a page
      description: Warnings, the surface, marks, smiles against bid and ask, every quote, local vol, what was left out, and history.
      tags:
        - Calibrations
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            maxLength: 64
            description: The id of a stored calibration.
            example: cal_zd3xk2f4bffff5c0e1a9b7d24c38e
          required: true
          description: The id of a stored calibration.
          name: id
          in: path
      responses:
        "200":
          description: One HTML page that needs no other file.
          content:
            text/html:
              schema:
                type: string
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/discoveries/{id}/report:
    get:
      operationId: getDiscoveryReport
      summary: See a discovery as a page
      description: The front, the inputs that matter, and the fit, equity, forecast or hedge with the sealed rows marked.
      tags:
        - Discoveries
      security:
        - apiKey: []
      parameters:
        - schema:
            type: string
            description: A discovery's id.
            example: dis_zd2k8w1xcffff6b1f0c9a2e7d4b38
          required: true
          description: A discovery's id.
          name: id
          in: path
      responses:
        "200":
          description: One HTML page that needs no other file.
          content:
            text/html:
              schema:
                type: string
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /:
    get:
      operationId: getConsole
      summary: Open the console in a browser
      description: It calibrates a dropped file, prices a book, and shows what is stored.
      tags:
        - Service
      security: []
      responses:
        "200":
          description: The page.
          content:
            text/html:
              schema:
                type: string
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /console/frame:
    get:
      operationId: getConsoleFrame
      summary: Read the frame in which the console shows a report
      description: It is sandboxed, so a report cannot reach the console's key.
      tags:
        - Service
      security: []
      responses:
        "200":
          description: The page.
          content:
            text/html:
              schema:
                type: string
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /console/{file}:
    get:
      operationId: getConsoleFile
      summary: Read a script or style of the console
      tags:
        - Service
      security: []
      parameters:
        - schema:
            type: string
            enum:
              - console.js
              - console.css
              - views.js
            description: The file's name.
            example: console.js
          required: true
          description: The file's name.
          name: file
          in: path
      responses:
        "200":
          description: The file.
          content:
            "*/*":
              schema:
                type: string
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /docs:
    get:
      operationId: getDocs
      summary: Read and try this API in a browser
      description: The service itself serves all that the page loads.
      tags:
        - Service
      security: []
      responses:
        "200":
          description: The page.
          content:
            text/html:
              schema:
                type: string
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /docs/{file}:
    get:
      operationId: getDocsFile
      summary: Read a file of the interactive reference
      description: "`openapi.json` is this specification."
      tags:
        - Service
      security: []
      parameters:
        - schema:
            type: string
            enum:
              - openapi.json
              - swagger-ui-bundle.js
              - swagger-ui.css
              - swagger-start.js
            description: The file's name.
            example: openapi.json
          required: true
          description: The file's name.
          name: file
          in: path
      responses:
        "200":
          description: The file.
          content:
            "*/*":
              schema:
                type: string
        4XX:
          description: The request is at fault; `detail` says what to change.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        5XX:
          description: The service failed.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
webhooks: {}
