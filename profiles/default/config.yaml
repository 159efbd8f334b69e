# Snakemake applies this to every run. The records in `outdir` say what is outdated or unfinished,
# so those in .snakemake/ are not heeded.
rerun-triggers: mtime
ignore-incomplete: true
# methvar locks `outdir` itself, in a way that ends with the process.
nolock: true
# The default starts a solver each time that a job ends.
scheduler: greedy
