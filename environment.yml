# The conda route. It installs the same lock as the Makefile; conda-forge has no Snakemake.
name: rebandit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.lock
      - -e .
