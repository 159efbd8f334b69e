"""A simulated qPCR export whose PMR values are known."""

import numpy as np
import pandas as pd

CURVES = {"ALU": (-3.3, 26.0), "MLH1": (-3.5, 38.0)}
WELLS = {
    "target": "Target Name",
    "ct": "CT",
    "control": "ALU",
    "methylated_reference": "SssI",
    "standard_quantity": "Quantity",
    "task": "Task",
}
TRUE_PMR = {"A1": 0, "A2": 5, "A3": 12, "A4": 20, "B1": 40, "B2": 55, "B3": 80, "B4": 150}
GENOMES = dict(zip(TRUE_PMR, (300, 20, 8, 150, 60, 400, 33, 2), strict=True))


def well(sample, target, copies, task="UNKNOWN", status=""):
    slope, intercept = CURVES[target]
    return {
        "Sample Name": sample,
        "Target Name": target,
        "Task": task,
        "CT": f"{intercept + slope * np.log10(copies):.8f}" if copies else "Undetermined",
        "Quantity": copies if task == "STANDARD" else "",
        "status": status,
    }


def export():
    """In the reference, the marker reads half of what the control reaction does."""
    rows = [well("", target, copies, "STANDARD") for target in CURVES for copies in (10, 100, 1000)]
    rows += [well("water", target, 0, "NTC") for target in CURVES]
    rows += [well("SssI", "ALU", 1000), well("SssI", "MLH1", 500)]
    for sample, pmr in TRUE_PMR.items():
        status = "normal" if sample < "B" else "tumour"
        for error in (0.9, 1.1):
            copies = {"ALU": GENOMES[sample], "MLH1": GENOMES[sample] * pmr / 200}
            rows += [well(sample, name, error * copies[name], status=status) for name in CURVES]
    table = pd.DataFrame(rows)
    table.insert(0, "Well", range(1, len(table) + 1))
    return table
