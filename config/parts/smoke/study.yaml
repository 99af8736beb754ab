study:
  logs: 3
  bred_replicates: 2
  models:
    news: { sizes: [200], instances: 2, runs: 3 }
    letter: { sizes: [400], runs: 3 }
    satimage: { sizes: [200], runs: 3 }
    rare_clicks: { sizes: [500], instances: 2, runs: 3 }
    segments: { sizes: [200], instances: 2, runs: 3 }
