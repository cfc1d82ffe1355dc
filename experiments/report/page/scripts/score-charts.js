// Which method is better: held-out scores, their differences, and ranks over data sets.

/** @param {DataSet} data @returns {Chart} */
function heldOutSizesChart(data) {
  const methods = data.methods.flatMap(({ name, heldOutSizes: points }) => (points ? [{ name, points }] : []));
  const views = soleView(methods.length > 0, (_, width) => {
    const labels = shortenedAll(methods.map((method) => method.name));
    const sizes = d3.sort(new Set(methods.flatMap(({ points }) => points.map(([size]) => size))));
    const whole = data.methods.filter((method) => !method.selected && !method.heldOutSizes).slice(0, 1);
    const room = Math.log(sizes[sizes.length - 1] / sizes[0]) * (50 / width);
    const ticks = sizes.slice(-1);
    for (const size of d3.reverse(sizes)) if (Math.log(ticks[0] / size) > room) ticks.unshift(size);
    const marks = methods.map(({ name, points }) => {
      const { colour, symbol } = lookOf(name);
      return [
        Plot.line(points, { stroke: colour }),
        Plot.dot(points, { fill: colour, symbol, r: 4, title: ([size, score]) => `${name} with ${size}: ${score}` }),
      ];
    });
    return {
      plot: {
        x: { type: "log", inset: 10 },
        y: { label: `held-out ${metricLabel(data)}`, labelArrow: false, grid: true, inset: 8, ticks: 6 },
        marks: [
          Plot.axisX(ticks, { text: withCommas, label: sizeLabel(data), labelArrow: false }),
          Plot.ruleY(whole, { y: (method) => method.splits?.heldOutMean, stroke: GREY, strokeDasharray: "4 3" }),
          marks,
        ],
      },
      legend: [
        ...methods.map(({ name }, i) => ({ label: labels[i], ...lookOf(name) })),
        ...whole.map(({ name }) => ({ label: shortened(name), colour: GREY, dashed: true })),
      ],
      notes: ["Each method's mean score had it kept that many features. The best point of a curve is partly luck."],
    };
  });
  return { kind: "held-out-sizes", title: "What fewer features cost", wide: true, views };
}

/** @param {DataSet} data @returns {Chart} */
function splitsChart(data) {
  const methods = data.methods.flatMap(({ name, splits }) => (splits ? [{ name, ...splits, ...lookOf(name) }] : []));
  const draw = () => {
    const { scale, room } = namedAxis(methods.map((method) => method.name));
    /** @param {number[]} scores @param {number} mean @param {number} row @param {import("@observablehq/plot").DotOptions} style */
    const strip = (scores, mean, row, style) => [
      Plot.dot(scores, { x: (score) => score, y: () => row, r: scores.length > 1 ? 3.2 : 5, ...style }),
      Plot.dot(scores.length > 1 ? [mean] : [], {
        x: (score) => score,
        y: () => row,
        dy: style.dy,
        r: 8,
        symbol: MEAN_BAR,
        stroke: INK,
        strokeWidth: 2,
      }),
    ];
    const marks = methods.map(({ heldOut, heldOutMean, names, overflowed, search, searchMean, colour, symbol }, row) => [
      Plot.text(overflowed ? ["not finite"] : [], {
        y: () => row,
        dy: -14,
        frameAnchor: data.largerIsBetter ? "left" : "right",
        fill: colour,
        fontWeight: 600,
      }),
      strip(data.pooled ? [heldOutMean] : heldOut, heldOutMean, row, {
        dy: -6,
        fill: colour,
        fillOpacity: 0.8,
        symbol,
        title: names && !data.pooled ? names : undefined,
      }),
      strip(search, searchMean, row, { dy: 7, stroke: GREY, strokeWidth: 1 }),
    ]);
    const fullest = d3.greatest(methods, (method) => method.count) ?? methods[0];
    return {
      plot: {
        height: 52 + 38 * methods.length,
        marginTop: 10,
        marginLeft: room,
        x: { label: metricLabel(data), labelArrow: false, grid: true, inset: 10, ticks: 6 },
        y: scale,
        marks: [Plot.ruleY(methods.keys(), { y: (row) => row, dy: 19, stroke: FAINT }), marks],
      },
      legend: [
        { label: "held out", colour: INK, symbol: d3.symbolCircle },
        { label: "search", colour: GREY, symbol: d3.symbolCircle, hollow: true },
        ...(fullest.count > 1 ? [{ label: "mean", colour: INK, symbol: MEAN_BAR }] : []),
      ],
      notes: [
        data.pooled
          ? "The held-out score is taken once, over the rows of all splits."
          : "A point for each split and run.",
        methods.some((method) => method.overflowed) && "A score that is not finite lies off the axis, as does its mean.",
        thinnedNote(fullest.search.length, fullest.count, "searches"),
      ],
    };
  };
  return { kind: "splits", title: "Score on each split", views: soleView(methods.length > 0, draw) };
}

/** @type {import("d3").SymbolType} */
const MEAN_BAR = {
  draw(path) {
    path.moveTo(0, -7);
    path.lineTo(0, 7);
  },
};

/** @param {DataSet} data @returns {Chart} */
function differencesChart(data) {
  const views = soleView(data.differences, ({ against, pairs }) => {
    const { scale, room } = namedAxis(pairs.map((pair) => pair.method));
    const marks = pairs.map(({ method, value, reach, finding }, row) => {
      const { colour, symbol } = lookOf(method);
      const y = () => row;
      return [
        Plot.ruleY(reach ? [row] : [], {
          y,
          x1: value - Number(reach),
          x2: value + Number(reach),
          stroke: colour,
          strokeWidth: 2,
        }),
        Plot.dot([value], { x: (x) => x, y, fill: colour, symbol, r: 5 }),
        Plot.text([finding], {
          y,
          frameAnchor: "right",
          textAnchor: "start",
          dx: 10,
          fontWeight: finding === "inconclusive" ? 400 : 600,
        }),
      ];
    });
    return {
      plot: {
        height: 114 + 38 * pairs.length,
        marginLeft: room,
        marginRight: 100,
        x: { label: `difference in ${metricLabel(data)}`, labelArrow: false, grid: true, inset: 6, ticks: 5 },
        y: scale,
        marks: [
          Plot.ruleX([0]),
          Plot.text([shortened(against)], { x: 0, frameAnchor: "top", dy: -16, fontWeight: 600 }),
          marks,
        ],
      },
      notes: [
        `Each held-out score less that of ${against}, with its 95% interval where there is one.`,
        "The findings allow for the number of comparisons; the intervals do not.",
      ],
    };
  });
  return { kind: "differences", title: "Are the differences real?", views };
}

/** The longest runs of rising ranks that lie within `reach`, as their two ends.
 * @param {number[]} ranks @param {number} reach */
function cliquesOf(ranks, reach) {
  const ends = ranks.map((rank) => d3.bisectRight(ranks, rank + reach) - 1);
  return ends.flatMap((end, i) => (end > i && end !== ends[i - 1] ? [[ranks[i], ranks[end]]] : []));
}

/** Demšar's (2006) diagram. @param {Overall} overall @returns {Chart} */
function ranksChart(overall) {
  const views = soleView(overall.criticalDifference, (reach, width) => {
    const methods = d3.sort(
      overall.methods.map((name, i) => ({ name, rank: overall.ranks[i] })),
      (method) => method.rank,
    );
    const count = methods.length;
    const cliques = cliquesOf(
      methods.map((method) => method.rank),
      overall.differ ? reach : count,
    );
    const firstLine = 0.5 * cliques.length + 1;
    const depth = firstLine + Math.ceil(count / 2) - 0.5;
    const labels = shortenedAll(
      methods.map((method) => method.name),
      width < HALF_WIDTH ? 12 : 24,
    ).map((name, i) => `${name} (${methods[i].rank.toFixed(2)})`);
    const marks = methods.map(({ name, rank }, i) => {
      const { colour, symbol } = lookOf(name);
      const left = i < count / 2;
      const end = [left ? 1 : count, firstLine + (left ? i : count - 1 - i)];
      return [
        Plot.line([[rank, 0], [rank, end[1]], end], { stroke: colour }),
        Plot.dot([[rank, 0], end], { fill: colour, symbol, r: 4.5 }),
        Plot.text([end], { text: () => labels[i], textAnchor: left ? "end" : "start", dx: left ? -10 : 10 }),
      ];
    });
    const bar = { stroke: INK, strokeWidth: 4, strokeLinecap: "round" };
    const room = widthOf(labels) + 30;
    return {
      plot: {
        height: 90 + 24 * depth,
        marginTop: 80,
        marginBottom: 10,
        marginLeft: room,
        marginRight: room,
        x: { domain: [1, count], axis: "top", ticks: d3.range(1, count + 1), tickFormat: "d", line: true, label: null },
        y: { domain: [depth, 0], axis: null },
        marks: [
          marks,
          cliques.map((ends, i) =>
            Plot.line(
              ends.map((rank) => [rank, 0.5 * i + 0.6]),
              bar,
            ),
          ),
          Plot.line(
            [
              [1, 0],
              [Math.min(1 + reach, count), 0],
            ],
            { dy: -44, marker: "tick" },
          ),
          Plot.text([[1, 0]], {
            text: () => `critical difference, ${reach.toFixed(2)}${1 + reach > count ? ": longer than the axis" : ""}`,
            textAnchor: "start",
            dy: -58,
          }),
        ],
      },
      notes: ["Rank 1 is best. A thick bar joins methods that Friedman's or Nemenyi's test cannot tell apart at 5%."],
    };
  });
  return { kind: "ranks", title: "Mean rank over the data sets", wide: true, views };
}
