$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
$defs:
  count: { type: integer, minimum: 1 }
  sample: { type: integer, minimum: 2 }
  sizes: { type: array, items: { type: integer, minimum: 50 }, minItems: 2, uniqueItems: true }
  bonus: { enum: [constant, log] }
properties:
  model:
    type: object
    additionalProperties: false
    properties:
      relevant_features: { type: integer, minimum: 0, maximum: 15 }
      noise_sd: { type: number, minimum: 0 }
      weight_sd: { type: number, minimum: 0 }
      intercept: { type: boolean }
      shuffled: { type: boolean }
  alpha: { type: number, minimum: 0 }
  ridge: { type: number, exclusiveMinimum: 0 }
  bonus:
    type: object
    additionalProperties: false
    properties:
      fig1: { $ref: "#/$defs/bonus" }
      supp_fig1: { $ref: "#/$defs/bonus" }
  chosen:
    type: object
    additionalProperties: false
    properties:
      variances: { type: boolean }
      relevant_features: { type: integer, minimum: 0, maximum: 15 }
      intercept: { type: boolean }
      jitter_constant: { type: boolean }
      bonus: { $ref: "#/$defs/bonus" }
      models: { enum: [many, one] }
  singles:
    type: object
    additionalProperties: false
    properties:
      models: { $ref: "#/$defs/sample" }
      runs: { $ref: "#/$defs/count" }
      nearest: { $ref: "#/$defs/count" }
  curves:
    type: object
    additionalProperties: false
    properties:
      models: { $ref: "#/$defs/sample" }
      every: { $ref: "#/$defs/count" }
      also_at: { type: array, items: { $ref: "#/$defs/count" } }
  sizes: { $ref: "#/$defs/sizes" }
  logs: { $ref: "#/$defs/sample" }
  logs_per_job: { $ref: "#/$defs/count" }
  truth_runs: { $ref: "#/$defs/count" }
  replicates: { $ref: "#/$defs/count" }
  jitter: { type: number, minimum: 0 }
  sweep:
    type: object
    additionalProperties: false
    properties:
      sizes: { $ref: "#/$defs/sizes" }
      bandwidths:
        { type: array, items: { type: number, exclusiveMinimum: 0 }, minItems: 3, uniqueItems: true }
      replicates: { $ref: "#/$defs/count" }
  twice:
    type: object
    additionalProperties: false
    properties:
      events: { type: integer, minimum: 1 }
      sizes: { type: array, items: { type: integer, minimum: 50 }, minItems: 1, uniqueItems: true }
      replicates: { type: integer, minimum: 2 }
  windows:
    type: object
    additionalProperties: false
    properties:
      changes: { $ref: "#/$defs/count" }
      counts: { type: array, items: { $ref: "#/$defs/count" }, minItems: 3, uniqueItems: true }
  more_data:
    type: object
    additionalProperties: false
    properties:
      period: { type: integer, minimum: 200 }
      periods: { type: array, items: { $ref: "#/$defs/count" }, minItems: 2, uniqueItems: true }
      runs: { $ref: "#/$defs/sample" }
  drift:
    type: object
    additionalProperties: false
    properties:
      changes: { type: array, items: { type: integer, minimum: 0 }, minItems: 2, uniqueItems: true }
      size: { type: integer, minimum: 200 }
      logs: { $ref: "#/$defs/sample" }
      truth_runs: { $ref: "#/$defs/count" }
      replicates: { $ref: "#/$defs/count" }
      window: { $ref: "#/$defs/count" }
  extra_estimators:
    type: object
    propertyNames:
      type: string
      pattern: "^[A-Za-z][A-Za-z0-9_.-]*$"
      not: { enum: [replay, bred_no_jitter, bred_jitter] }
    additionalProperties: { type: string }
