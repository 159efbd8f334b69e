cohorts:
  liver:
    betas: DATA/cohorts/liver_cirrhosis_hcc/betas.tsv.gz
    samples: DATA/cohorts/liver_cirrhosis_hcc/samples.tsv
    annotation: &hm450
      {probes: DATA/annotation/hm450_hg19.tsv.gz, tss: DATA/annotation/tss_protein_coding_hg19.tsv.gz}
  breast:
    betas: DATA/cohorts/breast_tcga_promoters/betas.tsv.gz
    samples: DATA/cohorts/breast_tcga_promoters/samples.tsv
    annotation: *hm450
  lung:
    betas: DATA/cohorts/lung_cis/betas.tsv.gz
    samples: DATA/cohorts/lung_cis/samples.tsv
    clocks: {epitoc: DATA/resources/clocks/epitoc.tsv}
  colon:
    betas: DATA/cohorts/colon_tcga/betas.tsv.gz
    samples: DATA/cohorts/colon_tcga/samples.tsv
    patient: patient
    cell_types: {group: group, min_difference: 0.3}
comparisons:
  field: {cohort: liver, group: group, reference: normal, case: cirrhosis}
  cancer: {cohort: liver, group: group, reference: normal, case: hcc}
  subtypes:
    {cohort: breast, group: group, reference: LumA, case: Basal, covariates: [age],
     regions: {de_novo: true, promoters: true, islands: true}}
  adjusted: {cohort: breast, group: group, reference: LumA, case: LumB, hidden_factors: auto}
  lesions: {cohort: lung, group: group, reference: normal, case: cis_progressive}
  women: {cohort: colon, group: group, reference: normal, case: tumour, where: {sex: female}}
  men: {cohort: colon, group: group, reference: normal, case: tumour, where: {sex: male}}
  sexes:
    {cohort: colon, group: sex, reference: female, case: male, where: {group: tumour},
     cell_specific: true}
meta:
  colon: {comparisons: [women, men]}
progression:
  field: {discovery: field, later: [cancer]}
enrichment:
  cancer:
    comparison: cancer
    sites: {EZH2: DATA/resources/Gm12878_Ezh2_hg19.narrowPeak.gz}
    gene_sets: [DATA/resources/ReactomePathways.gmt.gz]
    network: DATA/resources/ppi_string_v12_score800.tsv.gz
field_defects:
  field: {discovery: field, later: [cancer]}
promoters:
  subtypes: {cohort: breast, group: group}
classifiers:
  subtypes: {promoters: subtypes}
