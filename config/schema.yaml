# Written by `make docs` from the package's settings.
$defs:
  AnnotationFiles:
    additionalProperties: false
    properties:
      build:
        anyOf:
        - enum: [hg19, hg38]
          type: string
        - {type: 'null'}
        default: null
        description: The genome build of all positions.
        title: Build
      probes:
        anyOf:
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: Manifests, or tables of the probes' design, positions and genes.
        title: Probes
      controls:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: The addresses of the control probes.
        title: Controls
      tss:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: Transcription start sites.
        title: Tss
      snps:
        anyOf:
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: Probes that overlap a SNP.
        title: Snps
      cross_reactive:
        anyOf:
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: Probes that bind in several places.
        title: Cross Reactive
      masks:
        anyOf:
        - items: {minLength: 1, type: string}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: Any other probes to flag.
        title: Masks
    title: AnnotationFiles
    type: object
  BartlettOptions:
    additionalProperties: false
    properties:
      q: {default: 0.05, exclusiveMinimum: 0, maximum: 1, title: Q, type: number}
      adjust:
        default: storey
        enum: [storey, bh]
        title: Adjust
        type: string
      scale:
        default: beta
        enum: [beta, m]
        title: Scale
        type: string
    title: BartlettOptions
    type: object
  CellTypes:
    additionalProperties: false
    properties:
      reference:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: A table of beta values, probes by cell types.
        title: Reference
      group:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: 'In place of `reference`: a column of purified cell types.'
        title: Group
      cohort:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: The cohort that has that column, if not this one.
        title: Cohort
      levels:
        anyOf:
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 2
          type: array
        - {type: 'null'}
        default: null
        description: The cell types to use, if not all.
        title: Levels
      min_difference: {default: 0.7, description: The difference in β that makes a
          probe a marker., maximum: 1, minimum: 0, title: Min Difference, type: number}
      sites:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: A BED file or probe list that markers must lie in.
        title: Sites
      sum_to_one: {default: true, description: 'If false, a sample''s fractions may
          sum to less.', title: Sum To One, type: boolean}
    title: CellTypes
    type: object
  ClassicalOptions:
    additionalProperties: false
    properties:
      q: {default: 0.05, exclusiveMinimum: 0, maximum: 1, title: Q, type: number}
      adjust:
        default: bh
        enum: [storey, bh]
        title: Adjust
        type: string
      scale:
        default: beta
        enum: [beta, m]
        title: Scale
        type: string
    title: ClassicalOptions
    type: object
  ClassicalVarianceOptions:
    additionalProperties: false
    properties:
      q: {default: 0.05, exclusiveMinimum: 0, maximum: 1, title: Q, type: number}
      adjust:
        default: bh
        enum: [storey, bh]
        title: Adjust
        type: string
      scale:
        default: m
        enum: [beta, m]
        title: Scale
        type: string
    title: ClassicalVarianceOptions
    type: object
  ClassifierSettings:
    additionalProperties: false
    properties:
      group:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: The column of subtypes.
        title: Group
      levels:
        anyOf:
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 2
          type: array
        - {type: 'null'}
        default: null
        description: From 2 to 12 levels, with three samples each; by default all.
        title: Levels
      where:
        additionalProperties:
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        default: {}
        description: A row filter, as in a comparison.
        title: Where
        type: object
      cohort:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: 'With `group`: the training samples. Candidates are single CpGs,
          and need no annotation.'
        title: Cohort
      promoters:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: 'In place of those four: an analysis of promoters, whose samples
          and rule are used.'
        title: Promoters
      test:
        default: []
        description: Cohorts with the same `group` column, on which accuracy is measured.
          They may lack levels.
        items: {minLength: 1, type: string}
        title: Test
        type: array
        uniqueItems: true
      predict:
        default: []
        description: Cohorts to classify. The training cohort stands for its samples
          outside the training set.
        items: {minLength: 1, type: string}
        title: Predict
        type: array
        uniqueItems: true
      shared_ids: {default: true, description: An id in two cohorts means one sample
          or patient. Set false if ids are alike by chance., title: Shared Ids, type: boolean}
      folds:
        anyOf:
        - {maximum: 10, minimum: 3, type: integer}
        - {type: 'null'}
        default: null
        description: Outer and inner folds; by default 5, or 4 if a level has only
          4 patients.
        title: Folds
      repeats: {default: 5, description: Repeats of the inner cross-validation., maximum: 1000,
        minimum: 1, title: Repeats, type: integer}
      racing: {default: true, description: 'Drops the worse half of the rivals after
          an eighth, a quarter and half of the repeats.', title: Racing, type: boolean}
      candidates: {default: 10, description: Promoters or CpGs that compete for each
          level., maximum: 1000, minimum: 1, title: Candidates, type: integer}
      steps: {default: 5, description: The most promoters or CpGs chosen for a level.,
        maximum: 20, minimum: 1, title: Steps, type: integer}
      combinations: {default: 8, description: Combinations of the levels' sets that
          the grid search tries., maximum: 10000, minimum: 1, title: Combinations,
        type: integer}
      rounds: {default: 100, description: Boosting rounds., maximum: 1000, minimum: 1,
        title: Rounds, type: integer}
      min_probability: {default: 0.7, description: Below this probability the call
          is withheld., maximum: 1, minimum: 0, title: Min Probability, type: number}
      min_coverage: {default: 0.8, description: Below this share of the model's CpGs
          the call is withheld., maximum: 1, minimum: 0, title: Min Coverage, type: number}
    title: ClassifierSettings
    type: object
  CohortSettings:
    additionalProperties: false
    properties:
      betas:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: 'A source: a [matrix](inputs.md) of beta values, or a folder
          with a file for each sample.'
        title: Betas
      m_values:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: 'A source: the same, of M-values.'
        title: M Values
      signals:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: 'A source: a matrix of methylated and unmethylated signals.'
        title: Signals
      idat:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: 'A source: a folder of [IDAT files](raw-data.md).'
        title: Idat
      geo:
        anyOf:
        - {pattern: '^[Gg][Ss][Ee]\d{1,9}$', type: string}
        - {type: 'null'}
        default: null
        description: 'A source: the accession of a [GEO series](geo.md).'
        title: Geo
      bismark:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: 'A source: a folder of [coverage or bedMethyl files](sequencing.md),
          or one matrix.'
        title: Bismark
      simulated:
        anyOf:
        - {$ref: '#/$defs/SimulatedSize'}
        - {type: 'null'}
        default: null
        description: 'A source: a [simulated cohort](config.md#a-simulated-cohort).'
      geo_file:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: A supplementary file's name, or `idat`, in place of the series
          matrix.
        title: Geo File
      geo_platform:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: A GPL id, or `merge`, for a series on several platforms.
        title: Geo Platform
      geo_where:
        anyOf:
        - additionalProperties:
            items:
              anyOf:
              - {type: string}
              - {type: integer}
              - {type: number}
              - {type: boolean}
            minItems: 1
            type: array
          type: object
        - {type: 'null'}
        default: null
        description: Keeps only some of the series' samples.
        title: Geo Where
      min_coverage:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: A value with fewer reads is missing; 10 unless set.
        title: Min Coverage
      map_to:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: An array cohort, annotated with positions, whose probes the sites
          are mapped to.
        title: Map To
      map_window:
        anyOf:
        - {maximum: 5000, minimum: 0, type: integer}
        - {type: 'null'}
        default: null
        description: How many bp a site may lie from its probe; 100 unless set.
        title: Map Window
      samples:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: The [sample sheet](inputs.md).
        title: Samples
      sample_id:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: The sheet's column of ids, if not the first.
        title: Sample Id
      rename:
        additionalProperties:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        default: {}
        description: '`{old column: new}`. Other keys use the new names.'
        title: Rename
        type: object
      recode:
        additionalProperties:
          additionalProperties:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          type: object
        default: {}
        description: '`{column: {old level: new}}`. `NA` as the new level makes it
          missing.'
        title: Recode
        type: object
      column_types:
        additionalProperties:
          enum: [factor, number]
          type: string
        default: {}
        description: The type of each column that [could be either](columns.md#numbers-and-factors).
        title: Column Types
        type: object
      labels:
        anyOf:
        - {const: unknown, type: string}
        - additionalProperties:
            additionalProperties:
              items:
                anyOf:
                - {type: string}
                - {type: integer}
                - {type: number}
                - {type: boolean}
              minItems: 1
              type: array
            minProperties: 1
            type: object
          minProperties: 1
          type: object
        - {type: 'null'}
        default: null
        description: 'Names for a series'' groups: see [Published studies](studies.md).'
        title: Labels
      expect:
        additionalProperties:
          additionalProperties:
            items: {minimum: 1, type: integer}
            maxItems: 2
            minItems: 1
            type: array
          type: object
        default: {}
        description: The sizes that the groups must have.
        title: Expect
        type: object
      exclude:
        default: []
        description: Sample ids to leave out. The report lists them.
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        title: Exclude
        type: array
      patient:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: The column that names the individual. Set it whenever someone
          gave several samples.
        title: Patient
      sex:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: The column of stated sex, if its [heading](cohorts.md#sex) does
          not show it.
        title: Sex
      batches:
        anyOf:
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: Columns to check for confounding with the groups; by default
          those named like a batch.
        title: Batches
      platform:
        anyOf:
        - enum: [27k, 450k, epic, epicv2]
          type: string
        - {type: 'null'}
        default: null
        description: The array, unless the IDATs or GEO tell it.
        title: Platform
      annotation:
        anyOf:
        - {$ref: '#/$defs/AnnotationFiles'}
        - {type: 'null'}
        default: null
        description: The build, and your own [annotation files](annotation.md).
      normalise:
        anyOf:
        - items:
            enum: [noob, swan, bmiq, none]
            type: string
          type: array
        - {type: 'null'}
        default: null
        description: The steps of normalisation. The default [depends on the source](cohorts.md).
        title: Normalise
      command:
        anyOf:
        - {type: string}
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          type: array
        - {type: 'null'}
        default: null
        description: Your own program, in place of methvar's normalisation.
        title: Command
      filters:
        $ref: '#/$defs/Filters'
        default:
          detection_p: 0.01
          min_beads: 3
          sample_failures: 0.05
          conversion: 0.0
          probe_failures: 1.0
          chromosomes: []
          snps: false
          cross_reactive: false
          masks: false
        description: Which values, samples and probes are [removed](config.md#filters).
      impute: {default: false, description: Fills missing values from the nearest
          probes., title: Impute, type: boolean}
      neighbours: {default: 5, description: How many probes a filled value rests on.,
        maximum: 100, minimum: 1, title: Neighbours, type: integer}
      cell_types:
        anyOf:
        - {$ref: '#/$defs/CellTypes'}
        - {type: 'null'}
        default: null
        description: Estimates each sample's [cell fractions](config.md#cell-types).
    title: CohortSettings
    type: object
  Curve:
    additionalProperties: false
    properties:
      slope: {maximum: -1, minimum: -10, title: Slope, type: number}
      intercept:
        anyOf:
        - {type: number}
        - {type: 'null'}
        default: null
        title: Intercept
    required: [slope]
    title: Curve
    type: object
  DiffVarOptions:
    additionalProperties: false
    properties:
      q: {default: 0.05, exclusiveMinimum: 0, maximum: 1, title: Q, type: number}
      adjust:
        default: bh
        enum: [storey, bh]
        title: Adjust
        type: string
      var_ratio:
        anyOf:
        - {minimum: 1, type: number}
        - {type: 'null'}
        default: null
        title: Var Ratio
      deviation:
        default: absolute
        enum: [absolute, squared]
        title: Deviation
        type: string
      centring:
        default: all
        enum: [all, group]
        title: Centring
        type: string
      trend: {default: true, title: Trend, type: boolean}
      robust: {default: true, title: Robust, type: boolean}
    title: DiffVarOptions
    type: object
  FieldDefectsSettings:
    additionalProperties: false
    properties:
      discovery: {description: A two-group comparison with at least four controls.
          Its `ievora` and covariates apply., minLength: 1, title: Discovery, type: string}
      later:
        default: []
        description: Comparisons of later disease.
        items: {minLength: 1, type: string}
        title: Later
        type: array
        uniqueItems: true
      validate:
        default: []
        description: Comparisons on other people, in any cohort. Without any, the
          discovery is cross-validated.
        items: {minLength: 1, type: string}
        title: Validate
        type: array
        uniqueItems: true
      outcome:
        default: []
        description: Cohorts of tumours alone, scored against the discovery's controls.
        items: {minLength: 1, type: string}
        title: Outcome
        type: array
        uniqueItems: true
      hit_p: {default: 0.001, description: The two-sided level of a hit., exclusiveMinimum: 0,
        maximum: 1, title: Hit P, type: number}
      hit_test:
        default: t
        description: '`normal` takes z as normal, as published: with 18 controls,
          about five times `hit_p`.'
        enum: [t, normal]
        title: Hit Test
        type: string
      runs: {default: 1000, description: Monte-Carlo runs., maximum: 10000, minimum: 20,
        title: Runs, type: integer}
      folds: {default: 5, description: 'For cross-validation, and for pairs.', maximum: 20,
        minimum: 2, title: Folds, type: integer}
      splits: {default: 4, description: Divisions of the individuals that the discovery
          shares with a later comparison., maximum: 100, minimum: 2, title: Splits,
        type: integer}
      pair_change: {default: 0.1, description: The change in β within a patient that
          counts., maximum: 1, minimum: 0, title: Pair Change, type: number}
      shared_ids: {default: true, description: 'As for [progression](config.md#progression).',
        title: Shared Ids, type: boolean}
      clinical:
        default: []
        description: Columns to [test against every score](outcome.md).
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        title: Clinical
        type: array
        uniqueItems: true
      survival:
        anyOf:
        - {$ref: '#/$defs/Survival'}
        - {type: 'null'}
        default: null
        description: The tumours' [follow-up](outcome.md).
      regions:
        $ref: '#/$defs/OutlierRegions'
        default: {min_probes: 3, max_gap: 500, min_delta: 0.15, p: 0.01}
        description: What makes an outlier region.
    required: [discovery]
    title: FieldDefectsSettings
    type: object
  Figure:
    additionalProperties: false
    properties:
      what: {description: Its name., minLength: 1, title: What, type: string}
      paper: {description: 'Its value in the paper, as text. If that has a `%`, the
          run''s is shown in per cent.', minLength: 1, title: Paper, type: string}
      at: {description: Its place in the paper., minLength: 1, title: At, type: string}
      table: {description: A result table under `outdir`., pattern: '^[^/]+/[^/]+/[^/]+$',
        title: Table, type: string}
      rows:
        additionalProperties:
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        default: {}
        description: Keeps the matching rows. They are counted, unless `value` or
          `share` is given.
        title: Rows
        type: object
      value:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: The column to read from the one row that is left.
        title: Value
      per:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: A column to divide it by.
        title: Per
      beside:
        default: []
        description: Other columns to show.
        items: {minLength: 1, type: string}
        title: Beside
        type: array
      share:
        anyOf:
        - additionalProperties:
            items:
              anyOf:
              - {type: string}
              - {type: integer}
              - {type: number}
              - {type: boolean}
            minItems: 1
            type: array
          type: object
        - {type: 'null'}
        default: null
        description: 'Conditions as for `rows`: gives the share of the rows that meet
          them.'
        title: Share
      needs:
        anyOf:
        - {$ref: '#/$defs/Needs'}
        - {type: 'null'}
        default: null
        description: 'A `cohort`, with the `columns` that it must have, or `pairs:
          true` for a `patient` column.'
    required: [what, paper, at, table]
    title: Figure
    type: object
  Filters:
    additionalProperties: false
    properties:
      detection_p: {default: 0.01, description: Removes values with a larger detection
          p-value., maximum: 1, minimum: 0, title: Detection P, type: number}
      min_beads: {default: 3, description: Removes values from fewer beads., minimum: 0,
        title: Min Beads, type: integer}
      sample_failures: {default: 0.05, description: Removes samples in which a larger
          share of probes failed detection., maximum: 1, minimum: 0, title: Sample
          Failures, type: number}
      conversion: {default: 0, description: Removes samples with a lower bisulfite
          conversion. It needs IDATs that methvar reads., maximum: 1, minimum: 0,
        title: Conversion, type: number}
      probe_failures: {default: 1, description: Removes probes that failed or are
          missing in a larger share of the samples., maximum: 1, minimum: 0, title: Probe
          Failures, type: number}
      chromosomes:
        default: []
        description: Removes probes on these chromosomes.
        items:
          enum: [x, y]
          type: string
        title: Chromosomes
        type: array
        uniqueItems: true
      snps: {default: false, description: Removes probes that the annotation flags
          for a SNP., title: Snps, type: boolean}
      cross_reactive: {default: false, description: Removes probes that the annotation
          flags as cross-reactive., title: Cross Reactive, type: boolean}
      masks: {default: false, description: Removes the probes in the annotation's
          `masks`., title: Masks, type: boolean}
    title: Filters
    type: object
  IevoraOptions:
    additionalProperties: false
    properties:
      q: {default: 0.001, exclusiveMinimum: 0, maximum: 1, title: Q, type: number}
      adjust:
        default: storey
        enum: [storey, bh]
        title: Adjust
        type: string
      t_p: {default: 0.05, exclusiveMinimum: 0, maximum: 1, title: T P, type: number}
    title: IevoraOptions
    type: object
  LimmaOptions:
    additionalProperties: false
    properties:
      q: {default: 0.05, exclusiveMinimum: 0, maximum: 1, title: Q, type: number}
      adjust:
        default: bh
        enum: [storey, bh]
        title: Adjust
        type: string
      delta_beta:
        anyOf:
        - {maximum: 1, minimum: 0, type: number}
        - {type: 'null'}
        default: null
        title: Delta Beta
      treat: {default: 0, minimum: 0, title: Treat, type: number}
      trend: {default: false, title: Trend, type: boolean}
      robust: {default: false, title: Robust, type: boolean}
    title: LimmaOptions
    type: object
  MethylightSettings:
    additionalProperties: false
    properties:
      group:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: The sheet's column of groups.
        title: Group
      reference:
        anyOf:
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: The reference level, or a list to pool.
        title: Reference
      case:
        anyOf:
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: The case level, or a list to pool. Effects are case minus reference.
        title: Case
      exposure:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: 'In place of `group`: a numeric column.'
        title: Exposure
      covariates:
        default: []
        description: Columns to adjust for. Samples that lack a value are left out
          and listed.
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        title: Covariates
        type: array
      covariate_types:
        additionalProperties:
          enum: [factor, number]
          type: string
        default: {}
        description: As the cohort's `column_types`, for this analysis alone.
        title: Covariate Types
        type: object
      paired: {default: false, description: 'Keeps the patients with one sample on
          each side, and tests means within pairs.', title: Paired, type: boolean}
      where:
        additionalProperties:
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        default: {}
        description: '`{column: level}` or `{column: [levels]}`: keeps the samples
          that match in every column.'
        title: Where
        type: object
      strata:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: A column, such as the batch, within whose levels labels are permuted.
          It adjusts no test.
        title: Strata
      table: {description: 'A file in any format of a [sample sheet](inputs.md); or
          `simulated`.', minLength: 1, title: Table, type: string}
      sample_id:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: 'The table''s ids: its first column or, for wells, `Sample`,
          `Sample Name` or `Sample ID`.'
        title: Sample Id
      samples:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: A separate sheet, ids first. Only its samples take part, and
          each must be in the table.
        title: Samples
      patient:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: The column that names the individual.
        title: Patient
      recode:
        additionalProperties:
          additionalProperties:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          type: object
        default: {}
        description: As in [cohorts](config.md#cohorts).
        title: Recode
        type: object
      column_types:
        additionalProperties:
          enum: [factor, number]
          type: string
        default: {}
        description: As in cohorts.
        title: Column Types
        type: object
      markers:
        anyOf:
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: By default every target but the control, or every column of numbers
          that no key names.
        title: Markers
      exclude:
        default: []
        description: Columns or targets that are no markers, such as an unused `age`.
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        title: Exclude
        type: array
      dna:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: A column that rises with DNA; `wells` give their own. Without
          DNA, no method is weighted.
        title: Dna
      dna_ct:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: 'In place of `dna`: a control reaction''s Ct.'
        title: Dna Ct
      wells:
        anyOf:
        - {$ref: '#/$defs/Wells'}
        - {type: 'null'}
        default: null
        description: For a table with a row per well, from which PMR is computed.
      scale:
        default: raw
        description: The headline's scale. Choose `log` beforehand if most PMRs lie
          near 0.
        enum: [raw, log]
        title: Scale
        type: string
      bins: {default: 5, description: For WLS-Q., maximum: 100, minimum: 2, title: Bins,
        type: integer}
      window:
        anyOf:
        - {minimum: 3, type: integer}
        - {type: 'null'}
        default: null
        description: 'For WLS-W: an odd number, by default near a fifth of the samples.'
        title: Window
      thresholds:
        anyOf:
        - items: {minimum: 0, type: number}
          maxItems: 4
          type: array
        - {type: 'null'}
        default: null
        description: 'In the DNA column''s unit. By default the paper''s: 1 and 10
          genomes, or an ALU Ct of 24.'
        title: Thresholds
      permutations:
        anyOf:
        - {maximum: 100000, minimum: 20, type: integer}
        - {type: 'null'}
        default: null
        description: Permutations of the labels; by default 50 a marker, and at least
          2,000.
        title: Permutations
      fdr: {default: 0.05, description: For `significant`., exclusiveMinimum: 0, maximum: 1,
        title: Fdr, type: number}
    required: [table]
    title: MethylightSettings
    type: object
  ModulesSettings:
    additionalProperties: false
    properties:
      comparison: {description: Whose hits are interpreted., minLength: 1, title: Comparison,
        type: string}
      hits:
        default: significant
        description: '`selected` is also used where nothing can be called significant.'
        enum: [significant, selected]
        title: Hits
        type: string
      methods:
        anyOf:
        - items:
            enum: [bartlett, ievora, diffvar, joint, gamlss, limma, f_test, brown_forsythe,
              welch, brunner_munzel]
            type: string
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: By default all that the comparison ran.
        title: Methods
      top:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: Keeps each method's best hits only.
        title: Top
      min_genes: {default: 5, description: The fewest genes with a tested probe that
          a gene set needs., minimum: 1, title: Min Genes, type: integer}
      max_genes: {default: 500, description: The most that it may have., minimum: 1,
        title: Max Genes, type: integer}
      explained_by:
        default: []
        description: Columns of the sheet, numbers or categories.
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        title: Explained By
        type: array
        uniqueItems: true
      sites:
        additionalProperties: {minLength: 1, type: string}
        default: {}
        description: Collections of sites, by name.
        title: Sites
        type: object
      gene_sets:
        default: []
        description: GMT files, or `reactome`.
        items: {minLength: 1, type: string}
        title: Gene Sets
        type: array
        uniqueItems: true
      network:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: An edge list, or `string`, in which to search for [modules](modules.md).
        title: Network
      symbols: {default: auto, description: 'How [renamed genes](#old-gene-symbols)
          are matched: `hgnc`, `none`, or HGNC''s table.', minLength: 1, title: Symbols,
        type: string}
      modules:
        $ref: '#/$defs/Search'
        default:
          seeds: 100
          permutations: 1000
          min_genes: 10
          max_genes: 99
          later: []
        description: The options of that search.
    required: [comparison]
    title: ModulesSettings
    type: object
  Needs:
    additionalProperties: false
    properties:
      cohort: {minLength: 1, title: Cohort, type: string}
      columns:
        default: []
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        title: Columns
        type: array
      pairs: {default: false, title: Pairs, type: boolean}
    required: [cohort]
    title: Needs
    type: object
  Options:
    additionalProperties: false
    description: 'What every method takes: its threshold, and how p-values become
      q-values.'
    properties:
      q: {default: 0.05, exclusiveMinimum: 0, maximum: 1, title: Q, type: number}
      adjust:
        default: storey
        enum: [storey, bh]
        title: Adjust
        type: string
    title: Options
    type: object
  OutlierRegions:
    additionalProperties: false
    properties:
      min_probes: {default: 3, description: The fewest probes in a region., minimum: 2,
        title: Min Probes, type: integer}
      max_gap: {default: 500, description: The most bp between neighbouring probes.,
        minimum: 1, title: Max Gap, type: integer}
      min_delta: {default: 0.15, description: The least difference in β from the controls.,
        maximum: 1, minimum: 0, title: Min Delta, type: number}
      p: {default: 0.01, description: The level at which a probe is an outlier., exclusiveMinimum: 0,
        maximum: 1, title: P, type: number}
    title: OutlierRegions
    type: object
  ProgressionSettings:
    additionalProperties: false
    properties:
      discovery: {description: The two-group comparison whose top probes are followed.,
        minLength: 1, title: Discovery, type: string}
      later:
        description: Two-group comparisons of later disease, in any cohort. Probes
          are matched by id.
        items: {minLength: 1, type: string}
        minItems: 1
        title: Later
        type: array
        uniqueItems: true
      top:
        default: [500, 1000, 5000]
        description: The lengths of the lists. The findings quote the shortest.
        items: {minimum: 1, type: integer}
        maxItems: 10
        minItems: 1
        title: Top
        type: array
        uniqueItems: true
      t: {default: 1.96, description: The t statistic that counts as progression.,
        minimum: 0, title: T, type: number}
      splits: {default: 10, description: How many times shared individuals are divided
          between the two sides., maximum: 1000, minimum: 2, title: Splits, type: integer}
      shuffles: {default: 40, description: How many times the discovery is repeated
          on permuted labels., maximum: 1000, minimum: 20, title: Shuffles, type: integer}
      shared_ids: {default: true, description: An id in two cohorts means one sample
          or patient. Set false if both just count from `S1`., title: Shared Ids,
        type: boolean}
    required: [discovery, later]
    title: ProgressionSettings
    type: object
  PromotersSettings:
    additionalProperties: false
    properties:
      group:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        description: The column of subtypes.
        title: Group
      levels:
        anyOf:
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 2
          type: array
        - {type: 'null'}
        default: null
        description: From 2 to 12 levels, with three samples each; by default all.
        title: Levels
      where:
        additionalProperties:
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        default: {}
        description: A row filter, as in a comparison.
        title: Where
        type: object
      upstream: {default: 2000, description: 'The promoter''s bp before the start
          site, along the gene''s strand. Y is left out.', maximum: 50000, minimum: 0,
        title: Upstream, type: integer}
      downstream: {default: 200, description: Its bp after the start site., maximum: 50000,
        minimum: 0, title: Downstream, type: integer}
      min_probes: {default: 3, description: Promoters with fewer testable probes are
          not tested., minimum: 1, title: Min Probes, type: integer}
      alpha: {default: 0.05, description: The level of every test., exclusiveMinimum: 0,
        maximum: 1, title: Alpha, type: number}
      delta: {default: 0.2, description: The difference in trimean that a probe must
          exceed., maximum: 1, minimum: 0, title: Delta, type: number}
      min_passing: {default: 2, description: How many of a promoter's probes must
          pass., minimum: 1, title: Min Passing, type: integer}
      passing_share: {default: 0.25, description: What share of them must pass., maximum: 1,
        minimum: 0, title: Passing Share, type: number}
      cohort: {description: The cohort's name., minLength: 1, title: Cohort, type: string}
      permutations:
        anyOf:
        - {maximum: 1000, minimum: 20, type: integer}
        - {type: 'null'}
        default: null
        description: Permutations of the labels; by default 100, or 40 on a whole
          array.
        title: Permutations
      replicate:
        default: []
        description: Other cohorts, on any platform, with the same `group` column
          and at least one level.
        items: {minLength: 1, type: string}
        title: Replicate
        type: array
        uniqueItems: true
      regions:
        additionalProperties: {minLength: 1, type: string}
        default: {}
        description: '`{caller: BED file}`: other callers'' regions, to overlap with
          the calls.'
        title: Regions
        type: object
      loci: {default: 6, description: How many top promoters are drawn., maximum: 20,
        minimum: 1, title: Loci, type: integer}
    required: [group, cohort]
    title: PromotersSettings
    type: object
  PublishedSettings:
    additionalProperties: false
    properties:
      source: {description: The paper., minLength: 1, title: Source, type: string}
      notes:
        default: []
        description: Departures from it.
        items: {minLength: 1, type: string}
        title: Notes
        type: array
      figures:
        description: The figures to set beside the run's.
        items: {$ref: '#/$defs/Figure'}
        minItems: 1
        title: Figures
        type: array
    required: [source, figures]
    title: PublishedSettings
    type: object
  RegionSets:
    additionalProperties: false
    properties:
      upstream: {default: 2000, description: 'The promoter''s bp before the start
          site, along the gene''s strand. Y is left out.', maximum: 50000, minimum: 0,
        title: Upstream, type: integer}
      downstream: {default: 200, description: Its bp after the start site., maximum: 50000,
        minimum: 0, title: Downstream, type: integer}
      promoters: {default: false, description: Tests a window around each start site
          in the annotation's `tss`., title: Promoters, type: boolean}
      islands: {default: false, description: 'Tests runs of island probes, ended by
          any other probe or a gap over 1,000 bases.', title: Islands, type: boolean}
      bed:
        additionalProperties: {minLength: 1, type: string}
        default: {}
        description: '`NAME: FILE` for each further set. One named `islands` replaces
          the runs.'
        title: Bed
        type: object
      min_probes: {default: 2, description: 'The fewest testable probes in a region.
          The most is 2,000.', maximum: 100, minimum: 1, title: Min Probes, type: integer}
      agreement: {default: 0.8, description: The least agreement in direction under
          Brown's method; 0.5 turns it off., maximum: 1, minimum: 0.5, title: Agreement,
        type: number}
    title: RegionSets
    type: object
  RegionsSettings:
    additionalProperties: false
    properties:
      group:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: The sheet's column of groups.
        title: Group
      reference:
        anyOf:
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: The reference level, or a list to pool.
        title: Reference
      case:
        anyOf:
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: The case level, or a list to pool. Effects are case minus reference.
        title: Case
      exposure:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: 'In place of `group`: a numeric column.'
        title: Exposure
      covariates:
        default: []
        description: Columns to adjust for. Samples that lack a value are left out
          and listed.
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        title: Covariates
        type: array
      covariate_types:
        additionalProperties:
          enum: [factor, number]
          type: string
        default: {}
        description: As the cohort's `column_types`, for this analysis alone.
        title: Covariate Types
        type: object
      paired: {default: false, description: 'Keeps the patients with one sample on
          each side, and tests means within pairs.', title: Paired, type: boolean}
      where:
        additionalProperties:
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        default: {}
        description: '`{column: level}` or `{column: [levels]}`: keeps the samples
          that match in every column.'
        title: Where
        type: object
      strata:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: A column, such as the batch, within whose levels labels are permuted.
          It adjusts no test.
        title: Strata
      cohort: {description: The cohort's name., minLength: 1, title: Cohort, type: string}
      levels:
        anyOf:
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 2
          type: array
        - {type: 'null'}
        default: null
        description: 'In place of `reference` and `case`: several groups, tested at
          once.'
        title: Levels
      methods:
        anyOf:
        - items:
            enum: [bartlett, ievora, diffvar, joint, gamlss, limma, f_test, brown_forsythe,
              welch, brunner_munzel]
            type: string
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: By default those of the first six that the design allows.
        title: Methods
      permutations:
        anyOf:
        - {maximum: 10000, minimum: 0, type: integer}
        - {type: 'null'}
        default: null
        description: At least 20, or 0 for none and nothing significant. By default
          200 to 2,000, by size.
        title: Permutations
      fdr: {default: 0.05, description: The permutation FDR at which a selected probe
          is significant., exclusiveMinimum: 0, maximum: 1, title: Fdr, type: number}
      overlap_top:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: The length of the lists in `overlap.tsv`; by default a tenth
          of the probes, up to 10,000.
        title: Overlap Top
      bartlett:
        $ref: '#/$defs/BartlettOptions'
        default: {q: 0.05, adjust: storey, scale: beta}
      ievora:
        $ref: '#/$defs/IevoraOptions'
        default: {q: 0.001, adjust: storey, t_p: 0.05}
      diffvar:
        $ref: '#/$defs/DiffVarOptions'
        default: {q: 0.05, adjust: bh, var_ratio: null, deviation: absolute, centring: all,
          trend: true, robust: true}
      joint:
        $ref: '#/$defs/Options'
        default: {q: 0.05, adjust: storey}
      gamlss:
        $ref: '#/$defs/Options'
        default: {q: 0.05, adjust: storey}
      limma:
        $ref: '#/$defs/LimmaOptions'
        default: {q: 0.05, adjust: bh, delta_beta: null, treat: 0.0, trend: false,
          robust: false}
      f_test:
        $ref: '#/$defs/ClassicalVarianceOptions'
        default: {q: 0.05, adjust: bh, scale: m}
      brown_forsythe:
        $ref: '#/$defs/ClassicalVarianceOptions'
        default: {q: 0.05, adjust: bh, scale: m}
      welch:
        $ref: '#/$defs/ClassicalOptions'
        default: {q: 0.05, adjust: bh, scale: beta}
      brunner_munzel:
        $ref: '#/$defs/ClassicalOptions'
        default: {q: 0.05, adjust: bh, scale: beta}
      regions:
        anyOf:
        - {$ref: '#/$defs/RegionSets'}
        - {type: 'null'}
        default: null
        description: Also tests [promoters, islands or BED regions](regions.md).
    required: [cohort]
    title: RegionsSettings
    type: object
  Scatter:
    additionalProperties: false
    properties:
      samples_per_job: {default: 200, description: For normalisation., minimum: 1,
        title: Samples Per Job, type: integer}
      samples_per_range: {default: 500, description: For permutations., minimum: 1,
        title: Samples Per Range, type: integer}
    title: Scatter
    type: object
  Search:
    additionalProperties: false
    properties:
      seeds: {default: 100, description: Searches start from this many genes with
          the largest |t|., maximum: 1000, minimum: 1, title: Seeds, type: integer}
      permutations: {default: 1000, description: 'Repeats of seeding and search on
          permuted genes; as many, up to 200, on permuted samples.', maximum: 10000,
        minimum: 20, title: Permutations, type: integer}
      min_genes: {default: 10, description: 'Smaller modules are listed in `searches.tsv`,
          but not tested.', minimum: 3, title: Min Genes, type: integer}
      max_genes: {default: 99, description: Likewise for larger ones., maximum: 500,
        minimum: 3, title: Max Genes, type: integer}
      later:
        default: []
        description: Comparisons whose groups join the heat maps, from any cohort.
        items: {minLength: 1, type: string}
        title: Later
        type: array
        uniqueItems: true
    title: Search
    type: object
  SimulatedSize:
    additionalProperties: false
    properties:
      probes: {default: 5000, description: Probes in all., maximum: 2000000, minimum: 100,
        title: Probes, type: integer}
      controls: {default: 50, description: Individuals who give a normal sample.,
        maximum: 5000, minimum: 3, title: Controls, type: integer}
      patients: {default: 42, description: Individuals who each give an adjacent and
          a tumour sample., maximum: 5000, minimum: 3, title: Patients, type: integer}
    title: SimulatedSize
    type: object
  SimulationSettings:
    additionalProperties: false
    properties:
      study:
        description: Which simulation. It decides the other keys' defaults.
        enum: [variability, diffvar, methylight, planner]
        title: Study
        type: string
      runs:
        anyOf:
        - {maximum: 100000, minimum: 2, type: integer}
        - {type: 'null'}
        default: null
        description: Data sets for each scenario.
        title: Runs
      samples:
        anyOf:
        - items: {maximum: 2000, minimum: 5, type: integer}
          maxLength: 20
          minLength: 1
          type: array
          uniqueItems: true
        - {type: 'null'}
        default: null
        description: Sizes of each group.
        title: Samples
      probes:
        anyOf:
        - {maximum: 100000, minimum: 100, type: integer}
        - {type: 'null'}
        default: null
        description: A run may hold 25 million values.
        title: Probes
      cohort:
        anyOf:
        - {minLength: 1, type: string}
        - {type: 'null'}
        default: null
        description: The cohort whose samples are the noise. The planner needs it,
          and `diffvar` can use it.
        title: Cohort
      where:
        anyOf:
        - additionalProperties:
            items:
              anyOf:
              - {type: string}
              - {type: integer}
              - {type: number}
              - {type: boolean}
            minItems: 1
            type: array
          type: object
        - {type: 'null'}
        default: null
        description: 'Chooses those samples: one kind of tissue, from at least 10
          individuals.'
        title: Where
      effect:
        anyOf:
        - {exclusiveMinimum: 0, maximum: 0.9, type: number}
        - {type: 'null'}
        default: null
        description: A carrier's change in β, towards the probe's opposite state.
        title: Effect
      carriers:
        anyOf:
        - {exclusiveMinimum: 0, maximum: 1, type: number}
        - {type: 'null'}
        default: null
        description: Each case's chance to carry it, at each planted probe. 1 is a
          plain shift.
        title: Carriers
      affected:
        anyOf:
        - {exclusiveMinimum: 0, maximum: 0.5, type: number}
        - {type: 'null'}
        default: null
        description: The share of probes that are planted. Fewer need more samples.
        title: Affected
      power:
        anyOf:
        - {exclusiveMinimum: 0, maximum: 1, type: number}
        - {type: 'null'}
        default: null
        description: The share of planted probes that you want to find.
        title: Power
      methods:
        anyOf:
        - items:
            enum: [bartlett, ievora, diffvar, joint, gamlss, limma, f_test, brown_forsythe,
              welch, brunner_munzel]
            type: string
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: For the planner, as in a comparison.
        title: Methods
      permutations:
        anyOf:
        - {maximum: 2000, minimum: 20, type: integer}
        - {type: 'null'}
        default: null
        description: As in a comparison.
        title: Permutations
    required: [study]
    title: SimulationSettings
    type: object
  Survival:
    additionalProperties: false
    properties:
      time:
        description: The column of follow-up times; or two, for the events and for
          the censored.
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        maxItems: 2
        minItems: 1
        title: Time
        type: array
      event:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        description: The column of status.
        title: Event
      event_levels:
        anyOf:
        - items:
            anyOf:
            - {type: string}
            - {type: integer}
            - {type: number}
            - {type: boolean}
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: The values that mean an event.
        title: Event Levels
      covariates:
        default: []
        description: Columns for a second, adjusted Cox model.
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        title: Covariates
        type: array
    required: [time, event]
    title: Survival
    type: object
  Wells:
    additionalProperties: false
    properties:
      target:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        description: The column that names the reaction.
        title: Target
      ct:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: The column of Ct readings. Beside `quantity`, it only marks wells
          with no signal.
        title: Ct
      quantity:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: The column of quantities.
        title: Quantity
      control:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        description: The reaction that measures input DNA.
        title: Control
      methylated_reference:
        description: The id of the fully methylated sample, or several.
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        minItems: 1
        title: Methylated Reference
        type: array
      plate:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: A column. Each plate then has its own curves and needs its own
          reference.
        title: Plate
      standard_quantity:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: The column of the standards' known amounts.
        title: Standard Quantity
      task:
        anyOf:
        - {type: string}
        - {type: integer}
        - {type: number}
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: A column that says `Standard` or `NTC`. Without it, a known amount
          marks a standard.
        title: Task
      curves:
        additionalProperties: {$ref: '#/$defs/Curve'}
        default: {}
        description: '`{ALU: {slope: -3.3, intercept: 26}}` overrides a target''s
          standards.'
        title: Curves
        type: object
      slope:
        anyOf:
        - {maximum: -1, minimum: -10, type: number}
        - {type: 'null'}
        default: null
        description: For targets with neither standards nor a curve.
        title: Slope
      blanks:
        default: [NTC]
        description: Ids of wells without template. The report notes a signal in one.
        items:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: number}
          - {type: boolean}
        title: Blanks
        type: array
      max_ct:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: null
        description: A later Ct counts as no signal.
        title: Max Ct
    required: [target, control, methylated_reference]
    title: Wells
    type: object
additionalProperties: false
description: A methvar study. Paths are relative to the working directory.
properties:
  seed: {default: 1, description: Seeds every permutation and split. The tables do
      not depend on the number of cores., minimum: 0, title: Seed, type: integer}
  outdir: {default: results, description: 'The folder for all results. It [knows what
      made it](reruns.md).', minLength: 1, title: Outdir, type: string}
  cache: {default: resources/downloads, description: 'Keeps downloads, so that a rerun
      needs no network. Studies can share one.', minLength: 1, title: Cache, type: string}
  geo_url: {default: 'https://ftp.ncbi.nlm.nih.gov/geo', description: 'A mirror of
      GEO: the folder that holds `series/` and `platforms/`.', pattern: '^https?://\S+$',
    title: Geo Url, type: string}
  annotation_url: {default: 'https://github.com/zhou-lab', description: A mirror of
      the Zhou lab's annotation repository., pattern: '^https?://\S+$', title: Annotation
      Url, type: string}
  reactome_url: {default: 'https://reactome.org/download/current', description: 'A
      mirror of Reactome, for [enrichment](enrichment.md#files).', pattern: '^https?://\S+$',
    title: Reactome Url, type: string}
  string_url: {default: 'https://stringdb-downloads.org/download', description: A
      mirror of STRING., pattern: '^https?://\S+$', title: String Url, type: string}
  hgnc_url: {default: 'https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv',
    description: A mirror of HGNC's table of gene symbols., pattern: '^https?://\S+$',
    title: Hgnc Url, type: string}
  scatter:
    $ref: '#/$defs/Scatter'
    default: {samples_per_job: 200, samples_per_range: 500}
    description: When a large cohort's steps are [split into jobs](cluster.md#scatter).
  cohorts:
    default: {}
    patternProperties:
      ^\w[\w.-]{0,79}$: {$ref: '#/$defs/CohortSettings'}
    title: Cohorts
    type: object
  published:
    default: {}
    patternProperties:
      ^\w[\w.-]{0,79}$: {$ref: '#/$defs/PublishedSettings'}
    title: Published
    type: object
  comparisons:
    default: {}
    patternProperties:
      ^\w[\w.-]{0,79}$: {$ref: '#/$defs/RegionsSettings'}
    title: Comparisons
    type: object
  enrichment:
    default: {}
    patternProperties:
      ^\w[\w.-]{0,79}$: {$ref: '#/$defs/ModulesSettings'}
    title: Enrichment
    type: object
  progression:
    default: {}
    patternProperties:
      ^\w[\w.-]{0,79}$: {$ref: '#/$defs/ProgressionSettings'}
    title: Progression
    type: object
  field_defects:
    default: {}
    patternProperties:
      ^\w[\w.-]{0,79}$: {$ref: '#/$defs/FieldDefectsSettings'}
    title: Field Defects
    type: object
  promoters:
    default: {}
    patternProperties:
      ^\w[\w.-]{0,79}$: {$ref: '#/$defs/PromotersSettings'}
    title: Promoters
    type: object
  classifiers:
    default: {}
    patternProperties:
      ^\w[\w.-]{0,79}$: {$ref: '#/$defs/ClassifierSettings'}
    title: Classifiers
    type: object
  methylight:
    default: {}
    patternProperties:
      ^\w[\w.-]{0,79}$: {$ref: '#/$defs/MethylightSettings'}
    title: Methylight
    type: object
  simulations:
    default: {}
    patternProperties:
      ^\w[\w.-]{0,79}$: {$ref: '#/$defs/SimulationSettings'}
    title: Simulations
    type: object
title: Study
type: object
