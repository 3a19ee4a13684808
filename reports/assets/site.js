// Filtering and sorting of the matrix. Without this script the table is still complete.
"use strict";

const ORDER = ["single", "mixture", "proved", "partly", "refuted", "unknown", "undecided", "undefined", "beyond"];
const NAME = 0, FORMULA = 1, KIND = 2;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function menu(name, label, options) {
  return element("select", { name, ariaLabel: label }, ...options.map(([value, text]) => new Option(text, value)));
}

const markOf = (row, column) => (row.cells[column] ?? row.lastElementChild).querySelector(".mark")?.classList[1];

function addFilters(table, heads, rows) {
  const kinds = new Map(rows.map((row) => [markOf(row, KIND), row.cells[KIND].textContent]));
  const properties = heads.map((head, column) => [column, head.textContent]).slice(KIND + 1);
  const search = element("input", { type: "search", name: "search", placeholder: "Search by name", ariaLabel: "Search by name" });
  const kind = menu("kind", "What is optimal", [["", "Single arm or mixture"], ...kinds]);
  const property = menu("property", "Property", [["", "Any property"], ...properties]);
  const verdict = menu("verdict", "Verdict", [
    ["proved", "proved"], ["refuted partly", "refuted"], ["partly", "proved in part"], ["unknown", "unknown"],
  ]);
  const count = element("output", { className: "aside" });
  const filters = element("div", { className: "filters" }, search, kind, property, verdict, count);

  function update() {
    const terms = search.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const file = row.querySelector("a").pathname.split("/").pop().replace(/\.html$/, "");
      const name = `${row.cells[NAME].textContent} ${file}`.toLowerCase();
      row.hidden = !(
        terms.every((term) => name.includes(term)) &&
        (!kind.value || markOf(row, KIND) === kind.value) &&
        (!property.value || verdict.value.split(" ").includes(markOf(row, property.value)))
      );
    }
    verdict.disabled = !property.value;
    count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
  }
  filters.addEventListener("input", update);
  table.parentElement.before(filters);
  update();
}

function addSorting(table, heads, rows) {
  heads.forEach((head, column) => {
    if (column === FORMULA) return;
    const key = (row) => column === NAME ? row.cells[NAME].textContent : String(ORDER.indexOf(markOf(row, column)));
    const button = element("button", { type: "button", title: "Sort" }, ...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      const sign = head.ariaSort === "ascending" ? -1 : 1;
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = sign > 0 ? "ascending" : "descending";
      table.tBodies[0].append(...[...rows].sort((a, b) => sign * key(a).localeCompare(key(b), "en")));
    });
  });
}

for (const table of document.querySelectorAll("table.matrix")) {
  const heads = [...table.tHead.rows[0].cells], rows = [...table.tBodies[0].rows];
  addFilters(table, heads, rows);
  addSorting(table, heads, rows);
}
