type: object
additionalProperties: false
$defs:
  amount: &amount { type: number, minimum: 0 }
  share: &share { type: number, minimum: 0, maximum: 1 }
  ridge: &ridge { type: number, exclusiveMinimum: 0 }
  ties: &ties { enum: [lowest, random] }
  closed: &closed { type: object, additionalProperties: false }
properties:
  policies:
    <<: *closed
    properties:
      linucb: { <<: *closed, properties: { alpha: *amount, ridge: *ridge, ties: *ties } }
      lingreedy: { <<: *closed, properties: { ridge: *ridge, ties: *ties } }
      linprucb:
        <<: *closed
        properties: { alpha: *amount, beta: *amount, eta: *share, ridge: *ridge, ties: *ties }
      linprgreedy:
        { <<: *closed, properties: { beta: *amount, eta: *share, ridge: *ridge, ties: *ties } }
      epsilongreedy: { <<: *closed, properties: { epsilon: *share, ridge: *ridge, ties: *ties } }
      lints: { <<: *closed, properties: { alpha: *amount, ridge: *ridge, ties: *ties } }
      ucb:
        { <<: *closed, properties: { alpha: *amount, bonus: { enum: [constant, log] }, ties: *ties } }
      uniform: *closed
  open_bandit:
    <<: *closed
    properties:
      folder: { type: [string, "null"] }
      requirement: { type: string }
      sha256: { type: string, pattern: "^[0-9a-f]{64}$" }
  labelled:
    <<: *closed
    properties:
      sizes: { type: array, items: { type: integer, minimum: 100 }, minItems: 1, uniqueItems: true }
      runs: { type: integer, minimum: 2 }
