"""Writes the generated tables in this folder. They are made up, and show the features of pare alone."""

import csv
import math
import random
from pathlib import Path

HERE = Path(__file__).parent
WAVELENGTHS = range(1100, 1700, 4)


def write(name: str, rows: list[list[object]]) -> None:
    with (HERE / name).open("w", newline="") as file:
        csv.writer(file, delimiter="\t" if name.endswith(".tsv") else ",", lineterminator="\n").writerows(
            rows
        )


def band(wavelength: int, centre: float, width: float) -> float:
    return math.exp(-(((wavelength - centre) / width) ** 2))


def grain(first: int, samples: int, rng: random.Random) -> list[list[object]]:
    """Three scans of each sample. Protein absorbs near 1510 nm; scatter scales and shifts each scan."""
    rows: list[list[object]] = [["scan", *(f"nm{w}" for w in WAVELENGTHS), "protein"]]
    for sample in range(first, first + samples):
        protein, water, starch = rng.uniform(8, 16), rng.uniform(9, 14), rng.uniform(55, 65)
        for scan in (1, 2, 3):
            gain, offset = rng.gauss(1, 0.12), rng.gauss(0, 0.05)
            spectrum = [
                0.3
                + (w - 1100) / 1500
                + 0.004 * protein * band(w, 1510, 22)
                + 0.015 * water * band(w, 1450, 45)
                + 0.003 * starch * (band(w, 1205, 30) + band(w, 1580, 60))
                for w in WAVELENGTHS
            ]
            values = [round(gain * value + offset + rng.gauss(0, 0.0008), 4) for value in spectrum]
            rows.append([f"S{sample:02}-{scan}", *values, round(protein, 2)])
    return rows


def claims(count: int, rng: random.Random) -> list[list[object]]:
    """About one claim in eight is fraud, by its amount, delay, channel and the account's age."""
    noise = [f"score_{letter}" for letter in "abcdefgh"]
    header = ["claim_id", "filed", "amount", "delay_days", "account_years", "channel", "region"]
    rows: list[list[object]] = [[*header, *noise, "audit_weight", "fraud"]]
    for number in range(count):
        amount, delay, years = rng.lognormvariate(7, 0.8), rng.randrange(60), rng.uniform(0, 20)
        channel = rng.choice(["web", "phone", "agent", "Web "])
        risk = -4.6 + 2.6 * (amount > 2000) + 2.4 * (delay > 40 and channel != "agent") + 3 * (years < 2)
        fraud = rng.random() < 1 / (1 + math.exp(-1.4 * risk - 0.9))
        filed = f"2024-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}"
        known = round(years, 1) if rng.random() > 0.1 else "NA"
        region = rng.choice(["north", "south", "east", "west", ""])
        cells = [70000 + number, filed, round(amount, 2), delay, known, channel, region]
        scores = [round(rng.gauss(0, 1), 2) for _ in noise]
        rows.append([*cells, *scores, rng.choice([1, 1, 2, 4]), "yes" if fraud else "no"])
    return rows


def proteins(count: int, rng: random.Random) -> list[list[object]]:
    """200 levels in blood. Relapse follows P017, P058, P112 and P160, and P059 rises and falls with P058."""
    rows: list[list[object]] = [[*(f"P{j:03}" for j in range(1, 201)), "relapse"]]
    for _ in range(count):
        level = {j: rng.gauss(0, 1) for j in range(1, 201)}
        level[59] = level[58] + rng.gauss(0, 0.35)
        risk = level[17] - level[58] + level[112] + 0.8 * level[160] + rng.gauss(0, 0.9)
        rows.append([*(round(5 + value, 1) for value in level.values()), "yes" if risk > 0.5 else "no"])
    return rows


def gut(count: int, rng: random.Random) -> tuple[list[list[object]], list[list[object]]]:
    """Reads of 60 microbes, and their sheet. Colitis has more of OTU07 and OTU23, and less of OTU41."""
    shift = {7: 1.2, 23: 1.0, 41: -1.4}
    typical = {j: rng.gauss(0, 1) for j in range(1, 61)}
    phyla = ["Firmicutes", "Bacteroidetes", "Proteobacteria"]
    sheet: list[list[object]] = []
    reads: list[list[int]] = []
    for number in range(1, count + 1):
        ill, depth = rng.random() < 0.5, rng.lognormvariate(8, 0.7)
        plenty = [rng.lognormvariate(mean + ill * shift.get(j, 0), 0.8) for j, mean in typical.items()]
        reads.append([int(depth * part / sum(plenty)) for part in plenty])
        clinic = [rng.randrange(20, 75), rng.choice("FM"), "yes" if ill and rng.random() < 0.8 else "no"]
        sheet.append([f"G{number:02}", *clinic, "colitis" if ill else "healthy"])
    table: list[list[object]] = [["#OTU ID", *(row[0] for row in sheet), "taxonomy"]]
    table += [
        [f"OTU{j:02}", *(row[j - 1] for row in reads), f"k__Bacteria; p__{phyla[j % 3]}"] for j in typical
    ]
    rng.shuffle(sheet)
    return [["# Constructed from biom file"], *table], [
        ["sample", "age", "sex", "treated", "diagnosis"],
        *sheet,
    ]


def tumours(count: int, rng: random.Random) -> list[list[object]]:
    """100 genes, whose neighbours are correlated. Age, stage, G012, G047 and G083 move the hazard."""
    rows: list[list[object]] = [["age", "stage", *(f"G{j:03}" for j in range(1, 101)), "months", "status"]]
    for _ in range(count):
        genes = [rng.gauss(0, 1)]
        while len(genes) < 100:
            genes.append(0.5 * genes[-1] + rng.gauss(0, 0.87))
        age, late = rng.randrange(40, 85), rng.random() < 0.4
        risk = 0.03 * (age - 60) + 0.7 * late + 0.7 * genes[11] - 0.6 * genes[46] + 0.5 * genes[82]
        death, last_seen = rng.expovariate(math.exp(risk) / 80), rng.uniform(12, 120)
        outcome = [math.ceil(min(death, last_seen)), "dead" if death < last_seen else "alive"]
        rows.append([age, "late" if late else "early", *(round(8 + gene, 1) for gene in genes), *outcome])
    return rows


if __name__ == "__main__":
    stream = random.Random(0)
    write("grain.csv", grain(1, 40, stream))
    write("grain-validation.csv", grain(41, 15, stream))
    write("claims.csv", claims(1200, stream))
    write("proteins.csv", proteins(200, stream))
    otus, samples = gut(80, stream)
    write("gut.tsv", otus)
    write("gut-samples.csv", samples)
    write("tumours.csv", tumours(300, stream))
