$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
$defs:
  folder: { type: [string, "null"], minLength: 1 }
  count: { type: integer, minimum: 1 }
  runs: { type: integer, minimum: 2 }
  axis: { type: array, items: { type: number, minimum: 0 }, minItems: 1, uniqueItems: true }
  grid:
    type: object
    additionalProperties: false
    properties:
      alpha: { $ref: "#/$defs/axis" }
      beta: { $ref: "#/$defs/axis" }
      eta: { $ref: "#/$defs/axis", items: { maximum: 1 } }
  runs_by_series:
    type: object
    propertyNames: { enum: [linprucb, linprgreedy, linucb, lingreedy, random] }
    additionalProperties: { $ref: "#/$defs/runs" }
properties:
  r6a: { $ref: "#/$defs/folder" }
  r6b: { $ref: "#/$defs/folder" }
  full:
    type: object
    additionalProperties: false
    properties:
      tuning_visits: { $ref: "#/$defs/count" }
      testing_visits: { $ref: "#/$defs/count" }
      grid: { $ref: "#/$defs/grid" }
  stand_in:
    type: object
    additionalProperties: false
    properties:
      tuning_visits: { $ref: "#/$defs/count" }
      testing_visits: { $ref: "#/$defs/count" }
      grid: { $ref: "#/$defs/grid" }
      portions: { $ref: "#/$defs/count" }
      fig3_visits: { $ref: "#/$defs/count" }
      truth_runs:
        type: object
        additionalProperties: false
        properties:
          r6a: { $ref: "#/$defs/runs_by_series" }
          r6b: { $ref: "#/$defs/runs_by_series" }
          fig3: { $ref: "#/$defs/runs" }
  fig3:
    type: object
    additionalProperties: false
    properties:
      ucb:
        type: object
        additionalProperties: false
        properties:
          alpha: { type: number, minimum: 0 }
          bonus: { enum: [constant, log] }
      permutations: { $ref: "#/$defs/count" }
      subsamples: { $ref: "#/$defs/count" }
      replicates: { $ref: "#/$defs/count" }
  timing_seconds: { type: number, exclusiveMinimum: 0 }
