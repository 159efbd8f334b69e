"""Time and memory of reading a simulated 450K matrix in each format. Needs Rscript, and Linux.

python -m benchmarks.formats [SAMPLES]
"""

import multiprocessing
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

from methvar.io.matrix.blocks import matrix_blocks
from methvar.io.matrix.layout import read_layout
from methvar.io.sheet import Sheet

PROBES = 485_512
_AS_RDS = """
m <- matrix(readBin("values", "double", {n} * {probes}), {probes})
dimnames(m) <- list(sprintf("cg%08d", seq_len({probes}) - 1), paste0("S", seq_len({n})))
saveRDS(m, "by_probe.rds")
saveRDS(t(m), "by_sample.rds")
"""


def write(folder: Path, samples: list[str]) -> None:
    values = np.random.default_rng(0).random((len(samples), PROBES)).round(6)
    probes = [f"cg{at:08}" for at in range(PROBES)]
    table = pa.table([probes, *values], ["probe", *samples])
    csv.write_csv(table, folder / "by_probe.csv", csv.WriteOptions(quoting_style="none"))
    parquet.write_table(table, folder / "by_probe.parquet")
    turned = pa.table([samples, *np.ascontiguousarray(values.T)], ["sample", *probes])
    parquet.write_table(turned, folder / "by_sample.parquet")
    (folder / "by_file").mkdir()
    as_gdc = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    with (folder / "by_sample.csv").open("w") as rows:
        print("sample", *probes, sep=",", file=rows)
        for sample in samples:
            print(",".join([sample, *table[sample].cast(pa.string()).to_pylist()]), file=rows)
            csv.write_csv(table.select(["probe", sample]), folder / f"by_file/{sample}.txt", as_gdc)
    values.tofile(folder / "values")
    script = _AS_RDS.format(n=len(samples), probes=PROBES)
    subprocess.run(["Rscript", "-"], input=script, text=True, cwd=folder, check=True)


def read(path: Path, samples: list[str]) -> None:
    start = time.process_time()
    layout = read_layout(path, Sheet(pd.DataFrame(index=samples), "the sheet"))
    total = sum(planes["betas"].sum(dtype=float) for _, planes in matrix_blocks(layout))
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    print(f"{path.name:18} {time.process_time() - start:5.1f} s {peak:5.0f} MB, sum {total:.1f}")


def main() -> None:
    ids = [f"S{at + 1}" for at in range(int(sys.argv[1]) if sys.argv[1:] else 100)]
    with TemporaryDirectory() as scratch:
        write(Path(scratch), ids)
        for file in sorted(Path(scratch).glob("by_*")):
            reader = multiprocessing.get_context("spawn").Process(target=read, args=(file, ids))
            reader.start()
            reader.join()


if __name__ == "__main__":
    main()
