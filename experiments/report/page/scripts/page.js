// The order of the page.

/** Nothing if there is no content. @param {string} title @param {Node[]} content */
function titled(title, content) {
  return content.length ? [element("h3", "", title), ...content] : [];
}

/** @param {DataSet} data */
function dataSetSection(data) {
  const { summary, metrics, pairs, splits, features, sizes, selections, reading } = data.tables;
  const facts = reading.flatMap(([term, text]) => [element("dt", "", term), element("dd", "", text)]);
  const verdict = verdictAndTable(summary, ...(data.methods.length ? [selectionBox(data.methods)] : []));
  const curve = [
    ...figuresOf([heldOutSizesChart(data)], data.name),
    ...foldedTable("Held-out score for each number of features", sizes, `${metricLabel(data)} by ${sizeLabel(data)}`),
  ];
  return element(
    "section",
    "",
    element("h2", "", summary.title),
    ...(summary.advice ? [adviceBox(summary.advice), ...curve, ...titled("The methods", verdict)] : [...verdict, ...curve]),
    ...figuresOf([splitsChart(data), differencesChart(data)], data.name),
    ...(splits ? foldedTable(splits.title, splits.rows, splits.caption) : []),
    ...foldedTable(
      "Every comparison",
      pairs,
      `${metricLabel(data)}: the first method's held-out score less the second's`,
    ),
    ...foldedTable("Other metrics", metrics, "on the held-out rows"),
    ...titled("The searches", figuresOf(searchCharts(data), data.name)),
    ...titled("The features", [
      ...(selections.length > 1 ? [sortableTable(selections, "what each method's final search chose")] : []),
      ...features.flatMap(/** @returns {HTMLElement[]} */ ({ title, rows, caption }, i) =>
        i ? foldedTable(title, rows, caption) : [sortableTable(rows, `${title}. ${caption}`)],
      ),
      ...figuresOf(featureCharts(data), data.name),
    ]),
    ...titled("Components", figuresOf([sharesChart(data), projectionChart(data)], data.name)),
    ...titled(
      "Held-out predictions",
      figuresOf([...curveCharts(data), ...survivalCharts(data), ...predictionCharts(data)], data.name),
    ),
    ...titled("How the data was read", [element("dl", "", ...facts)]),
  );
}

/** @param {Overall} overall @param {string} name */
function overallSection(overall, name) {
  return element(
    "section",
    "",
    element("h2", "", overall.summary.title),
    ...verdictAndTable(overall.summary),
    ...figuresOf([ranksChart(overall)], name),
    ...foldedTable("Every comparison", overall.pairs, "data sets won by the first method, with Wilcoxon's test"),
  );
}

/** @param {Study} study */
function showStudy(study) {
  document.title = `${study.name} – pare`;
  study.methods.forEach((name, i) => methodLooks.set(name, lookAt(METHOD_COLOURS, i)));
  const sections = study.datasets.map(dataSetSection);
  /** @type {[string, Element][]} */
  const places =
    sections.length > 1
      ? sections.map((section, i) => [study.datasets[i].name, section])
      : [...sections[0].querySelectorAll("h2, h3")].map((title, i) => [i ? `${title.textContent}` : "Answer", title]);
  document
    .querySelector("main")
    ?.append(
      element("h1", "", study.name),
      navigationBar(places, study.methods),
      ...(study.overall ? [overallSection(study.overall, study.name)] : []),
      ...sections,
      element(
        "section",
        "",
        element("h2", "", "The experiment"),
        element("p", "", `Run by pare ${study.version}.`),
        ...study.notes.map((note) => element("p", "note", note)),
        folded("With every default filled in", element("pre", "", study.experiment.join("\n"))),
      ),
    );
}

addEventListener("DOMContentLoaded", () => showStudy(JSON.parse(document.getElementById("report")?.textContent ?? "")));

addEventListener("beforeprint", () => {
  for (const draw of undrawn.values()) draw();
  const closed = [...document.querySelectorAll("details")].filter((details) => !details.open);
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
