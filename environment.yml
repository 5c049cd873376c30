# The course for conda users: conda env create -f environment.yml
# Whatever affects the lessons' stored outputs is pinned to its release in constraints.txt.
name: dtutils
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - autograd=1.9.1
  - ipython=9.17.1
  - joblib=1.6.0
  - llvmlite=0.50.0
  - matplotlib-base=3.11.2
  - matplotlib-inline=0.2.2
  - numba=0.68.0
  - numpy=2.4.6
  - openpyxl=3.1.5
  - pandas=3.0.6
  - py-xgboost=3.2.0=cpu*
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - babel>=2.17
  - filelock>=3.15
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jsonschema>=4.18
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - liac-arff>=2.5
  - nbconvert>=7.16
  - psutil>=5.9
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - wcwidth>=0.2.13
  # For the tests.
  - dask-core>=2025.1
  - distributed>=2025.1
  - grimp>=3.14
  - nbval=0.11.0
  - pytest>=8.4
  - pytest-xdist>=3.6
  - ruff>=0.11
  - pip
  - pip:
      - jupyterlab-language-pack-zh-cn>=4.4.post0
      - noto-cjk-sans-otc==0.0.1
      - python-calamine>=0.11
      - -e .
