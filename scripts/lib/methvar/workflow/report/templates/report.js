// Makes the tables sortable and searchable. Without it they stay readable, in their first order.
"use strict";
const FEWEST_TO_SORT = 3, FEWEST_TO_SEARCH = 7;
const collator = new Intl.Collator("en", { numeric: true });
const isMissing = (text) => text === "" || text === "NA";
const folded = (text) =>
  text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("−", "-").toLowerCase();

// The number that a cell starts with, as in 1,200, −0.5, < 1e-300, 12% or 0.9 (0.8–1.0); else NaN.
function leadingNumber(text) {
  const plain = folded(text).replace(/(\d),(?=\d{3})/g, "$1").replace(/^[<>≤≥]\s*/, "");
  const found = plain.match(/^[-+]?(\d+(\.\d+)?(e[-+]?\d+)?|inf)(?=$|[\s%,])/);
  return found ? Number(found[0].replace("inf", "Infinity")) : NaN;
}

function sorted(rows, column, sign) {
  const cells = rows.map((row) => {
    const text = row.cells[column]?.textContent.trim() ?? "";
    return { row, text, number: leadingNumber(text) };
  });
  const known = cells.filter((cell) => !isMissing(cell.text));
  const numeric = known.every((cell) => !Number.isNaN(cell.number));
  known.sort((a, b) => sign * (numeric ? a.number - b.number : collator.compare(a.text, b.text)));
  return [...known, ...cells.filter((cell) => isMissing(cell.text))].map((cell) => cell.row);
}

function makeSortable(table, rows) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    if (!heading.textContent) return;
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    // Ascending, descending, then the first order again.
    button.addEventListener("click", () => {
      const before = heading.getAttribute("aria-sort");
      const sign = before === null ? 1 : before === "ascending" ? -1 : 0;
      for (const other of headings) other.removeAttribute("aria-sort");
      if (sign) heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      table.tBodies[0].append(...(sign ? sorted(rows, column, sign) : rows));
    });
  });
}

function makeSearchable(table, rows) {
  const [bar, input, status] = ["div", "input", "output"].map((tag) => document.createElement(tag));
  const texts = rows.map((row) => folded([...row.cells].map((cell) => cell.textContent).join(" ")));
  bar.className = "search";
  input.type = "search";
  input.placeholder = input.ariaLabel = "Search this table";
  input.addEventListener("input", () => {
    const words = folded(input.value).split(/\s+/);
    rows.forEach((row, at) => (row.hidden = !words.every((word) => texts[at].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    status.value = input.value ? `${shown} of ${rows.length} rows` : "";
  });
  bar.append(input, status);
  table.parentElement.before(bar);
}

for (const table of document.querySelectorAll(".table > table")) {
  const rows = [...table.tBodies[0].rows];
  if (rows.length >= FEWEST_TO_SORT) makeSortable(table, rows);
  if (rows.length >= FEWEST_TO_SEARCH) makeSearchable(table, rows);
}

// Paper has nothing to click on.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
