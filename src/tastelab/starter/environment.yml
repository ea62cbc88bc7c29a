# conda env create -f environment.yml && conda activate tastelab && jupyter lab
name: tastelab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - jupyterlab>=4
  - matplotlib-base>=3.8
  - numpy>=2
  - pandas>=2.2
  - scikit-learn>=1.5
  - pip
