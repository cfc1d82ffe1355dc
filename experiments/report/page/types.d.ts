// What page_*.cpp write into the page. An undefined figure is null, which no chart draws.

declare const Plot: typeof import("@observablehq/plot");
type PlotOptions = import("@observablehq/plot").PlotOptions;
type Markish = import("@observablehq/plot").Markish;

/** The first row holds the headings. */
type Cells = string[][];
/** A place on an axis, and the mean, lowest and highest score of the searches there. */
type Band = [place: number, mean: number, low: number, high: number][];
type Projected = [first: number, second: number, target: number];

interface Advice {
  headline: string;
  names: string[];
  sentences: string[];
}

interface Summary {
  advice: Advice | null;
  title: string;
  caption: string;
  rows: Cells;
  /** Positions among the rows below the headings. */
  best: number[];
  verdict: string[];
}

interface Measure {
  metric: string;
  largerIsBetter: number;
}

/** Of one class against the rest. A curve that does not apply has no points. */
interface ClassCurves {
  name: string;
  roc: [falsePositiveRate: number, sensitivity: number][];
  rocArea: number;
  precision: [recall: number, precision: number][];
  averagePrecision: number;
  calibration: [predicted: number, observed: number, share: number][];
}

/** The Kaplan-Meier estimate for the rows of one level of held-out risk. */
interface RiskGroup {
  name: string;
  rows: number;
  events: number;
  steps: [time: number, survival: number, atRisk: number][];
}

interface Method {
  name: string;
  /** Of `sizes` and `trace`. */
  measure: Measure;
  splits: {
    count: number;
    heldOut: number[];
    search: number[];
    /** What each of those held out. */
    names: string[] | null;
    overflowed: number;
    heldOutMean: number;
    searchMean: number;
  } | null;
  sizes: { thinned: number; band: Band; front: [size: number, score: number][] } | null;
  heldOutSizes: [size: number, score: number][] | null;
  trace: Band | null;
  /** Null if it keeps every feature. */
  selected: string[] | null;
  /** What its final search would have kept of fewer features. */
  shorter: string[][];
  preprocessed: number;
  /** The signs are those of a linear model's coefficients, or 0. The correlations are hundredths, below the diagonal. */
  final: { count: number; names: string[]; weights: number[] | null; signs: number[]; correlations: number[][] };
  path: { steps: number; entered: number; penalties: number[]; lines: { name: string; weights: number[] }[] } | null;
  shares: { count: number; own: number[]; target: number[] } | null;
  projection: { count: number; trainedOn: Projected[]; heldOut: Projected[] } | null;
  /** For each of HeldOutRows.targets. */
  predictions: { r2: number | null; values: number[] }[] | null;
  curves: ClassCurves[];
  riskGroups: RiskGroup[] | null;
  /** A row for each actual class. */
  confusion: number[][] | null;
}

interface HeldOutRows {
  count: number;
  numbers: number[];
  targets: { name: string; actual: number[] }[];
  targetCount: number;
  classes: string[];
  classCount: number;
}

interface DataSet extends Measure {
  name: string;
  pooled: number;
  /** Whether some features come in groups, which a size counts as one. */
  grouped: number;
  tables: {
    summary: Summary;
    metrics: Cells;
    pairs: Cells;
    /** If the test splits have names. */
    splits: Summary | null;
    /** Q-values and hazard ratios. */
    features: Summary[];
    sizes: Cells;
    selections: Cells;
    reading: Cells;
  };
  differences: {
    against: string;
    pairs: { method: string; value: number; reach: number | null; finding: string }[];
  } | null;
  frequency: { chosen: number; features: string[]; rows: { method: string; shares: number[] }[] } | null;
  spectrum: {
    first: string;
    last: string;
    /** Whether the names only count the columns. */
    counts: number;
    binWidth: number;
    places: number[];
    rows: { method: string; shares: number[]; kept: number[] }[];
  } | null;
  rows: HeldOutRows;
  /** Those of the recommendation. */
  advisedCurves: ClassCurves[];
  advisedRiskGroups: RiskGroup[] | null;
  /** The name of the target, for survival. */
  time: string | null;
  /** Best first. */
  methods: Method[];
}

interface Overall {
  summary: Summary;
  pairs: Cells;
  methods: string[];
  ranks: number[];
  /** Whether Friedman's test says so. */
  differ: number;
  criticalDifference: number | null;
}

interface Study {
  name: string;
  version: string;
  experiment: string[];
  notes: string[];
  methods: string[];
  overall: Overall | null;
  datasets: DataSet[];
}

// What the scripts hand to each other.

interface Look {
  colour: string;
  symbol: import("d3").SymbolType;
}
/** An entry of a legend: a symbol, or else a stroke. */
interface Key {
  label: string;
  colour: string;
  symbol?: import("d3").SymbolType;
  hollow?: boolean;
  dashed?: boolean;
}
/** Notes that are false do not apply. */
interface Drawing {
  plot: PlotOptions;
  legend?: Key[];
  notes: (string | false)[];
}
/** One of the things that a chart can show. */
interface View {
  method?: string;
  /** Named if there are several. */
  target?: string;
  draw: (width: number) => Drawing;
}
interface Chart {
  kind: string;
  title: string;
  wide?: boolean;
  views: View[];
}
