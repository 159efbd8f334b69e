channels:
  - conda-forge
dependencies:
  - python >=3.11
  - charset-normalizer >=3.4
  - jinja2 >=3.1
  - jsonschema >=4.20
  - matplotlib-base >=3.9
  - numpy >=2.0
  - openpyxl >=3.1
  - pandas >=3.0
  - pyarrow >=23
  - pyyaml >=6.0
  - requests >=2.32
  - scipy >=1.13
  - statsmodels >=0.14.4
  - threadpoolctl >=3.5
  - urllib3 >=2.2
  - xopen >=2.0
