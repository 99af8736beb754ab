$schema: https://json-schema.org/draft/2020-12/schema
type: object
propertyNames: { type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$" }
additionalProperties:
  type: object
  additionalProperties: false
  required: [environments, policies]
  properties:
    environments: { type: array, items: &text { type: string, pattern: '\S' }, minItems: 1, uniqueItems: true }
    policies:
      type: array
      minItems: 1
      items:
        type: [string, object]
        additionalProperties: false
        required: [policy, label]
        properties: { policy: *text, label: *text }
    estimators: &texts { type: array, items: *text, uniqueItems: true }
    depends_on: *texts
    steps: { type: integer, minimum: 1 }
    runs: &runs { type: integer, minimum: 2, maximum: 100000 }
    tuning_runs: *runs
    logs: *runs
    level: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
    seed: { type: integer, minimum: 0 }
