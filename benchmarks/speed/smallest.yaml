# DATA stands for the folder of inputs, here and in the other studies.
cohorts:
  panel: {betas: DATA/betas.tsv.gz, samples: DATA/samples.tsv}
comparisons:
  cancer: {cohort: panel, group: tissue, reference: normal, case: tumour}
