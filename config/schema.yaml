$schema: https://json-schema.org/draft/2020-12/schema
description: A methvar study. Paths are relative to the working directory.

$defs:
  text: &text {type: string, minLength: 1}
  # From a file, the text as typed. From `--config`, a number or truth value is matched to the sheet.
  cell: &cell {type: [string, number, boolean]}
  cells: &cells {type: array, items: *cell, minItems: 1}
  paths: &paths {type: array, items: *text, minItems: 1}
  url: &url
    type: string
    pattern: '^https?://\S+\Z'
    description: Give an address that starts with http:// or https://.
  switch: &switch {type: boolean, default: false}
  fraction: &fraction {type: number, minimum: 0, maximum: 1}
  share: &share {type: number, exclusiveMinimum: 0, maximum: 1}
  q: &q {<<: *share, default: 0.05, description: A probe is selected below this q-value.}
  storey: &storey {enum: [storey, bh], default: storey, description: How p-values become q-values.}
  bh: &bh {<<: *storey, default: bh}
  beta: &beta {enum: [beta, m], default: beta, description: The scale that is tested.}
  m: &m {<<: *beta, default: m}
  method: &method {type: object, additionalProperties: false, default: {}}
  section: &section
    type: object
    default: {}
    propertyNames:
      pattern: '^\w[\w.-]{0,79}\Z'
      description: Names become folders, so use up to 80 letters, digits, _, . and -.

type: object
additionalProperties: false
properties:
  seed: {type: integer, minimum: 0, default: 1, description: Seeds every permutation and split.}
  outdir: {<<: *text, default: results, description: The folder for all results.}
  cache: {<<: *text, default: resources/downloads, description: The folder that keeps downloads.}
  geo_url: {<<: *url, default: "https://ftp.ncbi.nlm.nih.gov/geo"}
  annotation_url: {<<: *url, default: "https://github.com/zhou-lab"}
  reactome_url: {<<: *url, default: "https://reactome.org/download/current"}
  string_url: {<<: *url, default: "https://stringdb-downloads.org/download"}
  hgnc_url: {<<: *url, default: "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv"}
  scatter:
    type: object
    additionalProperties: false
    default: {}
    description: How large a step may be before it is split into jobs. Results do not depend on it.
    properties:
      samples_per_job: {type: integer, minimum: 1, default: 200, description: For normalisation.}
      samples_per_range: {type: integer, minimum: 1, default: 500, description: For permutations.}

  cohorts:
    <<: *section
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        betas: {<<: *text, description: "A matrix of beta values, or a folder of one file a sample."}
        m_values: {<<: *text, description: "A matrix of M-values, or such a folder."}
        signals: {<<: *text, description: A matrix of methylated and unmethylated signals.}
        bismark: {<<: *text, description: "A folder of Bismark's or modkit's files, or a matrix of fractions."}
        min_coverage: {type: integer, minimum: 1, description: Reads that a value needs.}
        map_to: {<<: *text, description: An annotated cohort whose probes the sites are mapped to.}
        map_window: {type: integer, minimum: 0, maximum: 5000}
        idat: {<<: *text, description: A folder of IDAT files.}
        geo:
          type: string
          pattern: '^[Gg][Ss][Ee]\d{1,9}\Z'
          description: Give a series' accession, such as GSE69914.
        geo_file: {<<: *text, description: "A supplementary file's name, or idat."}
        geo_platform: {<<: *text, description: "A GPL id, or merge."}
        geo_where:
          description: Keeps the series' samples that have one of the given levels in each column.
          type: object
          additionalProperties: *cells
        simulated:
          description: A simulated cohort of normal, adjacent and tumour tissue.
          type: object
          additionalProperties: false
          properties:
            probes: {type: integer, minimum: 100, maximum: 2000000, default: 5000}
            controls: {type: integer, minimum: 3, maximum: 5000, default: 50}
            patients: {type: integer, minimum: 3, maximum: 5000, default: 42}
        samples: {<<: *text, description: The sample sheet.}
        sample_id: {<<: *cell, description: "The sheet's column of ids, if not the first."}
        patient: {<<: *cell, description: The sheet's column that names the individual.}
        sex: {<<: *cell, description: "The column of stated sex, if not named sex or gender."}
        batches: {<<: *cells, description: Columns to check for confounding with the groups.}
        column_types: &types {type: object, default: {}, additionalProperties: {enum: [factor, number]}}
        rename: {type: object, default: {}, additionalProperties: *cell}
        recode: &recode
          type: object
          default: {}
          additionalProperties: {type: object, additionalProperties: *cell}
        labels:
          description: "Write `unknown`, or one column with the groups' levels, as {COLUMN: {GROUP: LEVEL}}."
          type: [object, string]
          pattern: '^unknown\Z'
          minProperties: 1
          maxProperties: 1
          additionalProperties: {type: object, minProperties: 1, additionalProperties: *cells}
        expect:
          description: The size of each level in each column; or the two ends of a range.
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              {type: array, items: {type: integer, minimum: 1}, minItems: 1, maxItems: 2}
        exclude: {type: array, items: *cell, default: []}
        platform: {enum: [27k, 450k, epic, epicv2]}
        annotation:
          type: object
          additionalProperties: false
          properties:
            build: {enum: [hg19, hg38]}
            probes: *paths
            controls: *text
            tss: *text
            snps: *paths
            cross_reactive: *paths
            masks: *paths
        normalise: {type: array, items: {enum: [noob, swan, bmiq, none]}}
        command: {type: [string, array], items: *cell}
        filters:
          type: object
          additionalProperties: false
          default: {}
          properties:
            detection_p: {<<: *fraction, default: 0.01}
            min_beads: {type: integer, minimum: 0, default: 3}
            sample_failures: {<<: *fraction, default: 0.05}
            conversion: {<<: *fraction, default: 0}
            probe_failures: {<<: *fraction, default: 1}
            chromosomes: {type: array, items: {enum: [x, y]}, default: [], uniqueItems: true}
            snps: *switch
            cross_reactive: *switch
            masks: *switch
        impute: *switch
        neighbours: {type: integer, minimum: 1, maximum: 100, default: 5}
        cell_types:
          type: object
          additionalProperties: false
          properties:
            reference: {<<: *text, description: "Beta values, probes x cell types."}
            cohort: {<<: *text, description: "The cohort of purified samples, if not this one."}
            group: {<<: *cell, description: Its column of cell types.}
            levels: {<<: *cells, minItems: 2}
            min_difference: {<<: *fraction, default: 0.7}
            sites: {<<: *text, description: A BED file or probe list that markers must lie in.}
            sum_to_one: {type: boolean, default: true}

  comparisons:
    <<: *section
    additionalProperties:
      type: object
      additionalProperties: false
      required: [cohort]
      properties:
        cohort: *text
        group: {<<: *cell, description: The sheet's column that holds the groups.}
        reference: {<<: *cells, description: "The reference level, or several to pool."}
        case: {<<: *cells, description: "The case level, or several to pool."}
        levels: {<<: *cells, minItems: 2, description: Several groups to compare at once.}
        exposure: {<<: *cell, description: A numeric column to test in place of groups.}
        covariates: {type: array, items: *cell, default: []}
        covariate_types: *types
        paired: {type: boolean, default: false}
        where:
          description: Keeps the samples that have one of the given levels in each column.
          type: object
          default: {}
          additionalProperties: *cells
        strata: {<<: *cell, description: Permutations stay within the levels of this column.}
        methods: &methods
          type: array
          minItems: 1
          items:
            enum: [bartlett, ievora, diffvar, joint, gamlss, limma,
                   f_test, brown_forsythe, welch, brunner_munzel]
        permutations: {type: integer, minimum: 0, maximum: 10000}
        fdr: {<<: *share, default: 0.05, description: The permutation FDR of significant probes.}
        overlap_top: {type: integer, minimum: 1}
        regions:
          type: object
          additionalProperties: false
          properties:
            promoters: {type: boolean, default: false}
            islands: {type: boolean, default: false}
            bed: {type: object, default: {}, additionalProperties: *text}
            min_probes: {type: integer, minimum: 1, maximum: 100, default: 2}
            agreement: {type: number, minimum: 0.5, maximum: 1, default: 0.8}
            upstream: {type: integer, minimum: 0, maximum: 50000, default: 2000}
            downstream: {type: integer, minimum: 0, maximum: 50000, default: 200}
        bartlett:
          <<: *method
          properties: {q: *q, adjust: *storey, scale: *beta}
        ievora:
          <<: *method
          properties:
            q: {<<: *q, default: 0.001}
            adjust: *storey
            t_p: {<<: *share, default: 0.05}
        diffvar:
          <<: *method
          properties:
            q: *q
            adjust: *bh
            var_ratio: {type: number, minimum: 1, description: "5 by default; 1 for an exposure."}
            deviation: {enum: [absolute, squared], default: absolute}
            centring: {enum: [all, group], default: all}
            trend: {type: boolean, default: true}
            robust: {type: boolean, default: true}
        joint:
          <<: *method
          properties: {q: *q, adjust: *storey}
        gamlss:
          <<: *method
          properties: {q: *q, adjust: *storey}
        limma:
          <<: *method
          properties:
            q: *q
            adjust: *bh
            delta_beta:
              {type: number, minimum: 0, maximum: 1, description: "0.1 by default; 0 for an exposure."}
            treat: {type: number, minimum: 0, default: 0}
            trend: {type: boolean, default: false}
            robust: {type: boolean, default: false}
        f_test:
          <<: *method
          properties: {q: *q, adjust: *bh, scale: *m}
        brown_forsythe:
          <<: *method
          properties: {q: *q, adjust: *bh, scale: *m}
        welch:
          <<: *method
          properties: {q: *q, adjust: *bh, scale: *beta}
        brunner_munzel:
          <<: *method
          properties: {q: *q, adjust: *bh, scale: *beta}

  enrichment:
    <<: *section
    additionalProperties:
      type: object
      additionalProperties: false
      required: [comparison]
      properties:
        comparison: {<<: *text, description: The comparison whose hits are interpreted.}
        methods: *methods
        hits: {enum: [significant, selected], default: significant}
        top: {type: integer, minimum: 1, description: "Keeps each method's best hits only."}
        sites: {type: object, default: {}, additionalProperties: *text}
        gene_sets: {type: array, items: *text, default: [], uniqueItems: true}
        min_genes: {type: integer, minimum: 1, default: 5}
        max_genes: {type: integer, minimum: 1, default: 500}
        explained_by: {type: array, items: *cell, default: [], uniqueItems: true}
        network: {<<: *text, description: "An edge list, or string."}
        symbols: {<<: *text, default: auto, description: "auto, hgnc, none, or a copy of HGNC's table."}
        modules:
          type: object
          additionalProperties: false
          default: {}
          properties:
            seeds: {type: integer, minimum: 1, maximum: 1000, default: 100}
            permutations: {type: integer, minimum: 20, maximum: 10000, default: 1000}
            min_genes: {type: integer, minimum: 3, default: 10}
            max_genes: {type: integer, minimum: 3, maximum: 500, default: 99}
            later: {type: array, items: *text, default: [], uniqueItems: true}

  progression:
    <<: *section
    additionalProperties:
      type: object
      additionalProperties: false
      required: [discovery, later]
      properties:
        discovery: {<<: *text, description: The comparison whose top probes are followed.}
        later: {type: array, items: *text, minItems: 1, uniqueItems: true}
        top:
          type: array
          items: {type: integer, minimum: 1}
          minItems: 1
          maxItems: 10
          uniqueItems: true
          default: [500, 1000, 5000]
        t: {type: number, minimum: 0, default: 1.96}
        splits: {type: integer, minimum: 2, maximum: 1000, default: 10}
        shuffles: {type: integer, minimum: 20, maximum: 1000, default: 40}
        shared_ids: {type: boolean, default: true}

  field_defects:
    <<: *section
    additionalProperties:
      type: object
      additionalProperties: false
      required: [discovery]
      properties:
        discovery: *text
        later: &names {type: array, items: *text, default: [], uniqueItems: true}
        validate: *names
        outcome: *names
        hit_p: {<<: *share, default: 0.001}
        hit_test: {enum: [t, normal], default: t}
        runs: {type: integer, minimum: 20, maximum: 10000, default: 1000}
        folds: {type: integer, minimum: 2, maximum: 20, default: 5}
        splits: {type: integer, minimum: 2, maximum: 100, default: 4}
        pair_change: {<<: *fraction, default: 0.1}
        shared_ids: {type: boolean, default: true}
        clinical: {type: array, items: *cell, default: [], uniqueItems: true}
        survival:
          type: object
          additionalProperties: false
          required: [time, event]
          properties:
            time: {<<: *cells, maxItems: 2, description: One column; or the events' and the rest's.}
            event: *cell
            event_levels: *cells
            covariates: {type: array, items: *cell, default: []}
        regions:
          type: object
          additionalProperties: false
          default: {}
          properties:
            min_probes: {type: integer, minimum: 2, default: 3}
            max_gap: {type: integer, minimum: 1, default: 500}
            min_delta: {<<: *fraction, default: 0.15}
            p: {<<: *share, default: 0.01}

  promoters:
    <<: *section
    additionalProperties:
      type: object
      additionalProperties: false
      required: [cohort, group]
      properties:
        cohort: *text
        group: *cell
        levels: {<<: *cells, minItems: 2}
        where: {type: object, default: {}, additionalProperties: *cells}
        upstream: {type: integer, minimum: 0, maximum: 50000, default: 2000}
        downstream: {type: integer, minimum: 0, maximum: 50000, default: 200}
        alpha: {<<: *share, default: 0.05}
        delta: {<<: *fraction, default: 0.2}
        min_probes: {type: integer, minimum: 1, default: 3}
        min_passing: {type: integer, minimum: 1, default: 2}
        passing_share: {<<: *fraction, default: 0.25}
        permutations: {type: integer, minimum: 20, maximum: 1000}
        replicate: {type: array, items: *text, default: [], uniqueItems: true}
        regions: {type: object, default: {}, additionalProperties: *text}
        loci: {type: integer, minimum: 1, maximum: 20, default: 6}

  classifiers:
    <<: *section
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        promoters: {<<: *text, description: The analysis whose samples and rule are used.}
        cohort: *text
        group: *cell
        levels: {<<: *cells, minItems: 2}
        where: {type: object, default: {}, additionalProperties: *cells}
        test: {type: array, items: *text, default: [], uniqueItems: true}
        predict: {type: array, items: *text, default: [], uniqueItems: true}
        shared_ids: {type: boolean, default: true}
        folds: {type: integer, minimum: 3, maximum: 10, description: "5, or 4 for a small level."}
        repeats: {type: integer, minimum: 1, maximum: 1000, default: 5}
        racing: {type: boolean, default: true}
        candidates: {type: integer, minimum: 1, maximum: 1000, default: 10}
        steps: {type: integer, minimum: 1, maximum: 20, default: 5}
        combinations: {type: integer, minimum: 1, maximum: 10000, default: 8}
        rounds: {type: integer, minimum: 1, maximum: 1000, default: 100}
        min_probability: {<<: *fraction, default: 0.7}
        min_coverage: {<<: *fraction, default: 0.8}

  methylight:
    <<: *section
    additionalProperties:
      type: object
      additionalProperties: false
      required: [table]
      properties:
        table: {<<: *text, description: "PMR values, quantities or Ct values; or `simulated`."}
        sample_id: {<<: *cell, description: The table's column of sample ids.}
        samples: {<<: *text, description: "A sample sheet, with the ids in its first column."}
        patient: {<<: *cell, description: The column that names the individual.}
        recode: *recode
        column_types: *types
        markers: {<<: *cells, description: The columns or targets to test.}
        exclude: {type: array, items: *cell, default: [], description: These are no markers.}
        dna: {<<: *cell, description: A column that rises with the amount of DNA.}
        dna_ct: {<<: *cell, description: A column of the control reaction's Ct.}
        wells:
          description: The table has a row per well, from which PMR is computed.
          type: object
          additionalProperties: false
          required: [target, control, methylated_reference]
          properties:
            target: {<<: *cell, description: The column that names the reaction.}
            ct: *cell
            quantity: *cell
            control: {<<: *cell, description: The reaction that measures input DNA.}
            methylated_reference: {<<: *cells, description: The fully methylated sample.}
            plate: *cell
            task: {<<: *cell, description: The column that marks wells as Standard or NTC.}
            standard_quantity: {<<: *cell, description: The column of the standards' amounts.}
            blanks: {type: array, items: *cell, default: [NTC]}
            max_ct: {type: number, exclusiveMinimum: 0}
            slope: &curve_slope {type: number, minimum: -10, maximum: -1}
            curves:
              type: object
              default: {}
              additionalProperties:
                type: object
                additionalProperties: false
                required: [slope]
                properties: {slope: *curve_slope, intercept: {type: number}}
        group: *cell
        reference: *cells
        case: *cells
        exposure: *cell
        covariates: {type: array, items: *cell, default: []}
        covariate_types: *types
        paired: *switch
        where: {type: object, default: {}, additionalProperties: *cells}
        strata: *cell
        scale: {enum: [raw, log], default: raw, description: The scale of the headline.}
        bins: {type: integer, minimum: 2, maximum: 100, default: 5}
        window: {type: integer, minimum: 3}
        thresholds: {type: array, items: {type: number, minimum: 0}, maxItems: 4}
        permutations: {type: integer, minimum: 20, maximum: 100000}
        fdr: {<<: *share, default: 0.05}

  published:
    <<: *section
    additionalProperties:
      type: object
      additionalProperties: false
      required: [source, figures]
      properties:
        source: {<<: *text, description: The paper.}
        notes: {type: array, items: *text, default: [], description: Departures from the paper.}
        figures:
          type: array
          minItems: 1
          items:
            type: object
            additionalProperties: false
            required: [what, paper, at, table]
            properties:
              what: *text
              paper: {<<: *text, description: The figure as the paper gives it.}
              at: {<<: *text, description: Its place in the paper.}
              table:
                type: string
                pattern: '^[^/]+/[^/]+/[^/]+\Z'
                description: Give a table under `outdir`, such as comparisons/NAME/summary.tsv.
              rows: {type: object, default: {}, additionalProperties: *cells}
              value: {<<: *text, description: The column to read. Without it the rows are counted.}
              per: {<<: *text, description: A column to divide it by.}
              beside: {type: array, items: *text, default: []}
              share: {type: object, additionalProperties: *cells}
              needs:
                type: object
                additionalProperties: false
                required: [cohort]
                properties:
                  cohort: *text
                  columns: {type: array, items: *cell, default: []}
                  pairs: *switch

  simulations:
    <<: *section
    additionalProperties:
      type: object
      additionalProperties: false
      required: [study]
      properties:
        study: {enum: [variability, diffvar, methylight, planner]}
        runs: {type: integer, minimum: 2, maximum: 100000}
        probes: {type: integer, minimum: 100, maximum: 100000}
        samples:
          description: Sizes of each group.
          type: array
          items: {type: integer, minimum: 5, maximum: 2000}
          minItems: 1
          maxItems: 20
          uniqueItems: true
        methods: *methods
        permutations: {type: integer, minimum: 20, maximum: 2000}
        cohort: {<<: *text, description: The cohort whose samples are the noise.}
        where: {type: object, additionalProperties: *cells}
        effect: {type: number, exclusiveMinimum: 0, maximum: 0.9}
        carriers: *share
        affected: {type: number, exclusiveMinimum: 0, maximum: 0.5}
        power: *share
