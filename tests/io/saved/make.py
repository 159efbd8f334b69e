"""Writes this folder's workbooks, all simulated. Needs xlwt and XlsxWriter."""

from datetime import date

import xlsxwriter
import xlwt

book = xlwt.Workbook()
hidden, cells = book.add_sheet("lists"), book.add_sheet("samples")
hidden.visibility = 1
for at in range(4):
    hidden.write(at // 2, at % 2, "old")
rows = [
    ["sample", "group", "age", "smoker"],
    ["S1", None, 52, True],
    [7, None, 47.5, False],
    ["Sé3", "b", None, None],
]
for line, row in enumerate(rows):
    for column, cell in enumerate(row):
        if cell is not None:
            cells.write(line, column, cell)
cells.write_merge(1, 2, 1, 1, "a")
cells.row(3).set_cell_error(2, "#DIV/0!")
cells.write(0, 4, "day")
cells.write(1, 4, date(2020, 1, 31), xlwt.easyxf(num_format_str="DD/MM/YYYY"))
book.save("sheet.xls")

book = xlwt.Workbook()
cells = book.add_sheet("betas")
rows = [
    ["probe", "S1", "S10", "S2", "Sé3"],
    ["cg1", 0.1, 0.2, 0.3, 0.4],
    ["cg2", 0.5, "", 0, 1],
    ["cg3", 0.25, 0.5, 0.75, 0.125],
]
for line, row in enumerate(rows):
    for column, cell in enumerate(row):
        cells.write(line, column, cell)
book.save("matrix.xls")

with xlsxwriter.Workbook("formula.xlsx") as book:
    cells = book.add_worksheet()
    for line, row in enumerate([["sample", "age"], ["S1", 52], ["S2", "=B2+1"]]):
        cells.write_row(line, 0, row)
