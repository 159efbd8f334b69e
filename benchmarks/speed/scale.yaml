cohorts:
  big:
    betas: DATA/betas.tsv.gz
    samples: DATA/samples.tsv
    patient: patient
    annotation: {probes: DATA/annotation.tsv, tss: DATA/tss.tsv}
comparisons:
  field:
    {cohort: big, group: tissue, reference: normal, case: adjacent, permutations: 200,
     covariates: [age, sex], regions: {de_novo: true}}
  adjusted:
    {cohort: big, group: tissue, reference: normal, case: adjacent, permutations: 200,
     hidden_factors: auto}
  cancer: {cohort: big, group: tissue, reference: normal, case: tumour, permutations: 200}
progression:
  field: {discovery: field, later: [cancer]}
enrichment:
  field: {comparison: field, sites: {peaks: DATA/peaks.bed}, gene_sets: [DATA/sets.gmt]}
field_defects:
  field: {discovery: field, later: [cancer]}
promoters:
  subtypes: {cohort: big, group: subtype}
classifiers:
  subtypes: {promoters: subtypes}
