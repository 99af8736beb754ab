$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
$defs:
  closed: &closed { type: object, additionalProperties: false }
  runs: { type: integer, minimum: 2 }
  sizes: { type: array, items: { type: integer, minimum: 100 }, minItems: 1, uniqueItems: true }
  axis: { type: array, items: { type: number, minimum: 0 }, minItems: 1, uniqueItems: true }
  protocol:
    <<: *closed
    properties:
      tuning_visits: { type: integer, minimum: 100 }
      testing_visits: { type: integer, minimum: 100 }
      runs: { $ref: "#/$defs/runs" }
      grid:
        <<: *closed
        properties:
          alpha: { $ref: "#/$defs/axis" }
          beta: { $ref: "#/$defs/axis" }
          eta: { $ref: "#/$defs/axis", items: { maximum: 1 } }
  effort:
    <<: *closed
    properties:
      logs: { $ref: "#/$defs/runs" }
      replicates: { type: integer, minimum: 1 }
properties:
  policies: { type: object, additionalProperties: { type: object } } # the policies check the rest
  open_bandit:
    <<: *closed
    properties:
      folder: { type: [string, "null"] }
      requirement: { type: string }
      sha256: { type: string, pattern: "^[0-9a-f]{64}$" }
  labelled:
    <<: *closed
    properties:
      sizes: { $ref: "#/$defs/sizes" }
      runs: { $ref: "#/$defs/runs" }
  tune_and_test:
    <<: *closed
    properties:
      web_visits_r6a: { $ref: "#/$defs/protocol" }
      web_visits_r6b: { $ref: "#/$defs/protocol" }
      letter: { $ref: "#/$defs/protocol" }
      satimage: { $ref: "#/$defs/protocol" }
  replay_and_bred:
    <<: *closed
    properties:
      sizes: { $ref: "#/$defs/sizes" }
      bandwidths: { $ref: "#/$defs/axis", items: { exclusiveMinimum: 0 } }
      truth_runs: { $ref: "#/$defs/runs" }
      linucb: { $ref: "#/$defs/effort" }
      ucb: { $ref: "#/$defs/effort" }
