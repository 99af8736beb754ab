$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
properties:
  level: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
  floor: { type: number, exclusiveMinimum: 0, maximum: 1 }
