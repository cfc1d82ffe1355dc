// Runs the program that $PARE names, and opens its reports in headless Chromium.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { after, before, describe, it } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** @typedef {import("playwright-core").Page} Page */

const PARE = process.env.PARE ?? "pare";
const CONFIGS = join(__dirname, "..", "..", "configs");
const FEATURE_CHARTS = ["frequency", "weights", "correlations", "path"];
const CLASS_CHARTS = ["roc", "precision", "calibration", "confusion"];
const SCORE_CHARTS = ["held-out-sizes", "splits", "differences", "sizes", "trace"];

describe("report.html", () => {
  const folder = fs.mkdtempSync(join(tmpdir(), "pare-report-"));
  /** @type {import("playwright-core").Browser} */
  let browser;

  before(async () => {
    browser = await chromium.launch({
      executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
      args: ["--disable-gpu", "--disable-quic"],
    });
  });
  after(async () => {
    await browser?.close();
    fs.rmSync(folder, { recursive: true });
  });

  /** Runs an experiment and checks its page, which must log nothing and request nothing but itself.
   * @param {string} experiment @param {(page: Page, out: string) => Promise<void>} check */
  async function withReport(experiment, check) {
    const out = join(fs.mkdtempSync(join(folder, "run-")), "results");
    const run = spawnSync(PARE, ["run", experiment, "--out", out], { encoding: "utf8" });
    assert.equal(run.status, 0, run.stderr);
    const url = pathToFileURL(join(out, "report.html")).href;
    const page = await browser.newPage();
    /** @type {string[]} */
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(String(error.stack)));
    page.on("request", (request) => request.url() === url || complaints.push(request.url()));
    await page.goto(url);
    await check(page, out);
    assert.deepEqual(complaints, []);
    await page.close();
  }

  /** Writes a table, and an experiment on it as JSON, which is YAML.
   * @param {(string | number)[][]} rows @param {object} experiment */
  function experimentOn(rows, experiment) {
    const place = fs.mkdtempSync(join(folder, "data-"));
    const quoted = (/** @type {string | number} */ cell) => `"${String(cell).replaceAll('"', '""')}"`;
    fs.writeFileSync(join(place, "table.csv"), rows.map((row) => row.map(quoted).join(",")).join("\n"));
    const file = join(place, "experiment.yaml");
    fs.writeFileSync(file, JSON.stringify({ data: { path: "table.csv", target: rows[0].at(-1) }, ...experiment }));
    return file;
  }

  /** Draws every view of every chart, and gives the kinds of those that have marks in all of them.
   * @param {Page} page */
  function drawnCharts(page) {
    return page.evaluate(() => {
      dispatchEvent(new Event("beforeprint"));
      const marks =
        "g:is([aria-label=dot], [aria-label=line], [aria-label=bar], [aria-label=cell]) :is(path, rect, circle)";
      const figures = [...document.querySelectorAll("figure")];
      const kinds = figures.map((figure) => figure.dataset.chart);
      const inspect = () =>
        figures.forEach((figure, i) => {
          if (!figure.querySelector(marks) || new XMLSerializer().serializeToString(figure).includes("NaN"))
            kinds[i] = `broken ${figure.dataset.chart}`;
        });
      inspect();
      for (const menu of document.querySelectorAll("select")) {
        for (let turn = 1; turn <= menu.length; ++turn) {
          menu.selectedIndex = turn % menu.length;
          menu.dispatchEvent(new Event("change"));
          inspect();
        }
      }
      return kinds;
    });
  }

  it("draws survival curves of risk groups, and lists hazard ratios", () =>
    withReport(join(CONFIGS, "survival.yaml"), async (page) => {
      const charts = await drawnCharts(page);
      assert.deepEqual(charts.slice(-2), ["advised-survival", "survival"]);
      assert.ok(!charts.join().includes("broken"), charts.join());
      assert.equal(await page.locator("[data-chart=survival] [aria-label=line] path").count(), 3);
      assert.match(await page.locator("main").innerText(), /hazard ratios from the recommendation/);
    }));

  it("says that a method found nothing", () => {
    const rows = Array.from({ length: 40 }, (_, i) => [Math.sin(i * i), Math.cos(7 * i * i), i % 2 ? "ill" : "well"]);
    return withReport(experimentOn([["a", "b", "y"], ...rows], { methods: { m: { strategy: "discover" } } }), async (page) => {
            assert.doesNotMatch((await drawnCharts(page)).join(), /broken/);
      assert.match(await page.locator(".selection").innerText(), /m found nothing/);
    });
  });

  it("draws a classification, sorts its table and downloads a chart", () =>
    withReport(join(CONFIGS, "select-or-extract.yaml"), async (page) => {
      assert.match(await page.locator(".verdict").innerText(), /has the best held-out balanced_accuracy/);
      assert.deepEqual(await drawnCharts(page), [
        ...SCORE_CHARTS,
        ...FEATURE_CHARTS,
        "shares",
        "projection",
        ...CLASS_CHARTS,
      ]);
      const counts = await page.locator("[data-chart=confusion] [aria-label=text] text").allTextContents();
      assert.equal(
        counts.reduce((sum, count) => sum + Number(count), 0),
        178,
      );

      const table = page.locator("section > .scrolls table").first();
      const scores = async () => (await table.locator("td:nth-child(2)").allTextContents()).map(Number);
      const rising = (await scores()).sort((a, b) => a - b);
      await table.getByRole("button", { name: "held-out" }).click();
      assert.deepEqual(await scores(), rising);
      await table.getByRole("button", { name: "held-out" }).click();
      assert.deepEqual(await scores(), rising.reverse());

      const [saved] = await Promise.all([page.waitForEvent("download"), page.click("[data-chart=sizes] button")]);
      const svg = fs.readFileSync(await saved.path(), "utf8");
      assert.match(svg, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"/);
      assert.match(svg, />front<\/text>/);
    }));

  it("draws spectra along their wavelengths", () =>
    withReport(join(CONFIGS, "octane.yaml"), async (page) => {
      const expected = [...SCORE_CHARTS, "spectrum", ...FEATURE_CHARTS, "shares", "projection", "fit", "samples"];
      assert.deepEqual(
        await drawnCharts(page),
        expected.filter((kind) => kind !== "frequency"), // of its one split
      );
      assert.match(String(await page.textContent("[data-chart=spectrum]")), /wavelength, nm900 to nm1700/);
      assert.match(String(await page.textContent("[data-chart=fit]")), /R² = 0\.\d{3}/);
    }));

  it("draws a study lazily, and keeps each method's colour", () =>
    withReport(join(CONFIGS, "study.yaml"), async (page) => {
      await page.waitForSelector("[data-chart=ranks] svg");
      assert.equal(await page.locator("[data-chart=confusion] svg").count(), 0);
      const each = [...SCORE_CHARTS, ...FEATURE_CHARTS, "shares", "projection", ...CLASS_CHARTS];
      const drawn = (await drawnCharts(page)).filter((kind) => kind !== "spectrum");
      assert.deepEqual(drawn, ["ranks", ...each, ...each, ...each, ...each]);
      const looks = await page.$$eval("td path", (paths) =>
        paths.map((path) => [path.closest("td")?.textContent, path.getAttribute("fill")]),
      );
      assert.equal(new Set(looks.map(String)).size, 7);
      assert.equal(new Set(looks.map(([, colour]) => colour)).size, 7);
    }));

  it("says why methods have no result", () =>
    withReport(join(CONFIGS, "select-or-extract.yaml"), async (page, out) => {
      const records = fs.readdirSync(join(out, "store")).filter((name) => name.endsWith(".record"));
      for (const name of records) fs.rmSync(join(out, "store", name));
      spawnSync(PARE, ["report", out]);
      await page.reload();
      assert.match(await page.locator(".verdict").innerText(), /wrapper has no result: 21 of its 21 searches/);
      assert.deepEqual(await drawnCharts(page), []);
    }));

  it("keeps hostile names as text", () => {
    const hostile = (/** @type {string} */ name) => `</script><!--<b id=marker>"\\${name}`;
    const rows = Array.from({ length: 60 }, (_, i) => [
      (i % 2) + Math.sin(i),
      Math.cos(3 * i),
      Math.sin(7 * i),
      hostile("ab"[i % 2]),
    ]);
    const methods = {
      [hostile("m")]: { strategy: "embedded", scorer: "lasso" },
      constructor: { extract: "lda" },
    };
    return withReport(experimentOn([["x", "y", "z", "class"].map(hostile), ...rows], { methods }), async (page) => {
      assert.doesNotMatch(String(await drawnCharts(page)), /broken/);
      assert.equal(await page.locator("b, #marker").count(), 0);
      const text = await page.locator("main").innerText();
      for (const name of ["m", "x", "a", "class"]) assert.ok(text.includes(hostile(name)), name);
    });
  });

  it("draws curves beside the recommendation's, and names the sites", () => {
    const sites = ["<b>Oslo", "Bern", "007"];
    const rows = Array.from({ length: 150 }, (_, i) => {
      const [a, b] = [Math.sin(i * i), Math.cos(3 * i)];
      return [a, b, Math.sin(5 * i), sites[i % 3], a + 0.4 * b + Math.sin(7 * i) / 2 > 0 ? "ill" : "well"];
    });
    const methods = { ridge: { model: "ridge" }, forward: { strategy: "forward" } };
    const experiment = { model: "logistic", tolerance: 0.2, cv: { test: { column: "site" } }, methods };
    return withReport(experimentOn([["a", "b", "c", "site", "y"], ...rows], experiment), async (page, out) => {
      assert.doesNotMatch(String(await drawnCharts(page)), /broken/);
      await page.selectOption("nav select", "ridge");
      const [ridge] = JSON.parse(fs.readFileSync(join(out, "results.json"), "utf8")).datasets[0].methods;
      const legend = String(await page.textContent("[data-chart=roc] svg"));
      assert.ok(legend.includes(`ridge, area ${ridge.test.mean.toFixed(3)}`), legend);
      assert.match(legend, /recommendation, area 0\.\d{3}/);
      assert.match(await page.innerText("[data-chart=calibration] figcaption"), /: forward/);

      const table = page.locator("details", { hasText: "each held-out value of site" });
      assert.deepEqual((await table.locator("td:first-child").allTextContents()).sort(), [...sites].sort());
      assert.deepEqual(new Set(await page.locator("[data-chart=splits] title").allTextContents()), new Set(sites));
    });
  });

  it("thins many rows, and says so", () => {
    const rows = Array.from({ length: 3000 }, (_, i) => [Math.sin(i), Math.cos(3 * i), 2 * Math.sin(i)]);
    const methods = { all: { strategy: "all", model: "linear" } };
    return withReport(experimentOn([["a", "b", "y"], ...rows], { methods }), async (page) => {
      assert.doesNotMatch(String(await drawnCharts(page)), /broken/);
      assert.match(String(await page.textContent("[data-chart=fit]")), /R² = 1\.000.*Thinned to 1,000 of 3,000 rows/);
    });
  });

  it("merges the rarest of many classes", () => {
    const rows = Array.from({ length: 200 }, (_, i) => [(i % 20) + Math.sin(i), Math.cos(i), `c${i % 20}`]);
    return withReport(
      experimentOn([["a", "b", "y"], ...rows], { methods: { pca: { extract: "pca" } } }),
      async (page) => {
        assert.doesNotMatch(String(await drawnCharts(page)), /broken/);
        assert.match(String(await page.textContent("[data-chart=confusion]")), /9 others/);
        assert.match(String(await page.textContent("[data-chart=roc]")), /against the rest.*12 of 20 classes/);
      },
    );
  });

  it("draws a filter's merit apart from the errors", () => {
    const rows = Array.from({ length: 40 }, (_, i) => [1, 3, 5, 1.02].map((pace) => Math.sin(pace * i)));
    const methods = { cfs: { strategy: "forward", scorer: "cfs" }, rank: { strategy: "rank", scorer: "pearson" } };
    return withReport(experimentOn([["a", "b", "c", "y"], ...rows], { methods }), async (page) => {
      assert.doesNotMatch(String(await drawnCharts(page)), /broken/);
      const [merits, errors] = (await page.locator("[data-chart=sizes] svg[role=img]").allTextContents()).sort(
        (a, b) => Number(a.includes("rmse")) - Number(b.includes("rmse")),
      );
      assert.match(merits, /cfs merit \(higher is better\)/);
      assert.match(errors, /rmse \(lower is better\)/);
      assert.doesNotMatch(errors, /−|cfs/);
    });
  });

  it("hands over every name, for the method in its one menu", () => {
    const names = Array.from({ length: 90 }, (_, j) => `item ${j + 11}`);
    const cells = Array.from({ length: 30 }, (_, i) => names.map((_, j) => Math.sin((i + 1) * (j + 1.5) ** 2)));
    const rows = cells.map((row) => [...row, 3 * row[5] + row[70]]);
    const methods = {
      top80: { strategy: "rank", features: 80 },
      top2: { strategy: "rank", features: 2 },
      free: { strategy: "embedded", scorer: "ridge" },
    };
    return withReport(experimentOn([[...names, "y"], ...rows], { methods }), async (page, out) => {
      await drawnCharts(page);
      assert.doesNotMatch(String(await page.textContent("[data-chart=spectrum]")), /wavelength/);
      for (const count of [80, 2]) {
        await page.selectOption("nav select", `top${count}`);
        await page.click("section > .selection button");
        const copied = await page.evaluate(() => String(getSelection()).trim().split("\n"));
        assert.equal(copied.filter((name) => names.includes(name)).length, count);
        assert.match(await page.innerText("[data-chart=weights] figcaption"), new RegExp(`: top${count}\\b`));
      }
      const advised = fs.readFileSync(join(out, "selected.txt"), "utf8").split("\n").slice(0, -1);
      assert.deepEqual(await page.locator(".advice .selection li").allTextContents(), advised);
      await page.selectOption("nav select", "free");
      await page.selectOption(".selection select", "cut to 3");
      assert.equal(await page.locator("section > .selection li").count(), 3);
    });
  });

  it("stays legible on a phone, with long names and a target of any size", async () => {
    for (const unit of [3e7, 5e-5]) {
      const rows = Array.from({ length: 40 }, (_, i) => [Math.sin(i), Math.cos(3 * i), Math.sin(5 * i)]);
      const table = rows.map((row) => [...row, unit * (3 + row[0] - row[1])]);
      const sweep = { population: [10, 20], tournament: [2, 3], size_penalty: [0.001, 0.002] };
      const methods = { genetic: { strategy: "ga", keep: ["up", "down"], sweep } };
      await withReport(experimentOn([["up", "down", "c", "y"], ...table], { methods }), async (page) => {
        await page.setViewportSize({ width: 390, height: 800 });
        assert.doesNotMatch(String(await drawnCharts(page)), /broken/);
        /** @param {string} chart @param {string} part */
        const boxes = (chart, part) =>
          page.$$eval(`[data-chart=${chart}] [aria-label="${part}"] > *`, (all) =>
            all.map((one) => ({ text: one.textContent, ...one.getBoundingClientRect().toJSON() })),
          );
        const labels = await boxes("splits", "y-axis tick label");
        assert.equal(new Set(labels.map((label) => label.text)).size, 8);
        for (const { left, height } of [...labels, ...(await boxes("fit", "y-axis tick label"))])
          assert.ok(left >= 20 && height >= 12);
        const ticks = await boxes("fit", "x-axis tick label");
        assert.ok(ticks.length > 0 && ticks.slice(1).every((tick, i) => tick.left >= ticks[i].right));
        const bars = new Map((await boxes("weights", "bar")).map((bar) => [bar.text, bar]));
        assert.ok(bars.get("down").right <= bars.get("up").left + 1);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
      });
    }
  });

  it("marks a score that overflows", () => {
    const rows = Array.from({ length: 40 }, (_, i) => [i === 7 ? 1e200 : Math.sin(i), Math.cos(3 * i), Math.sin(i)]);
    const methods = { linear: { model: "linear" }, tree: { model: "tree" } };
    return withReport(experimentOn([["a", "b", "y"], ...rows], { methods }), async (page) => {
      await drawnCharts(page);
      assert.match(await page.locator(".verdict").innerText(), /^tree has the best[^]*Note on linear: .*not finite/);
      assert.match(String(await page.textContent("[data-chart=splits] svg")), /not finite/);
    });
  });

  it("draws the searches alone if nothing was held out", () => {
    const rows = Array.from({ length: 40 }, (_, i) => [Math.sin(i), Math.cos(3 * i), Math.sin(i) + Math.cos(7 * i)]);
    const experiment = { cv: { test: "none" }, methods: { forward: { strategy: "forward", features: 2 } } };
    return withReport(experimentOn([["a", "b", "y"], ...rows], experiment), async (page) => {
      assert.doesNotMatch(String(await drawnCharts(page)), /broken|splits|fit/);
      assert.match(await page.locator(".verdict").innerText(), /No rows were held out/);
    });
  });
});
