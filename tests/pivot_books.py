"""Workbooks with pivot tables, written byte by byte in the form that Excel saves."""

from openpyxl.utils import get_column_letter

from tests.packages import MAIN, OFFICE, package, relationships, rows

SALES = [
    ["Region", "Product", "Amount"],
    ["North", "Pens", 10],
    ["South", "Pens", 20],
    ["North", "Ink", 30],
    ["South", "Pens", 40],
]
BY_REGION = [["Row Labels", "Sum of Amount"], ["North", 40], ["South", 60], ["Grand Total", 100]]
SUM = '<dataFields><dataField name="Sum of Amount" fld="2"/></dataFields>'
STYLES = (
    f'<styleSheet xmlns="{MAIN}"><fonts><font/></fonts><fills><fill><patternFill/></fill></fills>'
    "<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"
    '<cellXfs><xf/></cellXfs><cellStyles><cellStyle name="Normal" xfId="0"/></cellStyles></styleSheet>'
)


def cells(table, top=1, left=1):
    return {
        f"{get_column_letter(col)}{row}": value
        for row, values in enumerate(table, top)
        for col, value in enumerate(values, left)
        if value is not None
    }


def field(axis="", order=(0, 1), attributes="", hidden=(), inside=""):
    items = "".join(f'<item h="{int(x in hidden)}" x="{x}"/>' for x in order)
    total = '<item t="default"/>' * ('defaultSubtotal="0"' not in attributes)
    axis = axis and f'axis="axis{axis}"'
    return f'<pivotField {axis} showAll="0" {attributes}><items>{items}{total}</items>{inside}</pivotField>'


def axis(name, fields, lines):
    """Each line is its members, or has its kind first."""
    entries = ""
    for line in lines:
        kind, members = (f' t="{line[0]}"', line[1:]) if line and isinstance(line[0], str) else ("", line)
        entries += f"<i{kind}>" + "".join(f'<x v="{each}"/>' for each in members) + "</i>"
    listed = "".join(f'<field x="{each}"/>' for each in fields)
    return (f"<{name}Fields>{listed}</{name}Fields>" if fields else "") + f"<{name}Items>{entries}</{name}Items>"


def pivot(shown=BY_REGION, fields=None, axes=None, tail=SUM, first=(1, 1), attributes="", left=1):
    """Its cells and its definition. By default it sums SALES by region. `fields` are the first two."""
    place = f"{get_column_letter(left)}1:{get_column_letter(left + len(shown[0]) - 1)}{len(shown)}"
    axes = axes or axis("row", [0], [(0,), (1,), ("grand", 0)]) + axis("col", [], [()])
    return cells(shown, 1, left), (
        f'<pivotTableDefinition xmlns="{MAIN}" name="Pivot{left}" cacheId="{{}}" dataCaption="Values" {attributes}>'
        f'<location ref="{place}" firstHeaderRow="1" firstDataRow="{first[0]}" firstDataCol="{first[1]}"/><pivotFields>'
        f'{fields or field("Row") + field()}<pivotField dataField="1" showAll="0"/></pivotFields>{axes}{tail}'
        "</pivotTableDefinition>"
    )


def cache(table=SALES, source='ref="A1:C9" sheet="Data"', first_field=None, more=""):
    """The definition and the records. All but the last column list their items."""
    body = [[value[0] if isinstance(value, tuple) else value for value in row] for row in table[1:]]
    lists = [list(dict.fromkeys(column)) for column in zip(*body, strict=True)][:-1]
    shared = ["<sharedItems>" + "".join(f'<s v="{v}"/>' for v in each) + "</sharedItems>" for each in lists]
    shared = [first_field or shared[0], *shared[1:], '<sharedItems containsString="0" containsNumber="1"/>']
    fields = "".join(f'<cacheField name="{n}">{s}</cacheField>' for n, s in zip(table[0], shared, strict=True))
    records = "".join(
        "<r>"
        + "".join(f'<x v="{each.index(v)}"/>' for each, v in zip(lists, row, strict=False))
        + f'<n v="{row[-1]}"/></r>'
        for row in body
    )
    return (
        f'<pivotCacheDefinition xmlns="{MAIN}" xmlns:r="{OFFICE}" r:id="rId1" recordCount="{len(body)}">'
        f'<cacheSource type="worksheet"><worksheetSource {source}/></cacheSource>'
        f"<cacheFields>{fields}{more}</cacheFields></pivotCacheDefinition>",
        f'<pivotCacheRecords xmlns="{MAIN}">{records}</pivotCacheRecords>',
    )


def workbook(pivots=None, data=SALES, report=None, model=None, names=""):
    """`pivots` are pairs of a pivot and its cache, all on the sheet Report. The rest are more cells, by sheet."""
    pivots, shown, parts, related = pivots or [(pivot(), cache(data))], dict(report or {}), {}, []
    for n, ((own, definition), (cached, records)) in enumerate(pivots, 1):
        shown |= own
        related.append(("pivotCacheDefinition", f"cache{n}.xml", cached))
        parts |= {
            f"xl/pivot{n}.xml": definition.replace('cacheId="{}"', f'cacheId="{n}"'),
            f"xl/records{n}.xml": records,
            f"xl/_rels/pivot{n}.xml.rels": relationships(("pivotCacheDefinition", f"cache{n}.xml")),
            f"xl/_rels/cache{n}.xml.rels": relationships(("pivotCacheRecords", f"records{n}.xml")),
        }
    numbers = range(1, len(pivots) + 1)
    parts["xl/worksheets/_rels/sheet2.xml.rels"] = relationships(*[("pivotTable", f"../pivot{n}.xml") for n in numbers])
    listed = "".join(f'<pivotCache cacheId="{n}" r:id="rId{n}"/>' for n in numbers)
    sheets = {"Data": rows(**cells(data)), "Report": rows(**shown), "Model": rows(**(model or {"A1": 0}))}
    related.append(("styles", "styles.xml", STYLES))
    return package(sheets, tail=f"{names}<pivotCaches>{listed}</pivotCaches>", related=related, parts=parts)
