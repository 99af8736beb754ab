chou:
  type: article
  title: Pseudo-reward Algorithms for Contextual Bandits with Linear Payoff Functions
  author: ["Chou, Ku-Chun", "Chiang, Chao-Kai", "Lin, Hsuan-Tien", "Lu, Chi-Jen"]
  date: 2014
  parent: { type: proceedings, title: "Asian Conference on Machine Learning, PMLR 39" }
long:
  type: web
  title: "Pseudo-reward Algorithms for Contextual Bandits with Linear Payoff Functions (full version, with the appendix)"
  author: ["Chou, Ku-Chun", "Chiang, Chao-Kai", "Lin, Hsuan-Tien", "Lu, Chi-Jen"]
  url: http://www.csie.ntu.edu.tw/~htlin/paper/doc/acml14pseudo.pdf
nicol:
  type: article
  title: Improving offline evaluation of contextual bandit algorithms via bootstrapping techniques
  author: ["Nicol, Olivier", "Mary, Jérémie", "Preux, Philippe"]
  date: 2014
  page-range: 172-180
  parent: { type: proceedings, title: "International Conference on Machine Learning, PMLR 32(2)" }
linucb:
  type: article
  title: A contextual-bandit approach to personalized news article recommendation
  author: ["Li, Lihong", "Chu, Wei", "Langford, John", "Schapire, Robert E."]
  date: 2010
  parent: { type: proceedings, title: WWW }
ucb:
  type: article
  title: Finite-time analysis of the multiarmed bandit problem
  author: ["Auer, Peter", "Cesa-Bianchi, Nicolò", "Fischer, Paul"]
  date: 2002
  page-range: 235-256
  parent: { type: periodical, title: Machine Learning, volume: 47 }
replay:
  type: article
  title: Unbiased offline evaluation of contextual-bandit-based news article recommendation algorithms
  author: ["Li, Lihong", "Chu, Wei", "Langford, John", "Wang, Xuanhui"]
  date: 2011
  page-range: 297-306
  parent: { type: proceedings, title: WSDM }
msweb:
  type: book
  title: Anonymous Microsoft Web Data
  author: ["Breese, J.", "Heckerman, D.", "Kadie, C."]
  date: 1998
  publisher: UCI Machine Learning Repository
  serial-number: { doi: 10.24432/C5VS3Q }
letter:
  type: book
  title: Letter Recognition
  author: Slate, D.
  date: 1991
  publisher: UCI Machine Learning Repository
  serial-number: { doi: 10.24432/C5ZP40 }
satimage:
  type: book
  title: Statlog (Landsat Satellite)
  author: Srinivasan, A.
  date: 1993
  publisher: UCI Machine Learning Repository
  serial-number: { doi: 10.24432/C55887 }
