$schema: https://json-schema.org/draft/2020-12/schema
type: object
propertyNames: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$"}
additionalProperties:
  type: object
  additionalProperties: false
  required: [log]
  properties:
    log: &text {type: string, minLength: 1}
    policies: {type: array, items: *text, minItems: 1}
    method: {enum: [auto, replay, bred, ips, doubly_robust]}
    level: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
    floor: &floor {type: number, minimum: 0, maximum: 0.5}
    control: {type: [string, number]}
    horizon: {type: integer, minimum: 1}
    replicates: {type: integer, minimum: 1}
    jitter: {type: number, minimum: 0}
    window: {type: integer, minimum: 1}
    shares: {type: object, additionalProperties: {type: number, exclusiveMinimum: 0}}
    estimate_propensities: {type: boolean}
    propensity_floor: {type: number, exclusiveMinimum: 0, maximum: 1}
    seed: {type: integer, minimum: 0}
    arm: *text
    reward: *text
    cost: *text
    count: *text
    propensity: *text
    time: *text
    pool: *text
    cluster: *text
    weight: *text
    position: *text
    page: *text
    features: &columns {type: array, items: *text}
    categorical: *columns
    ignore: *columns
    trust: *columns
    decimal: {enum: [".", ","]}
    date_order: {enum: [dmy, mdy, ymd]}
    encoding: {type: string}
    labels: {enum: [exact, loose]}
    scale: {type: boolean}
    sort_by_time: {type: boolean}
    drop_bad_rows: {type: boolean}
    fill_missing: {type: boolean}
    items: *text
    item_columns: *columns
    depends_on: *columns
    train:
      type: object
      additionalProperties: false
      required: [policy]
      properties:
        policy: *text
        floor: *floor
