type: object
additionalProperties: false
$defs:
  model:
    type: object
    additionalProperties: false
    properties:
      sizes: { type: array, items: { type: integer, minimum: 100 }, minItems: 1, uniqueItems: true }
      logs: { type: integer, minimum: 2 }
      instances: { type: integer, minimum: 1 }
      runs: { type: integer, minimum: 2 }
  labelled: { $ref: "#/$defs/model", properties: { instances: { const: 1 } } }
properties:
  level: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
  bred_replicates: { type: integer, minimum: 1 }
  models:
    type: object
    additionalProperties: false
    properties:
      news: { $ref: "#/$defs/model" }
      letter: { $ref: "#/$defs/labelled" }
      satimage: { $ref: "#/$defs/labelled" }
      rare_clicks: { $ref: "#/$defs/model" }
      segments: { $ref: "#/$defs/model" }
      products: { $ref: "#/$defs/model" }
