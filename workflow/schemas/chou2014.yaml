$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
$defs:
  panel: { type: array, items: { type: integer, minimum: 2 }, minItems: 2, maxItems: 2 }
  axis: { type: array, items: { type: number, minimum: 0 }, minItems: 1, uniqueItems: true }
  reading:
    type: object
    additionalProperties: false
    properties:
      law: { enum: [ball, uniform_length, sphere, positive] }
      steps_factor: { type: number, exclusiveMinimum: 0 }
      ridge: { type: number, exclusiveMinimum: 0 }
      noise: { type: number, minimum: 0 }
      eta_power: { type: number, exclusiveMinimum: 0 }
      criterion: { enum: [final, early, widest] }
      alignment: { enum: [as_plotted, first_step] }
      start: { enum: [none, linucb, all] }
      greedy_ridge: { type: [number, "null"], exclusiveMinimum: 0 }
      tuning_steps: { type: [integer, "null"], minimum: 1 }
properties:
  steps: { type: integer, minimum: 20 }
  runs: { type: integer, minimum: 2 }
  fresh_runs: { type: integer, minimum: 2 }
  noise: { type: number, minimum: 0 }
  ridge: { type: number, exclusiveMinimum: 0 }
  panels: { type: array, items: { $ref: "#/$defs/panel" }, minItems: 1, uniqueItems: true }
  grid:
    type: object
    additionalProperties: false
    properties:
      alpha: { $ref: "#/$defs/axis" }
      beta: { $ref: "#/$defs/axis" }
      eta: { $ref: "#/$defs/axis", items: { maximum: 1 } }
      epsilon: { $ref: "#/$defs/axis", items: { maximum: 1 } }
  chosen:
    type: object
    additionalProperties: false
    properties:
      figures: { $ref: "#/$defs/reading" }
      table: { $ref: "#/$defs/reading" }
  fig1_panel: { $ref: "#/$defs/panel" }
  fig2_panel: { $ref: "#/$defs/panel" }
  fig2_steps: { type: integer, minimum: 1 }
  extra_policies:
    type: object
    propertyNames:
      type: string
      pattern: "^[A-Za-z][A-Za-z0-9_.-]*$"
      not:
        enum:
          [full_information, full_information_noisy, linucb, lingreedy, linprucb, linprgreedy,
           linprucb_beta0_eta1, linprucb_eta1, linprucb_beta0, full_information_loud,
           epsilongreedy, oracle]
    additionalProperties:
      type: object
      additionalProperties: false
      required: [policy]
      properties:
        policy: { type: string }
        grid:
          type: object
          propertyNames: { type: string }
          additionalProperties: { type: array, minItems: 1 }
