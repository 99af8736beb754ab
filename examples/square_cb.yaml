experiments:
  square_cb:
    environments: ["chou:d=10,K=30", letter]
    policies: # the first is the baseline
      - "linucb:alpha=[0.1,0.3,1,3]"
      - "linprucb:alpha=[0.1,0.3,1,3],beta=[0.1,0.4]"
      - "examples/square_cb.py:SquareCB:gamma=[1,10,100,1000]"
    steps: 2000
    runs: 50
