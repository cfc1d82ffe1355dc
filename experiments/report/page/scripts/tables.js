// Text and tables. Strings become text nodes, never markup.

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {(Node | string)[]} children */
function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const WORD_HEADINGS = ["method", "against", "held out", "steps", "final selection", "finding"];

/** @param {string} method */
function methodBadge(method) {
  const svg = d3.create("svg").attr("viewBox", "-8 -8 16 16").attr("width", 14).attr("height", 14);
  svg.append(() => keyMark({ label: method, ...lookOf(method) }).node());
  return /** @type {SVGSVGElement} */ (svg.node());
}

/** The number that a cell starts with; "< 0.001" comes before 0.001. @param {string} cell */
function numberIn(cell) {
  return cell.startsWith("<") ? 0 : parseFloat(cell.replaceAll(",", "").replace("inf", "Infinity"));
}

/** A table that a click on a heading sorts. Cells without a figure stay last.
 * @param {Cells} cells @param {number[]} best */
function sortableTable([headings, ...rows], caption = "", best = []) {
  const classOf = headings.map((heading) => (WORD_HEADINGS.includes(heading) ? "words" : ""));
  const lines = rows.map((row, i) => {
    const cells = row.map((cell, j) =>
      element("td", classOf[j], headings[j] === "method" ? methodBadge(cell) : "", cell),
    );
    return element("tr", best.includes(i) ? "best" : "", ...cells);
  });
  const body = element("tbody", "", ...lines);
  const heads = headings.map((heading, j) => {
    const head = element("th", classOf[j], element("button", "", heading));
    head.onclick = () => {
      const rising = head.ariaSort !== "ascending";
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = rising ? "ascending" : "descending";
      const keys = rows.map((row) => (classOf[j] ? row[j].toLowerCase() : numberIn(row[j])));
      const order = rising ? d3.ascending : d3.descending;
      body.append(...d3.sort(keys.keys(), (a, b) => order(keys[a], keys[b])).map((i) => lines[i]));
    };
    return head;
  });
  const head = element("thead", "", element("tr", "", ...heads));
  return element("div", "scrolls", element("table", "", element("caption", "", caption), head, body));
}

/** @param {string} title @param {Node[]} content */
function folded(title, ...content) {
  return element("details", "", element("summary", "", title), ...content);
}

/** Nothing if there are only headings. @param {string} title @param {Cells} cells @param {string} caption */
function foldedTable(title, cells, caption) {
  return cells.length > 1 ? [folded(title, sortableTable(cells, caption))] : [];
}

/** @type {Record<string, string>} */
const GLOSSARY = {
  "held-out": "the score on rows that the search never saw",
  spread: "its deviation over the splits",
  search: "the score that guided the search",
  optimism: "how much better that is than the held-out one",
  features: "how many a search kept, on average over the splits; the final search, on all rows, may keep another number",
  stability: "1 if every split chose the same features, and about 0 for random choices",
  evaluations: "the subsets scored by all of a method's searches",
  model: "the one that the final search chose",
  deviation: "that of the score over the runs",
  bias: "the mean of predicted less actual",
  sep: "the standard error of prediction",
  rpd: "the target's deviation over that error",
};

/** @param {string[]} headings */
function glossaryOf(headings) {
  const entries = headings.flatMap((heading) => (GLOSSARY[heading] ? [`${heading}: ${GLOSSARY[heading]}.`] : []));
  return element("p", "note glossary", ...entries.map((entry) => element("span", "", entry)));
}

/** @param {Summary} summary @param {Node[]} answer what stands between the two */
function verdictAndTable({ caption, rows, best, verdict }, ...answer) {
  return [
    element("ul", "verdict", ...verdict.map((line) => element("li", "", line))),
    ...answer,
    ...(rows.length > 1 ? [sortableTable(rows, caption, best), glossaryOf(rows[0])] : []),
  ];
}
