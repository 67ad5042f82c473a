"""A writer of workbooks that adds array formulas, names, tables, data tables and iteration."""

import io
import zipfile
from xml.sax.saxutils import escape

import book_writer
from book_writer import HEAD, MAIN, PACKAGE, RELS, TYPE, letters, shifted

META = (
    f'<metadata xmlns="{MAIN}" '
    'xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray">'
    '<metadataTypes count="1"><metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" pasteAll="1" '
    'pasteValues="1" '
    'merge="1" splitFirst="1" rowColShift="1" clearFormats="1" clearComments="1" assign="1" '
    'coerce="1" cellMeta="1"/></metadataTypes>'
    '<futureMetadata name="XLDAPR" count="1"><bk><extLst>'
    '<ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}">'
    '<xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/></ext></extLst></bk></futureMetadata>'
    '<cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata></metadata>'
)


class Book(book_writer.Book):
    def __init__(self, spelled=False):
        super().__init__(spelled)
        self.names, self.tables, self.iterate, self.dynamic = {}, [], False, False

    def same(self, sheet, row, col, formula, rows=1):
        """The same text in each cell, as Excel stores structured references."""
        self.formulas += rows
        for r in range(rows):
            self.sheets[sheet][row + r][col] = f"><f>{escape(formula)}</f><v>0</v>"

    def cse(self, sheet, row, col, formula, rows=1, cols=1, dynamic=False):
        """A one-cell array formula (or a dynamic one), copied."""
        self.formulas += rows * cols
        self.dynamic |= dynamic
        for r in range(rows):
            for c in range(cols):
                self.sheets[sheet][row + r][col + c] = (
                    ' cm="1"' * dynamic + f'><f t="array" ref="{letters(col + c)}{row + r}">'
                    f"{escape(shifted(formula, r, c))}</f><v>0</v>"
                )

    def data_table(self, sheet, row, col, rows, cols, r1, r2):
        for r in range(rows):
            self.row(sheet, row + r, [0] * cols, col)
        ref = f"{letters(col)}{row}:{letters(col + cols - 1)}{row + rows - 1}"
        self.sheets[sheet][row][col] = f'><f t="dataTable" ref="{ref}" dt2D="1" dtr="1" r1="{r1}" r2="{r2}"/><v>0</v>'

    def save(self, path):
        if not (self.names or self.tables or self.iterate or self.dynamic):
            return super().save(path)
        super().save(buffer := io.BytesIO())
        with zipfile.ZipFile(buffer) as z:
            parts = {n: z.read(n).decode() for n in z.namelist()}

        def before(part, end, xml):
            parts[part] = parts[part].replace(end, xml + end)

        if self.names:
            before(
                "xl/workbook.xml",
                "</workbook>",
                "<definedNames>"
                + "".join(f'<definedName name="{n}">{escape(f)}</definedName>' for n, f in self.names.items())
                + "</definedNames>",
            )
        if self.iterate:
            before("xl/workbook.xml", "</workbook>", '<calcPr iterate="1" iterateCount="100" iterateDelta="0.001"/>')
        if self.dynamic:
            parts["xl/metadata.xml"] = HEAD + META
            before(
                "[Content_Types].xml",
                "</Types>",
                f'<Override PartName="/xl/metadata.xml" ContentType="{TYPE}.sheetMetadata+xml"/>',
            )
            before(
                "xl/_rels/workbook.xml.rels",
                "</Relationships>",
                f'<Relationship Id="rIdM" Type="{RELS}/sheetMetadata" Target="metadata.xml"/>',
            )
        for t, (sheet, name, ref, columns) in enumerate(self.tables, 1):
            i = list(self.sheets).index(sheet) + 1
            parts[f"xl/tables/table{t}.xml"] = (
                f'{HEAD}<table xmlns="{MAIN}" id="{t}" name="{name}" '
                f'displayName="{name}" ref="{ref}" totalsRowShown="0">'
                f'<autoFilter ref="{ref}"/><tableColumns count="{len(columns)}">'
                + "".join(f'<tableColumn id="{k}" name="{c}"/>' for k, c in enumerate(columns, 1))
                + "</tableColumns></table>"
            )
            parts[f"xl/worksheets/_rels/sheet{i}.xml.rels"] = (
                f'{HEAD}<Relationships xmlns="{PACKAGE}/relationships">'
                f'<Relationship Id="rId1" Type="{RELS}/table" '
                'Target="../tables/table{t}.xml"/></Relationships>'
            )
            before(
                "[Content_Types].xml",
                "</Types>",
                f'<Override PartName="/xl/tables/table{t}.xml" ContentType="{TYPE}.table+xml"/>',
            )
            before(
                f"xl/worksheets/sheet{i}.xml",
                "</worksheet>",
                f'<tableParts count="1"><tablePart xmlns:r="{RELS}" r:id="rId1"/></tableParts>',
            )
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as z:
            for n, xml in parts.items():
                z.writestr(n, xml)
