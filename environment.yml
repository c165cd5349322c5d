# From the checkout: conda env create -f environment.yml && conda activate recsight && recsight lab
name: recsight
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.12
  # Libraries that load OpenMP or BLAS all come from conda-forge: a second copy crashes kernels.
  - numpy>=2.0
  - pytorch-cpu>=2.6
  - scikit-learn>=1.5
  - scipy>=1.14
  - pip
  - pip:
      - -e .[dev]
