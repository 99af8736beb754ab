type: integer
minimum: 0
