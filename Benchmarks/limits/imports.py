"""Files that `import` reads."""

import io
import json
import zipfile

from harness import CAP_SECONDS, MB, POINT, Lab, Limit, Outcome, padded

PLACEMARK = "<Placemark><name>A</name><Point><coordinates>-75.16,39.95</coordinates></Point>{}</Placemark>"
FEATURE = '{"type":"Feature","properties":{"row":0},"geometry":{"type":"Point","coordinates":[-75,39.7]}}'
KML = f"<kml>{PLACEMARK.format('')}</kml>"


def archive(entries: dict[str, str], size: int = 0) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for name, text in entries.items():
            with file.open(name, "w") as entry:
                entry.writelines(padded(text.encode(), size))
    return buffer.getvalue()


def workbook(rows: str) -> bytes:
    return archive(
        {
            "xl/workbook.xml": '<workbook><sheets><sheet name="A" id="1"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="1" Target="a.xml"/></Relationships>',
            "xl/a.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        }
    )


def sheet(*rows: list[str], after: str = "") -> bytes:
    cell = '<c t="str"><v>{}</v></c>'
    return workbook("".join(f"<row>{''.join(map(cell.format, row))}</row>" for row in rows) + after)


def limits(lab: Lab) -> list[Limit]:
    def read(content: str | bytes) -> Outcome:
        return lab.dry_run(lab.file("input", content))

    def wide(count: int) -> dict[str, str]:
        return {"title": "A", "lat": "39.95", "lon": "-75.16"} | {f"z{number}": "-" for number in range(count - 3)}

    def far_column(count: int) -> Outcome:
        """A workbook leaves out its blank cells."""
        number, letters = count, ""
        while number:
            number, letter = divmod(number - 1, 26)
            letters = chr(65 + letter) + letters
        row = '<row><c t="str"><v>{}</v></c><c t="str"><v>{}</v></c><c t="str" r="{}"><v>{}</v></c></row>'
        return read(workbook(row.format("lat", "lon", letters, "title") + row.format(39.95, -75.16, letters, "A")))

    def cells(count: int) -> Outcome:
        # Column SF is the 500th, and the blanks before it count.
        return read(workbook('<row><c r="SF1"><v>1</v></c></row>' * (count // 500)))

    def attributes(count: int) -> Outcome:
        element = "<a " + " ".join(f'a{number}="1"' for number in range(count)) + "/>"
        return read(f"<kml>{PLACEMARK.format(element)}</kml>")

    def merged(count: int) -> Outcome:
        return read(sheet(["title", "lat", "lon"], ["A", "39.95", "-75.16"], after=f'<mergeCell ref="D1:D{count}"/>'))

    def layers(count: int) -> Outcome:
        return read(archive({f"{number}.shp": "" for number in range(count)}))

    def systems(count: int) -> Outcome:
        # These are zones of UTM, and the point is on each one's middle meridian.
        rows = "".join(f"{zone},A,SRID={32601 + zone};POINT(500000 4400000)\n" for zone in range(count))
        return lab.run("import", lab.file("input", "id,title,wkt\n" + rows), "--dry-run", "--data", lab.folder())

    def gdal(command: str, seconds: float = CAP_SECONDS) -> Outcome:
        """A stand-in for GDAL runs the command, and then gives one point. No small file makes the real one do so much."""
        folder = lab.folder()
        (folder / "ogr2ogr").write_text(
            f"#!/bin/sh\n[ \"$1\" = --formats ] && exit\n{command} || exit\necho '{FEATURE}'\n"
        )
        (folder / "ogr2ogr").chmod(0o700)
        (folder / "input").write_text("title,wkt\nA,SRID=32618;POINT(500000 4400000)\n")
        return lab.run(
            "import", folder / "input", "--dry-run", "--data", lab.folder(), seconds=seconds, programs=folder
        )

    def gdal_memory(size: int) -> Outcome:
        return gdal(f"python3 -c 'import mmap; mmap.mmap(-1, {size}, prot=mmap.PROT_READ)'")

    def gdal_output(size: int) -> Outcome:
        return gdal(f"head -c {size} /dev/zero")

    def rings(count: int) -> Outcome:
        return read(json.dumps({"features": [{"attributes": {"id": 1}, "geometry": {"rings": [[[1, 1]] * count]}}]}))

    def export(lines: list[object], padding: int = 0) -> Outcome:
        return lab.run("import", lab.export(lines, padding), "--data", lab.folder())

    def areas(count: int) -> Outcome:
        return export([{"area": {"id": str(number), "title": "A"} | POINT} for number in range(count)])

    return [
        Limit(
            "An archive, unpacked",
            "256 MB",
            lambda n: read(archive({"doc.kml": KML}, n)),
            "exit 1",
            "unpacked, it is larger than the limit of 256 MB",
        ),
        Limit(
            "Entries in an archive",
            "10,000",
            lambda n: read(archive({"doc.kml": KML} | {str(number): "" for number in range(n - 1)})),
            "exit 1",
            "more than 10000 entries",
        ),
        Limit(
            "Columns",
            "500",
            [
                lambda n: read(",".join(wide(n)) + "\n" + ",".join(wide(n).values())),
                lambda n: read(sheet(list(wide(n)), list(wide(n).values()))),
            ],
            "exit 1",
            "more than 500 columns",
        ),
        Limit(
            "Columns (of a workbook with gaps)",
            "500",
            far_column,
            "exit 1",
            "500 columns",
        ),
        Limit("Columns (of JSON)", "500", lambda n: read(json.dumps([wide(n)])), "exit 1", "500 columns"),
        Limit("Cells of a sheet", "30,000,000", cells, "exit 1", "more than 30000000 cells", 500, None),
        Limit(
            "Nesting of XML",
            "64",
            lambda n: read(f"<kml>{'<Folder>' * (n - 4)}{PLACEMARK.format('')}{'</Folder>' * (n - 4)}</kml>"),
            "exit 1",
            "more than 64 deep",
        ),
        Limit(
            "XML elements in a record",
            "500,000",
            lambda n: read(f"<kml>{PLACEMARK.format('<a/>' * (n - 3))}</kml>"),
            "exit 1",
            "over 500000 elements",
        ),
        Limit(
            "XML entities in an import",
            "0",
            lambda n: read('<!DOCTYPE kml [<!ENTITY a "b">]>' * n + KML),
            "exit 1",
            "declares XML entities",
        ),
        Limit("Attributes of an XML element", "1,000", attributes, "exit 1", "more than 1000 attributes"),
        Limit("Rows that merged and linked cells cover", "5,000,000", merged, "exit 1", "more than 5000000 rows"),
        Limit("Layers of a GIS file", "50", layers, "exit 1", "more than 50 layers", under=None),
        Limit("Time for GDAL", "120 s", lambda n: gdal(f"sleep {n}", n + CAP_SECONDS), "exit 1", "120 s", 5, 5),
        Limit("Memory for GDAL", "4 GB", gdal_memory, "exit 1", "GDAL could not read it", under=100 * MB),
        Limit("GeoJSON from GDAL", "256 MB", gdal_output, "exit 1", "larger than the limit of 256 MB", under=None),
        Limit("Coordinate systems in a file", "10", systems, "exit 1", "more than 10 coordinate systems"),
        Limit("Points of an ArcGIS feature's rings", "20,000", rings, "exit 1", "more than 20000 points", under=None),
        Limit("A line of an export", "64 MB", lambda n: export([{}], n), "exit 1", "longer than the limit of 64 MB"),
        Limit("No-alert areas", "1,000", areas, "exit 1", "limit is 1000 areas"),
    ]
