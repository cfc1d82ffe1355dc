// How well held-out scores tell a class from the rest: ROC, precision-recall and calibration curves.

/** @typedef {{label: string, curves: ClassCurves, colour: string, symbol: import("d3").SymbolType}} CurveOwner */
/** @typedef {{x: string, y: string, marks: Markish[], legend: Key[], notes: (string | false)[]}} UnitChart */

const DIAGONAL = [
  [0, 0],
  [1, 1],
];

/** @param {DataSet} data */
function averagingNote(data) {
  return data.pooled
    ? "From the pooled predictions of all splits, as a mean over any runs."
    : "The mean of the curves of all test splits and runs that have rows in and outside the class.";
}

/** @param {DataSet} data @param {CurveOwner[]} owners @returns {UnitChart} */
function rocChart(data, owners) {
  return {
    x: "false positive rate (1 − specificity)",
    y: "sensitivity",
    marks: [
      Plot.line(DIAGONAL, { stroke: GREY, strokeDasharray: "4 3" }),
      owners.map(({ curves, colour }) => Plot.line([[0, 0], ...curves.roc], { stroke: colour, strokeWidth: 2 })),
    ],
    legend: owners.map(({ label, curves, colour }) => ({
      label: `${label}, area ${curves.rocArea.toFixed(3)}`,
      colour,
    })),
    notes: [averagingNote(data), "The dashed line is chance."],
  };
}

/** @param {DataSet} data @param {CurveOwner[]} owners @returns {UnitChart} */
function precisionChart(data, owners) {
  return {
    x: "recall (sensitivity)",
    y: "precision",
    marks: owners.map(({ curves, colour }) =>
      Plot.line(curves.precision, { stroke: colour, strokeWidth: 2, curve: "step-before" }),
    ),
    legend: owners.map(({ label, curves, colour }) => ({
      label: `${label}, average precision ${curves.averagePrecision.toFixed(3)}`,
      colour,
    })),
    notes: [averagingNote(data)],
  };
}

/** @param {DataSet} _ @param {CurveOwner[]} owners @returns {UnitChart} */
function calibrationChart(_, owners) {
  return {
    x: "predicted probability",
    y: "observed share",
    marks: [
      Plot.line(DIAGONAL, { stroke: GREY, strokeDasharray: "4 3" }),
      owners.map(({ curves, colour, symbol }) => [
        Plot.line(curves.calibration, { stroke: colour }),
        Plot.dot(curves.calibration, { fill: colour, symbol, r: (bin) => 2 + 9 * Math.sqrt(bin[2]) }),
      ]),
    ],
    legend: owners.map(({ label, colour, symbol }) => ({ label, colour, symbol })),
    notes: [
      "The predictions of all splits and runs are pooled in ten bins of equal width; a larger point has more rows.",
      "The dashed line is perfect calibration.",
    ],
  };
}

/** A view for each method and class that has such a curve, beside the recommendation's if that has one.
 * @param {DataSet} data @param {"roc" | "precision" | "calibration"} part @param {typeof rocChart} chartOf
 * @returns {View[]} */
function curveViews(data, part, chartOf) {
  const drawn = (/** @type {ClassCurves[]} */ all) => all.filter((curves) => curves[part].length > 0);
  /** @param {Method} method @param {ClassCurves} curves @returns {Drawing} */
  const draw = (method, curves) => {
    const advised = drawn(data.advisedCurves).filter(({ name }) => name === curves.name);
    const same = JSON.stringify(advised) === JSON.stringify([curves]);
    const { x, y, marks, legend, notes } = chartOf(data, [
      { label: shortened(method.name) + (same ? " (recommended)" : ""), curves, ...lookOf(method.name) },
      ...(same ? [] : advised).map((own) => ({ label: "recommendation", curves: own, ...lookAt([INK], 0) })),
    ]);
    const axis = { domain: [0, 1], labelArrow: false, grid: true, inset: 8, ticks: 5 };
    const { classCount } = data.rows;
    return {
      plot: { height: 400, x: { ...axis, label: x }, y: { ...axis, label: y }, r: { type: "identity" }, marks },
      legend,
      notes: [
        classCount > 2 ? `The class ${curves.name} against the rest.` : `The positive class is ${curves.name}.`,
        ...notes,
        advised.length > 0 && "The recommendation was picked on these rows, which flatters it a little.",
        !advised.length && data.advisedCurves.length > 0 && "The recommendation has no such curve.",
        classCount > 2 && thinnedNote(method.curves.length, classCount, "classes"),
      ],
    };
  };
  return data.methods.flatMap((method) =>
    drawn(method.curves).map((curves) => ({
      method: method.name,
      target: data.rows.classCount > 2 ? curves.name : undefined,
      draw: () => draw(method, curves),
    })),
  );
}

/** @param {DataSet} data @returns {Chart[]} */
function curveCharts(data) {
  return [
    { kind: "roc", title: "ROC curve", views: curveViews(data, "roc", rocChart) },
    { kind: "precision", title: "Precision against recall", views: curveViews(data, "precision", precisionChart) },
    { kind: "calibration", title: "Calibration", views: curveViews(data, "calibration", calibrationChart) },
  ];
}
