cohorts:
  whole:
    betas: DATA/betas.tsv.gz
    samples: DATA/samples.tsv
    patient: patient
    annotation: {probes: DATA/annotation.tsv, tss: DATA/tss.tsv}
    clocks: {random: {file: DATA/clock.tsv, fill: 0.5}}
    cell_types: {group: tissue, levels: [normal, tumour], min_difference: 0.3}
  first: {betas: DATA/betas.tsv.gz, samples: DATA/first.tsv, patient: patient}
  second: {betas: DATA/betas.tsv.gz, samples: DATA/second.tsv, patient: patient}
  merged: {merge: [first, second], shared_ids: true}
comparisons:
  field:
    {cohort: whole, group: tissue, reference: normal, case: adjacent, covariates: [age],
     regions: {de_novo: true, islands: true}}
  adjusted: {cohort: whole, group: tissue, reference: normal, case: adjacent, hidden_factors: auto}
  cancer: &cancer {cohort: whole, group: tissue, reference: normal, case: tumour}
  first: {<<: *cancer, cohort: first, methods: [limma]}
  second: {<<: *cancer, cohort: second, methods: [limma]}
  sexes:
    {cohort: whole, group: sex, reference: female, case: male, where: {tissue: [normal, tumour]},
     methods: [limma], cell_specific: true}
meta:
  cancer: {comparisons: [first, second]}
progression:
  field: {discovery: field, later: [cancer]}
enrichment:
  cancer:
    {comparison: cancer, sites: {peaks: DATA/peaks.bed}, gene_sets: [DATA/sets.gmt],
     explained_by: [age], network: DATA/network.tsv}
field_defects:
  field: {discovery: field, later: [cancer], clinical: [age, sex], survival: {time: years, event: died}}
promoters:
  subtypes: {cohort: whole, group: subtype}
classifiers:
  subtypes: {promoters: subtypes}
