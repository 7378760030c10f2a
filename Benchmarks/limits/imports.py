"""Limits on the files that `import` reads: archives, tables, XML, GIS files, and Hereabouts' own exports."""

import io
import json
import string
import zipfile

from inputs import POINT, padded
from limit import MB, Attempt, Limit, Outcome, command_fails
from workspace import TIME_CAP_SECONDS, Workspace

# The EPSG code of UTM's first northern zone. The other zones follow it in order.
FIRST_UTM_ZONE = 32601
# In any zone of UTM, this point is on the middle meridian.
UTM_POINT = "POINT(500000 4400000)"

# It runs a shell command, and then gives one point as GDAL's converter would.
GDAL_STAND_IN = string.Template("""\
#!/bin/sh
[ "$$1" = --formats ] && exit
$command || exit
echo '{"type":"Feature","properties":{"row":0},"geometry":{"type":"Point","coordinates":[-75,39.7]}}'
""")


def limits(workspace: Workspace) -> list[Limit]:
    return [
        *archive_limits(workspace),
        *table_limits(workspace),
        *xml_limits(workspace),
        merged_cell_limit(workspace),
        *gis_limits(workspace),
        *export_limits(workspace),
    ]


def import_file(workspace: Workspace, content: str | bytes) -> Outcome:
    return workspace.check_import(workspace.write("input", content))


# Files of each format


def kml(extra_elements: str = "", folder_depth: int = 0) -> str:
    """A KML file with one placemark, which holds the extra elements."""
    point = "<Point><coordinates>-75.16,39.95</coordinates></Point>"
    placemark = f"<Placemark><name>A</name>{point}{extra_elements}</Placemark>"
    return "<kml>" + "<Folder>" * folder_depth + placemark + "</Folder>" * folder_depth + "</kml>"


def zip_archive(texts_by_name: dict[str, str], each_padded_to: int = 0) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in texts_by_name.items():
            with archive.open(name, "w") as entry:
                entry.writelines(padded(text.encode(), each_padded_to))
    return buffer.getvalue()


def workbook(sheet_data: str) -> bytes:
    """An xlsx file with one sheet."""
    return zip_archive(
        {
            "xl/workbook.xml": '<workbook><sheets><sheet name="A" id="1"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="1" Target="a.xml"/></Relationships>',
            "xl/a.xml": f"<worksheet><sheetData>{sheet_data}</sheetData></worksheet>",
        }
    )


def sheet_cell(text: str, column: str = "") -> str:
    """With no column named, a cell comes next after the one before it."""
    position = f' r="{column}"' if column else ""
    return f'<c t="str"{position}><v>{text}</v></c>'


def sheet_rows(record: dict[str, str]) -> str:
    """A row of the record's names, and a row of its values."""
    names = "".join(sheet_cell(name) for name in record)
    values = "".join(sheet_cell(value) for value in record.values())
    return f"<row>{names}</row><row>{values}</row>"


def column_letters(number: int) -> str:
    """A spreadsheet's name for a column: A for 1, and AA for 27."""
    letters = ""
    while number:
        number, index = divmod(number - 1, 26)
        letters = string.ascii_uppercase[index] + letters
    return letters


def place_record(column_count: int = 3) -> dict[str, str]:
    place = {"title": "A", "lat": "39.95", "lon": "-75.16"}
    return place | {f"z{number}": "-" for number in range(column_count - len(place))}


# The limits


def archive_limits(workspace: Workspace) -> list[Limit]:
    def large_entry(size: int) -> Outcome:
        return import_file(workspace, zip_archive({"doc.kml": kml()}, each_padded_to=size))

    def many_entries(count: int) -> Outcome:
        empty_entries = {str(number): "" for number in range(count - 1)}
        return import_file(workspace, zip_archive({"doc.kml": kml()} | empty_entries))

    too_large_unpacked = command_fails("unpacked, it is larger than the limit of 256 MB")
    return [
        Limit("An archive, unpacked", "256 MB", large_entry, too_large_unpacked),
        Limit("Entries in an archive", "10,000", many_entries, command_fails("more than 10000 entries")),
    ]


def table_limits(workspace: Workspace) -> list[Limit]:
    def wide_csv(column_count: int) -> Outcome:
        record = place_record(column_count)
        return import_file(workspace, ",".join(record) + "\n" + ",".join(record.values()))

    def wide_workbook(column_count: int) -> Outcome:
        return import_file(workspace, workbook(sheet_rows(place_record(column_count))))

    def workbook_with_gap(column_count: int) -> Outcome:
        # A workbook leaves out its blank cells, so three cells can span any number of columns.
        last_column = column_letters(column_count)
        names = sheet_cell("lat") + sheet_cell("lon") + sheet_cell("title", last_column)
        values = sheet_cell("39.95") + sheet_cell("-75.16") + sheet_cell("A", last_column)
        return import_file(workspace, workbook(f"<row>{names}</row><row>{values}</row>"))

    def wide_json(column_count: int) -> Outcome:
        return import_file(workspace, json.dumps([place_record(column_count)]))

    cells_per_row = 500

    def many_cells(count: int) -> Outcome:
        # The blanks before a row's last value count as cells.
        row = f'<row><c r="{column_letters(cells_per_row)}1"><v>1</v></c></row>'
        return import_file(workspace, workbook(row * (count // cells_per_row)))

    wide_tables: list[Attempt] = [wide_csv, wide_workbook]
    return [
        Limit("Columns", "500", wide_tables, command_fails("more than 500 columns")),
        Limit("Columns (of a workbook with gaps)", "500", workbook_with_gap, command_fails("500 columns")),
        Limit("Columns (of JSON)", "500", wide_json, command_fails("500 columns")),
        Limit(
            "Cells of a sheet",
            "30,000,000",
            many_cells,
            command_fails("more than 30000000 cells"),
            past_by=cells_per_row,
            is_tried_at_value=False,
        ),
    ]


def xml_limits(workspace: Workspace) -> list[Limit]:
    def deep_folders(depth: int) -> Outcome:
        # The other four levels are kml, Placemark, Point and coordinates.
        return import_file(workspace, kml(folder_depth=depth - 4))

    def many_elements(count: int) -> Outcome:
        # The other three are name, Point and coordinates.
        return import_file(workspace, kml("<a/>" * (count - 3)))

    def entities(count: int) -> Outcome:
        return import_file(workspace, '<!DOCTYPE kml [<!ENTITY a "b">]>' * count + kml())

    def many_attributes(count: int) -> Outcome:
        attributes = " ".join(f'a{number}="1"' for number in range(count))
        return import_file(workspace, kml(f"<a {attributes}/>"))

    return [
        Limit("Nesting of XML", "64", deep_folders, command_fails("more than 64 deep")),
        Limit("XML elements in a record", "500,000", many_elements, command_fails("over 500000 elements")),
        Limit("XML entities in an import", "0", entities, command_fails("declares XML entities")),
        Limit("Attributes of an XML element", "1,000", many_attributes, command_fails("more than 1000 attributes")),
    ]


def merged_cell_limit(workspace: Workspace) -> Limit:
    def tall_merged_cell(row_count: int) -> Outcome:
        return import_file(workspace, workbook(sheet_rows(place_record()) + f'<mergeCell ref="D1:D{row_count}"/>'))

    refusal = command_fails("more than 5000000 rows")
    return Limit("Rows that merged and linked cells cover", "5,000,000", tall_merged_cell, refusal)


def import_with_gdal_stand_in(workspace: Workspace, shell_command: str, timeout: float = TIME_CAP_SECONDS) -> Outcome:
    """No small file makes the real GDAL slow or greedy, so a script takes its place and runs the command."""
    folder = workspace.new_folder()
    script = folder / "ogr2ogr"
    script.write_text(GDAL_STAND_IN.substitute(command=shell_command))
    script.chmod(0o700)

    # An import calls GDAL for projected coordinates.
    file = folder / "input"
    file.write_text(f"title,wkt\nA,SRID=32618;{UTM_POINT}\n")
    data_folder = workspace.new_folder()
    return workspace.run("import", file, "--dry-run", "--data", data_folder, timeout=timeout, stand_ins=folder)


def gis_limits(workspace: Workspace) -> list[Limit]:
    def many_layers(count: int) -> Outcome:
        return import_file(workspace, zip_archive({f"{number}.shp": "" for number in range(count)}))

    def slow_gdal(seconds: int) -> Outcome:
        return import_with_gdal_stand_in(workspace, f"sleep {seconds}", timeout=seconds + TIME_CAP_SECONDS)

    def greedy_gdal(size: int) -> Outcome:
        reserve_memory = f"python3 -c 'import mmap; mmap.mmap(-1, {size}, prot=mmap.PROT_READ)'"
        return import_with_gdal_stand_in(workspace, reserve_memory)

    def large_gdal_output(size: int) -> Outcome:
        return import_with_gdal_stand_in(workspace, f"head -c {size} /dev/zero")

    def many_systems(count: int) -> Outcome:
        rows = "".join(f"{zone},A,SRID={FIRST_UTM_ZONE + zone};{UTM_POINT}\n" for zone in range(count))
        file = workspace.write("input", "id,title,wkt\n" + rows)
        return workspace.run("import", file, "--dry-run", "--data", workspace.new_folder())

    def long_ring(point_count: int) -> Outcome:
        feature = {"attributes": {"id": 1}, "geometry": {"rings": [[[1, 1]] * point_count]}}
        return import_file(workspace, json.dumps({"features": [feature]}))

    return [
        Limit("Layers of a GIS file", "50", many_layers, command_fails("more than 50 layers"), is_tried_at_value=False),
        Limit("Time for GDAL", "120 s", slow_gdal, command_fails("120 s"), past_by=5, short_by=5),
        Limit("Memory for GDAL", "4 GB", greedy_gdal, command_fails("GDAL could not read it"), short_by=100 * MB),
        Limit(
            "GeoJSON from GDAL",
            "256 MB",
            large_gdal_output,
            command_fails("larger than the limit of 256 MB"),
            is_tried_at_value=False,
        ),
        Limit("Coordinate systems in a file", "10", many_systems, command_fails("more than 10 coordinate systems")),
        Limit(
            "Points of an ArcGIS feature's rings",
            "20,000",
            long_ring,
            command_fails("more than 20000 points"),
            is_tried_at_value=False,
        ),
    ]


def export_limits(workspace: Workspace) -> list[Limit]:
    def import_export(lines: list[str]) -> Outcome:
        content = "\n".join(['{"format":"hereabouts","version":1}', *lines, '{"end":true}\n'])
        return workspace.run("import", workspace.write("export.jsonl", content), "--data", workspace.new_folder())

    def long_line(length: int) -> Outcome:
        return import_export(["{}".ljust(length)])

    def many_areas(count: int) -> Outcome:
        areas = [{"id": str(number), "title": "A"} | POINT for number in range(count)]
        return import_export([json.dumps({"area": area}) for area in areas])

    return [
        Limit("A line of an export", "64 MB", long_line, command_fails("longer than the limit of 64 MB")),
        Limit("No-alert areas", "1,000", many_areas, command_fails("limit is 1000 areas")),
    ]
