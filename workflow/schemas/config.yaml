$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
properties:
  seed: { type: integer, minimum: 0 }
  chou2014: { $ref: chou2014.yaml }
  nicol2014: { $ref: nicol2014.yaml }
  yahoo: { $ref: yahoo.yaml }
  theory: { $ref: theory.yaml }
  audit: { $ref: audit.yaml }
  real_data: { $ref: real_data.yaml }
  propensities: { $ref: propensities.yaml }
  search: { $ref: search.yaml }
  study: { $ref: study.yaml }
  evaluations: { $ref: evaluations.yaml }
  experiments: { $ref: experiments.yaml }
