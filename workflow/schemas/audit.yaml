$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
$defs:
  positive: { type: number, exclusiveMinimum: 0 }
  share: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
  sample: { type: integer, minimum: 2 }
  chou_reading:
    type: object
    additionalProperties: false
    required: [setting]
    properties:
      setting: { type: string }
      law: { enum: [ball, uniform_length, sphere, positive] }
      steps_factor: { type: integer, minimum: 1 }
      ridge: { $ref: "#/$defs/positive" }
      eta_power: { $ref: "#/$defs/positive" }
  nicol_reading:
    type: object
    additionalProperties: false
    required: [setting]
    properties:
      setting: { type: string }
      ridge: { $ref: "#/$defs/positive" }
      bonus: { enum: [constant, log] }
      model:
        type: object
        additionalProperties: false
        properties:
          relevant_features: { type: integer, minimum: 0, maximum: 15 }
          noise_sd: { type: number, minimum: 0 }
          weight_sd: { type: number, minimum: 0 }
          intercept: { type: boolean }
          shuffled: { type: boolean }
properties:
  rules:
    type: object
    additionalProperties: false
    properties:
      tolerance: { $ref: "#/$defs/share" }
      level: { $ref: "#/$defs/share" }
      time_ratio: { type: number, exclusiveMinimum: 1 }
      often: { type: number, exclusiveMinimum: 0, maximum: 1 }
  early: { enum: [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5] } # points of the curves
  epsilon: { $ref: "#/$defs/share" }
  loud_noise: { $ref: "#/$defs/positive" }
  timing:
    type: object
    additionalProperties: false
    properties:
      repeats: { type: integer, minimum: 1 }
      seconds: { $ref: "#/$defs/positive" }
  sensitivity:
    type: object
    additionalProperties: false
    properties:
      chou2014:
        type: object
        additionalProperties: false
        properties:
          runs: { $ref: "#/$defs/sample" }
          readings: { type: array, items: { $ref: "#/$defs/chou_reading" }, uniqueItems: true }
          table3_reading: { $ref: "#/$defs/chou_reading" }
      nicol2014:
        type: object
        additionalProperties: false
        properties:
          models: { $ref: "#/$defs/sample" }
          logs: { $ref: "#/$defs/sample" }
          size: { type: integer, minimum: 50 }
          readings:
            { type: array, items: { $ref: "#/$defs/nicol_reading" }, minItems: 1, uniqueItems: true }
