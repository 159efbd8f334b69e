# `methvar run --profile slurm`. docs/cluster.md says how to add an account and a partition.
# Set no job name: the plugin tracks its jobs by that.
executor: slurm
jobs: 100
# For the steps that stay on the login node: downloads, figures and the report.
local-cores: 2
# Each retry asks for more memory and time.
retries: 2
keep-going: true
# A shared file system may be slow to show one node what another wrote.
latency-wait: 60
