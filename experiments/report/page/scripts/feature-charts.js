// Which features were chosen, how often, and how they relate.

/** @param {NonNullable<DataSet["frequency"]>} frequency @param {number} width @returns {Drawing} */
function frequencyDrawing({ chosen, features: all, rows }, width) {
  const down = namedAxis(rows.map((row) => row.method));
  const marginLeft = Math.max(down.room, 0.7 * namedAxis(all).room);
  const features = all.slice(0, Math.max(3, (width - marginLeft) / 26));
  const across = namedAxis(features);
  const marginBottom = 0.72 * across.room + 10;
  const marks = rows.map(({ method, shares: own }, row) => {
    const shares = own.slice(0, features.length);
    const place = { x: d3.range(shares.length), y: () => row };
    const shade = d3.interpolateRgb("#f7f8f9", lookOf(method).colour);
    return [
      Plot.cell(shares, { ...place, fill: shade }),
      Plot.text(shares, {
        ...place,
        text: (share) => (share ? (100 * share).toFixed(0) : ""),
        fill: (share) => (d3.lab(shade(share)).l < 55 ? "white" : INK),
      }),
    ];
  });
  return {
    plot: {
      height: 4 + 28 * rows.length + marginBottom,
      marginTop: 4,
      marginLeft,
      marginRight: Math.max(4, width - marginLeft - 70 * features.length),
      marginBottom,
      x: { ...across.scale, tickRotate: -45, padding: 0.06 },
      y: { ...down.scale, padding: 0.08 },
      color: { type: "identity" },
      marks,
    },
    notes: [
      "The percentage of the splits on which a method chose a feature. Methods that keep every feature are left out.",
      features.length < chosen &&
        `Thinned to the ${features.length} most chosen, of ${withCommas(chosen)} that were ever chosen.`,
    ],
  };
}

/** @param {NonNullable<DataSet["spectrum"]>} spectrum @param {number} width @returns {Drawing} */
function spectrumDrawing({ first, last, counts, binWidth, places, rows }, width) {
  const quantity = /(^|[^a-z])nm([^a-z]|$)/i.test(first) ? "wavelength" : "number in the name";
  const { scale, room } = namedAxis(rows.map((row) => row.method));
  const strokeWidth = Math.max(1.5, (0.75 * (width - room - 60)) / places.length);
  const marks = rows.map(({ method, shares, kept }, row) => [
    Plot.ruleX(shares, {
      x: places.slice(0, shares.length),
      y1: 0,
      y2: (share) => share,
      fy: () => row,
      stroke: lookOf(method).colour,
      strokeWidth,
    }),
    Plot.dot(kept, { x: (bin) => places[bin], y: 0, dy: 6, fy: () => row, symbol: "triangle", r: 2, fill: INK }),
  ]);
  return {
    plot: {
      height: 56 + 66 * rows.length,
      marginTop: 10,
      marginBottom: 46,
      marginLeft: room,
      marginRight: 50,
      x: {
        domain: [places[0], places[places.length - 1]],
        label: `${counts ? "feature number" : quantity}, ${shortened(first)} to ${shortened(last)}`,
        labelArrow: false,
        inset: 12,
        tickSize: 0,
        tickPadding: 13,
        ticks: 10,
        tickFormat: "~f",
        grid: true,
      },
      y: { domain: [0, 1], axis: "right", ticks: [0, 1], tickFormat: ".0%", label: null, grid: true },
      fy: { ...scale, axis: "left", paddingInner: 0.32, paddingOuter: 0 },
      marks,
    },
    legend: [
      { label: "share of the splits that chose it", colour: GREY, symbol: d3.symbolSquare },
      { label: "in the final selection", colour: INK, symbol: d3.symbolTriangle },
    ],
    notes: [binWidth > 1 && `Thinned: each bar is the highest of ${binWidth} neighbouring features.`],
  };
}

/** @param {Method["final"]} final */
function finalNote({ count, names, weights }) {
  return (
    names.length < count &&
    `Thinned to the ${weights ? "heaviest" : "first"} ${names.length} of ${withCommas(count)} features.`
  );
}

/** @param {Method["final"]} final @param {Look} look @returns {Drawing} */
function weightsDrawing(final, { colour }) {
  const bars = d3.sort(
    final.names.map((name, i) => ({ name, weight: final.weights?.[i] ?? 0, sign: final.signs[i] })),
    (bar) => -bar.weight,
  );
  const { scale, room } = namedAxis(bars.map((bar) => bar.name));
  const signed = bars.some((bar) => bar.sign);
  return {
    plot: {
      height: 48 + (bars.length > 12 ? 16 : 26) * bars.length,
      marginTop: 6,
      marginLeft: room,
      x: { label: "weight", labelArrow: false, grid: true, ticks: 5 },
      y: scale,
      color: { type: "identity" },
      marks: [
        Plot.barX(bars, {
          x: ({ weight, sign }) => (sign ? sign * Math.abs(weight) : weight),
          y: d3.range(bars.length),
          fill: ({ sign }) => (signed && !sign ? GREY : colour),
          title: "name",
        }),
      ],
    },
    notes: [
      "The strategy's or the scorer's weights, or else the model's. They do not compare across methods.",
      "Those of a test of features are its evidence, and no sizes of effects; a feature that must be kept has none.",
      signed
        ? "A bar points right if the linear model's prediction, or its odds of the positive class, rise with the feature."
        : "They say nothing of direction.",
      signed && bars.some((bar) => !bar.sign) && "A grey bar has no single direction.",
      finalNote(final),
    ],
  };
}

/** @param {Method} method @param {Look} _look @param {number} width @returns {Drawing} */
function correlationsDrawing({ final, preprocessed }, _look, width) {
  const fitting = Math.max(3, (width - namedAxis(final.names).room - 10) / 12);
  const names = final.names.slice(0, fitting);
  const { scale, room } = namedAxis(names);
  const cells = final.correlations
    .slice(0, names.length)
    .flatMap((row, y) => row.map((hundredths, x) => ({ x, y, r: hundredths / 100 })));
  const shade = (/** @type {number} */ r) => d3.interpolateRdBu((1 - r) / 2);
  const side = Math.min(width - room - 10, 60 * (names.length - 1));
  const place = { x: "x", y: "y" };
  return {
    plot: {
      height: 6 + side + room,
      marginTop: 6,
      marginLeft: room,
      marginBottom: room,
      marginRight: width - room - side,
      x: { ...scale, domain: d3.range(names.length - 1), tickRotate: -90, padding: 0.05 },
      y: { ...scale, domain: d3.range(1, names.length), padding: 0.05 },
      color: { type: "identity" },
      marks: [
        Plot.cell(cells, {
          ...place,
          fill: ({ r }) => shade(r),
          title: ({ x, y, r }) => `${names[x]} and ${names[y]}: ${r}`,
        }),
        Plot.text(side / (names.length - 1) >= 32 ? cells : [], {
          ...place,
          text: ({ r }) => r.toFixed(2),
          fill: ({ r }) => (Math.abs(r) > 0.6 ? "white" : INK),
        }),
      ],
    },
    legend: [-1, -0.5, 0, 0.5, 1].map((r) => ({ label: String(r), colour: shade(r), symbol: d3.symbolSquare })),
    notes: [
      `Pearson's correlation${preprocessed ? ", after preprocessing" : ""}.`,
      "Closely correlated features can stand in for each other.",
      names.length < final.names.length ? thinnedNote(names.length, final.count, "features") : finalNote(final),
    ],
  };
}

/** @param {NonNullable<Method["path"]>} path @param {Look} look @returns {Drawing} */
function pathDrawing({ steps, entered, penalties, lines }, { colour }) {
  const NAMED = 12;
  const last = penalties.length - 1;
  const ordered = d3.sort(lines, (line) => -line.weights[last]);
  const top = d3.max(lines, (line) => d3.max(line.weights)) ?? 1;
  // Labels move up until they are clear of the one below.
  let floor = 0;
  const short = shortenedAll(
    ordered.map((line) => line.name),
    20,
  );
  const labels = d3
    .range(Math.min(NAMED, ordered.length))
    .reverse()
    .map((i) => {
      const end = ordered[i].weights[last];
      const y = Math.max(end, floor);
      floor = y + top / 15;
      return { name: short[i], end, y };
    });
  // The other lines are named at their peak, if that is high enough to stand out.
  const peaks = ordered.slice(NAMED).flatMap(({ name, weights }) => {
    const step = d3.maxIndex(weights);
    return weights[step] > top / 4 ? [{ name: shortened(name, 20), x: penalties[step], y: weights[step] }] : [];
  });
  const beyond = penalties[last] * (penalties[last] / penalties[0]) ** 0.03;
  return {
    plot: {
      height: 400,
      marginRight: widthOf(labels.map((label) => label.name)) + 12,
      x: { type: "log", reverse: true, label: "penalty, falling", labelArrow: false, ticks: 5, tickFormat: "~g" },
      y: { label: "size of coefficient", labelArrow: false, grid: true, ticks: 6, insetTop: 12 },
      marks: [
        ordered
          .map(({ name, weights }, i) =>
            Plot.line(d3.zip(penalties, weights), {
              stroke: i < NAMED ? colour : GREY,
              strokeWidth: i < NAMED ? 1.6 : 0.8,
              title: () => name,
            }),
          )
          .reverse(),
        Plot.text(peaks, { x: "x", y: "y", text: "name", dy: -9, fill: INK, stroke: "white" }),
        Plot.link(labels, { x1: penalties[last], x2: beyond, y1: "end", y2: "y", stroke: GREY, strokeWidth: 0.7 }),
        Plot.text(labels, { x: beyond, y: "y", text: "name", textAnchor: "start", dx: 3 }),
      ],
    },
    notes: [
      "The start of the path: features enter as the penalty falls. Those that end heaviest are drawn thicker.",
      thinnedNote(penalties.length, steps, "steps"),
      thinnedNote(lines.length, entered, "features, the first to enter"),
    ],
  };
}

/** @param {DataSet} data @returns {Chart[]} */
function featureCharts(data) {
  // What a method that keeps everything has to show is of least interest here.
  const selects = new Set(data.tables.selections.filter((row) => row[3] !== "all").map((row) => row[0]));
  const sorted = { ...data, methods: d3.sort(data.methods, (method) => !selects.has(method.name)) };
  return [
    {
      kind: "spectrum",
      title: "Where the chosen features lie",
      wide: true,
      views: soleView(data.spectrum, spectrumDrawing),
    },
    {
      kind: "frequency",
      title: "How often each feature was chosen",
      wide: true,
      views: soleView(data.frequency, frequencyDrawing),
    },
    {
      kind: "weights",
      title: "Final features by weight",
      views: viewsByMethod(sorted, ({ final }) => final.count > 0 && final.weights && final, weightsDrawing),
    },
    {
      kind: "correlations",
      title: "Correlations of final features",
      views: viewsByMethod(sorted, (method) => method.final.names.length > 1 && method, correlationsDrawing),
    },
    { kind: "path", title: "Lasso path", wide: true, views: viewsByMethod(data, (method) => method.path, pathDrawing) },
  ];
}
