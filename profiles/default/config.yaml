# Snakemake applies this to every run, so that a killed one needs no flag to go on.
rerun-incomplete: true
# methvar locks `outdir` itself, in a way that ends with the process.
nolock: true
