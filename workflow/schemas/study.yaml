$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
$defs:
  model:
    type: object
    additionalProperties: false
    properties:
      sizes: { type: array, items: { type: integer, minimum: 100 }, minItems: 1, uniqueItems: true }
      size: { type: integer, minimum: 100 }
      logs: { type: integer, minimum: 2 }
      instances: { type: integer, minimum: 1 }
      runs: { type: integer, minimum: 2 }
  real: { $ref: "#/$defs/model", properties: { instances: { const: 1 } } }
properties:
  level: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
  bred_replicates: { type: integer, minimum: 1 }
  catalogue:
    type: object
    additionalProperties: false
    properties:
      items: { type: integer, minimum: 2 }
      size: { type: integer, minimum: 100 }
      unexplained:
        { type: array, items: { type: number, minimum: 0, maximum: 1 }, minItems: 1, uniqueItems: true }
      alpha: { type: number, minimum: 0 }
      instances: &some { type: integer, minimum: 1 }
      logs_each: *some
      runs: *some
  models:
    type: object
    additionalProperties: false
    properties:
      news: { $ref: "#/$defs/model" }
      letter: { $ref: "#/$defs/real" }
      satimage: { $ref: "#/$defs/real" }
      rare_clicks: { $ref: "#/$defs/model" }
      segments: { $ref: "#/$defs/model" }
      products: { $ref: "#/$defs/model" }
      noisy_letter: { $ref: "#/$defs/real" }
      noisy_satimage: { $ref: "#/$defs/real" }
      web_visits: { $ref: "#/$defs/real" }
      revenue: { $ref: "#/$defs/model" }
      changing_news: { $ref: "#/$defs/model" }
      equal_arms: { $ref: "#/$defs/model" }
      digits: { $ref: "#/$defs/real" }
      noisy_vowel: { $ref: "#/$defs/real" }
      shuttle: { $ref: "#/$defs/real" }
      insurance: { $ref: "#/$defs/real" }
      ratings: { $ref: "#/$defs/model" }
      seasons: { $ref: "#/$defs/model" }
      noise_2: { $ref: "#/$defs/model" }
      noise_30: { $ref: "#/$defs/model" }
      noise_100: { $ref: "#/$defs/model" }
      noise_300: { $ref: "#/$defs/model" }
      users_aa: { $ref: "#/$defs/model" }
      users: { $ref: "#/$defs/model" }
      survey: { $ref: "#/$defs/model" }
      thinned: { $ref: "#/$defs/model" }
      unscaled_digits: { $ref: "#/$defs/real" }
      units: { $ref: "#/$defs/model" }
      favourites: { $ref: "#/$defs/model" }
      faint_tastes: { $ref: "#/$defs/model" }
      few_clicks: { $ref: "#/$defs/model" }
      noise_5: { $ref: "#/$defs/model" }
      noise_50: { $ref: "#/$defs/model" }
      noise_200: { $ref: "#/$defs/model" }
      households_aa: { $ref: "#/$defs/model" }
      households: { $ref: "#/$defs/model" }
      surveyed_ratings: { $ref: "#/$defs/model" }
      thinned_revenue: { $ref: "#/$defs/model" }
      thinned_noise: { $ref: "#/$defs/model" }
      unscaled_vowel: { $ref: "#/$defs/real" }
      unscaled_shuttle: { $ref: "#/$defs/real" }
      other_units: { $ref: "#/$defs/model" }
      many_favourites: { $ref: "#/$defs/model" }
      faint_signals: { $ref: "#/$defs/model" }
      scarce_clicks: { $ref: "#/$defs/model" }
      wandering: { $ref: "#/$defs/model" }
