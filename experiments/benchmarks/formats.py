"""Writes a numeric table, whose last column is `target`, in each format that pare reads."""

import gzip
import zipfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import pandas as pd
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

OFFICE = "http://schemas.openxmlformats.org"
MOST_SHEET_COLUMNS = 16_384


def write_gzip(csv: Path, path: Path) -> None:
    path.write_bytes(gzip.compress(csv.read_bytes(), compresslevel=1))


def write_arff(csv: Path, path: Path) -> None:
    header, rows = csv.read_text().split("\n", 1)
    attributes = "".join(f"@attribute {name} numeric\n" for name in header.split(","))
    path.write_text(f"@relation table\n{attributes}@data\n{rows}")


def write_libsvm(csv: Path, path: Path) -> None:
    values = pd.read_csv(csv).to_numpy().copy(order="C")
    dump_svmlight_file(values[:, :-1], values[:, -1], str(path), zero_based=False)


def write_mat(csv: Path, path: Path) -> None:
    values = pd.read_csv(csv).to_numpy()
    savemat(path, {"X": values[:, :-1], "target": values[:, -1:]})


def write_xlsx(csv: Path, path: Path) -> None:
    def relation(kind: str, target: str) -> str:
        return (
            f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="a" '
            f'Type="{OFFICE}/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>'
        )

    def row(line: str, before: str, after: str) -> str:
        return f"<row>{before}{line.replace(',', after + before)}{after}</row>"

    header, *lines = csv.read_text().splitlines()
    rows = [row(header, '<c t="inlineStr"><is><t>', "</t></is></c>")]
    rows += [row(line, "<c><v>", "</v></c>") for line in lines]
    spaces = f'xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{OFFICE}/officeDocument/2006/relationships"'
    sheets = '<sheets><sheet name="a" sheetId="1" r:id="a"/></sheets>'
    parts = {
        "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": relation("worksheet", "sheet.xml"),
        "xl/workbook.xml": f"<workbook {spaces}>{sheets}</workbook>",
        "xl/sheet.xml": f"<worksheet {spaces}><sheetData>{''.join(rows)}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in parts.items():
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>{xml}')


WRITERS: Mapping[str, Callable[[Path, Path], None]] = {
    ".csv.gz": write_gzip,
    ".arff": write_arff,
    ".libsvm": write_libsvm,
    ".mat": write_mat,
    ".xlsx": write_xlsx,
}


def unpacked_bytes(path: Path) -> int:
    """0 for a file that is not packed."""
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as archive:
            return sum(part.file_size for part in archive.infolist())
    return path.with_suffix("").stat().st_size if path.suffix == ".gz" else 0


def in_other_formats(csv: Path, columns: int) -> Iterator[Path]:
    """Each is written on first use."""
    for suffix, write in WRITERS.items():
        if suffix == ".xlsx" and columns > MOST_SHEET_COLUMNS:
            continue
        path = csv.with_suffix(suffix)
        if not path.exists():
            draft = path.with_name(f"draft{suffix}")
            write(csv, draft)
            draft.rename(path)
        yield path
