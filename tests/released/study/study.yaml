cohorts:
  tissue:
    betas: betas.tsv
    samples: samples.csv
    annotation: {build: hg19, probes: annotation.tsv, tss: start_sites.tsv}
comparisons:
  tumours: {cohort: tissue, group: status, reference: normal, case: tumour, permutations: 200}
classifiers:
  kinds:
    {cohort: tissue, group: kind, levels: [normal, basal, luminal],
     folds: 3, repeats: 1, candidates: 2, steps: 2, combinations: 2, rounds: 10}
