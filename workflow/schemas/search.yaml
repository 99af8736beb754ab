$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
$defs:
  count: { type: integer, minimum: 1 }
  sample: { type: integer, minimum: 2 }
  values: { type: array, minItems: 1, uniqueItems: true }
  flags: { $ref: "#/$defs/values", items: { type: boolean } }
  positives: { $ref: "#/$defs/values", items: { type: number, exclusiveMinimum: 0 } }
  weights: { $ref: "#/$defs/values", items: { type: number, minimum: 0 } }
  shares: { $ref: "#/$defs/weights", items: { maximum: 1 } }
  chou_sizes:
    type: object
    additionalProperties: false
    properties:
      tuning_runs: { $ref: "#/$defs/count" }
      runs: { $ref: "#/$defs/sample" }
  news_sizes:
    type: object
    additionalProperties: false
    properties:
      singles: { $ref: "#/$defs/sample" }
      single_runs: { $ref: "#/$defs/count" }
      runs: { $ref: "#/$defs/sample" }
      logs: { $ref: "#/$defs/sample" }
      truth_runs: { $ref: "#/$defs/count" }
      replicates: { $ref: "#/$defs/count" }
      sizes: { $ref: "#/$defs/values", minItems: 2, items: { type: integer, minimum: 50 } }
      twice: { $ref: "nicol2014.yaml#/properties/twice" }
properties:
  cost_of_a_change: { type: number, minimum: 0 }
  finalists: { $ref: "#/$defs/count" }
  hopes: { $ref: "#/$defs/count" }
  chou2014:
    type: object
    additionalProperties: false
    properties:
      space: &chou_space
        type: object
        additionalProperties: false
        properties:
          law: { $ref: "#/$defs/values", items: { enum: [ball, uniform_length, sphere, positive] } }
          steps_factor: { $ref: "#/$defs/positives" }
          ridge: { $ref: "#/$defs/positives" }
          noise: { $ref: "#/$defs/weights" }
          eta_power: { $ref: "#/$defs/positives" }
          criterion: { $ref: "#/$defs/values", items: { enum: [final, early, widest] } }
          alignment: { $ref: "#/$defs/values", items: { enum: [as_plotted, first_step] } }
          start: { $ref: "#/$defs/values", items: { enum: [none, linucb, all] } }
          greedy_ridge:
            { $ref: "#/$defs/values", items: { type: [number, "null"], exclusiveMinimum: 0 } }
          tuning_steps: { $ref: "#/$defs/values", items: { type: [integer, "null"], minimum: 1 } }
      also: { type: array, items: *chou_space }
      choose_on:
        $ref: "#/$defs/values"
        items: { type: array, items: { $ref: "#/$defs/sample" }, minItems: 2, maxItems: 2 }
      grid:
        type: object
        additionalProperties: false
        properties:
          alpha: { $ref: "#/$defs/weights" }
          beta: { $ref: "#/$defs/weights" }
          eta: { $ref: "#/$defs/shares" }
          epsilon: { $ref: "#/$defs/shares" }
      screen: { $ref: "#/$defs/chou_sizes" }
      confirm: { $ref: "#/$defs/chou_sizes" }
  nicol2014:
    type: object
    additionalProperties: false
    properties:
      space: &news_space
        type: object
        additionalProperties: false
        properties:
          variances: { $ref: "#/$defs/flags" }
          relevant_features:
            { $ref: "#/$defs/values", items: { type: integer, minimum: 0, maximum: 15 } }
          intercept: { $ref: "#/$defs/flags" }
          jitter_constant: { $ref: "#/$defs/flags" }
          bonus: { $ref: "#/$defs/values", items: { enum: [constant, log] } }
          models: { $ref: "#/$defs/values", items: { enum: [many, one] } }
      also: { type: array, items: *news_space }
      screen: { $ref: "#/$defs/news_sizes" }
      confirm: { $ref: "#/$defs/news_sizes" }
