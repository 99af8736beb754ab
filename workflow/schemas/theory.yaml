$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
$defs:
  several: { type: integer, minimum: 2 }
  share: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
  size: { type: integer, minimum: 100 }
  sizes: { type: array, items: { $ref: "#/$defs/size" }, minItems: 2, uniqueItems: true }
  setting:
    type: array
    minItems: 4
    maxItems: 4
    prefixItems:
      - { $ref: "#/$defs/several" }
      - { $ref: "#/$defs/several" }
      - { type: number, minimum: 0 }
      - { type: number, minimum: 0, exclusiveMaximum: 1 }
properties:
  faults:
    type: object
    additionalProperties: false
    properties:
      setting: { $ref: "#/$defs/setting" }
      horizon: { $ref: "#/$defs/size" }
      runs: { $ref: "#/$defs/several" }
      width_factor: { type: number, exclusiveMinimum: 1 }
  regret:
    type: object
    additionalProperties: false
    properties:
      settings:
        type: array
        minItems: 1
        uniqueItems: true
        items: { $ref: "#/$defs/setting" }
      horizons: { $ref: "#/$defs/sizes" }
      runs: { $ref: "#/$defs/several" }
      delta: { $ref: "#/$defs/share" }
      unstaged_alpha: { type: number, minimum: 0 }
  bootstrap:
    type: object
    additionalProperties: false
    properties:
      replicates: { $ref: "#/$defs/several" }
      level: { $ref: "#/$defs/share" }
      sizes: { $ref: "#/$defs/sizes" }
      fixed_logs: { $ref: "#/$defs/several" }
      limit_sizes: { $ref: "#/$defs/sizes" }
      limit_logs: { $ref: "#/$defs/several" }
      interval_size: { $ref: "#/$defs/size" }
      learner_logs: { $ref: "#/$defs/several" }
      longer:
        type: object
        additionalProperties: false
        properties: { size: { $ref: "#/$defs/size" }, logs: { $ref: "#/$defs/several" } }
      online_runs: { $ref: "#/$defs/several" }
      jitter: { type: number, minimum: 0 }
