// How the rows fare that a method, without having seen them, gives a low, a middle or a high risk.

/** @type {Record<string, string>} */
const RISK_COLOURS = { "low risk": "#0072b2", "middle risk": "#767676", "high risk": "#d55e00" };

/** @param {DataSet} data @param {RiskGroup[]} groups @param {string | false} remark @returns {Drawing} */
function survivalDrawing(data, groups, remark) {
  const last = d3.max(groups, ({ steps }) => steps[steps.length - 1][0]) ?? 1;
  const ticks = d3.ticks(0, last, 5);
  /** @param {RiskGroup} group @param {number} time */
  const atRisk = ({ rows, steps }, time) => steps.findLast((step) => step[0] < time)?.[2] ?? rows;
  return {
    plot: {
      height: 450,
      marginBottom: 50 + 17 * groups.length,
      x: { label: shortened(data.time ?? ""), labelArrow: false, labelOffset: 34, domain: [0, last], ticks, inset: 8 },
      y: { label: "share without an event", labelArrow: false, domain: [0, 1], grid: true, inset: 8, ticks: 5 },
      marks: groups.map((group, i) => [
        Plot.line(group.steps, { stroke: RISK_COLOURS[group.name], strokeWidth: 2, curve: "step-after" }),
        Plot.text(ticks, {
          x: (time) => time,
          text: (time) => withCommas(atRisk(group, time)),
          fill: RISK_COLOURS[group.name],
          frameAnchor: "bottom",
          dy: 54 + 17 * i,
        }),
      ]),
    },
    legend: groups.map(({ name, rows, events }) => ({
      label: `${name}, ${withCommas(events)} events in ${withCommas(rows)}`,
      colour: RISK_COLOURS[name],
    })),
    notes: [
      `The groups are thirds of ${data.pooled ? "the pooled risks" : "the test split in which a row was first held out"}.`,
      "The numbers below the axis are the rows still at risk.",
      remark,
    ],
  };
}

/** @param {DataSet} data @returns {Chart[]} */
function survivalCharts(data) {
  const flattered = "The recommendation was picked on these rows, which flatters it a little.";
  return [
    {
      kind: "advised-survival",
      title: "Kaplan–Meier curves by held-out risk: recommendation",
      views: soleView(data.advisedRiskGroups, (groups) => survivalDrawing(data, groups, flattered)),
    },
    {
      kind: "survival",
      title: "Kaplan–Meier curves by held-out risk",
      views: viewsByMethod(
        data,
        (method) => method.riskGroups,
        (groups) => survivalDrawing(data, groups, false),
      ),
    },
  ];
}
