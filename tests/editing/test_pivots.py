import io
import pickle
from datetime import date

import openpyxl
import pytest

import xlstat_py as xl
from tests.packages import defined, read_back, unzipped
from tests.pivot_books import BY_REGION, SALES, SUM, axis, cache, field, pivot, workbook
from tests.support import NA, audit_findings, run

MODEL = {"A1": (40, 'GETPIVOTDATA("Amount",Report!A1,"Region","North")'), "A2": (80, "A1*2"), "A3": (1, "0+1")}
PRICED = [SALES[0], ["North", "Pens", (10, "Model!B1*5")], *SALES[2:]]
BLANKLESS = 'ref="A1:C5" sheet="Data"'
ONE_COLUMN = axis("col", [], [()])


def shown(book, left=0):
    """The pivot's cells, as far as its definition says that they reach."""
    report = openpyxl.load_workbook(io.BytesIO(book.to_bytes()))["Report"]
    return book[f"Report!{report._pivots[left].location.ref}"]


def sales(made=None, data=SALES, **more):
    return workbook([(made or pivot(), cache(data, BLANKLESS))], data, **more)


def test_reads_and_formulas_see_the_new_figures():
    book = xl.load(sales(model=MODEL))
    assert book["Model!A2"] == 80
    book["Data!C2"] = 110
    assert book.evaluate("=Report!B4") == 200
    book["Data!C2"] = 15
    assert (book["Model!A2"], book["Report!B2"], book.calculate()) == (90, 45, [])


def test_it_grows_and_shrinks_with_its_look_and_a_whole_cache():
    original = sales(model=MODEL)
    book = xl.load(original)
    book.format("Report!B2:B3", number="0.0")
    book.format("Report!B4", number="0.00")
    book["Data!A5"] = "East"
    assert shown(book) == [BY_REGION[0], ["North", 40], ["South", 20], ["East", 40], ["Grand Total", 100]]
    assert book.text("Report!B4:B5") == [["40.0"], ["100.00"]]
    assert book.evaluate('=GETPIVOTDATA("Amount",Report!A1,"Region","East")') == 40
    saved = book.to_bytes()
    assert audit_findings(saved) <= audit_findings(original)
    stored = openpyxl.load_workbook(io.BytesIO(saved))["Report"]._pivots[0].cache
    assert stored.refreshOnLoad and [each.v for each in stored.cacheFields[0].sharedItems._fields][2] == "East"
    assert [[each.v for each in record._fields] for record in stored.records.r][3] == [2, 0, 40]
    book = xl.load(saved)
    book["Data!A2:A5"] = "south"
    assert book["Report!A2:B5"] == [["South", 100], ["Grand Total", 100], [None, None], [None, None]]
    assert book["Model!A1"] is xl.ExcelError.REF
    assert "A4" not in read_back(book.to_bytes(), "Report")


def test_an_unchanged_source_leaves_every_byte():
    original = sales(data=PRICED, model={"B1": 2 + 4e-16})
    book = xl.load(original)
    book["Model!C1"] = 1
    before, after = unzipped(original), unzipped(book.to_bytes())
    assert all(before[f"xl/{name}.xml"] == after[f"xl/{name}.xml"] for name in ("pivot1", "cache1", "records1"))
    assert before["xl/worksheets/sheet2.xml"] == after["xl/worksheets/sheet2.xml"]


def test_formulas_and_other_pivots_feed_it():
    totals = [["Row Labels", "Kind", "Amount"], ["North", "a", (40, "Report!B2")], ["South", "a", (60, "Report!B3")]]
    second = pivot(fields=field("Row") + field(order=[0]), left=4), cache(totals, 'ref="D1:F3" sheet="Model"')
    model = {f"{c}{r}": value for r, row in enumerate(totals, 1) for c, value in zip("DEF", row, strict=True)}
    book = xl.load(workbook([second, (pivot(), cache(PRICED, BLANKLESS))], PRICED, model=model | {"B1": 2}))
    book["Model!B1"] = 4
    assert book["Report!E2:E4"] == [[50], [60], [110]]


def test_a_name_whose_range_grows_is_followed():
    names = defined(Sales="OFFSET(Data!$A$1,0,0,COUNTA(Data!$A:$A),3)")
    book = xl.load(workbook([(pivot(), cache(SALES, 'name="Sales"'))], names=names))
    book["Data!A6"] = [["North", "Ink", 5]]
    assert book["Report!B2"] == 45


def test_it_follows_rows_that_are_added_or_deleted_but_not_those_that_move():
    book = xl.load(original := sales(model=MODEL))
    book.insert_rows("Data!1:2")
    book.insert_rows("Data!5:5")
    book.insert_columns("Data!B:B")
    book.insert_rows("Report!1:1")
    book.rename_sheet("Data", "Sales")
    assert unzipped(book.to_bytes())["xl/records1.xml"] == unzipped(original)["xl/records1.xml"]
    book.delete_rows("Sales!4:5")
    assert (book["Report!B3:B5"], book["Model!A2"]) == ([[30], [60], [90]], 60)
    book.delete_columns("Sales!B:B")
    book.append("Sales!A3:C6", [["East", "Ink", 1]])
    book.copy_sheet("Report", "Copy")
    assert book["Report!A5:B6"] == book["Copy!A5:B6"] == [["East", 1], ["Grand Total", 91]]
    book.replace("Sales!A3:C7", [["West", "Ink", 2]])
    book.delete_sheet("Sales")
    assert (book["Report!A3:B4"], book.calculate()) == ([["West", 2], ["Grand Total", 2]], [])


def test_a_source_that_loses_a_column_or_its_range_is_named():
    book = xl.load(sales())
    book["Data!C1"] = "Sum"
    assert "no column 'Amount'" in book.calculate()[0].reason
    book = xl.load(workbook([(pivot(), cache(SALES, 'name="Sales"'))], names=defined(Sales="Data!$A$1:$C$5")))
    book.delete_rows("Data!1:5")
    assert "its source is gone" in book.calculate()[0].reason


def test_copies_go_their_own_way():
    book = xl.load(sales())
    book["Data!A5"] = "East"
    book.calculate()
    other = pickle.loads(pickle.dumps(book))
    other["Data!A5"] = "West"
    assert (book["Report!A4"], other["Report!A4"]) == ("East", "West")
    book["Model!C1"] = "soon unused"
    book["Data!A5"] = "Far East"
    book.calculate()
    for turn in range(400):
        book["Model!C1"] = f"text {turn}"
    assert b'<r><x v="3"/>' in unzipped(book.to_bytes())["xl/records1.xml"]
    assert book["Report!A4:B4"] == [["Far East", 40]]


def test_sweeps_and_goal_seek_refresh_it():
    book = xl.load(sales(data=PRICED, model=MODEL | {"B1": 2, "C1": 1, "C2": (81, "C1+A2")}))
    assert book.sweep({"Model!B1": [0, 10]}, ["Model!A2"])["Model!A2"].tolist() == [60, 160]
    assert book["Model!A2"] == 80
    assert book.solve("Model!A2", 100, "Model!B1", between=(0, 9)) == pytest.approx(4)
    assert book["Report!B2"] == pytest.approx(50)
    book = xl.load(sales(data=PRICED, model={"B1": 2, "C1": 1, "C2": (41, "C1+Report!B2")}))
    book["Model!B1"] = 4
    assert book.solve("Model!C2", 100, "Model!C1") == pytest.approx(50)


def test_check_finds_no_difference_in_a_refreshed_pivot():
    book = xl.load(sales(data=PRICED, model=MODEL | {"B1": 2}))
    book["Model!B1"], book["Data!A5"] = 4, "East"
    assert xl.check(book.to_bytes()).root_causes == []
    assert not [cause for cause in xl.check(book).root_causes if "Report" in cause.cell]
    assert [cause.cell for cause in xl.check(sales(data=PRICED, model=MODEL | {"B1": 3})).root_causes] == ["Data!C2"]


def test_it_never_grows_over_other_cells():
    book = xl.load(sales(report={"B5": "note"}, model=MODEL))
    book["Data!A5"] = "East"
    found = book.calculate()
    assert [each.cell for each in found] == ["Report!A1:B4", "Model!A1", "Model!A2"]
    assert "would grow to A1:B5, over B5" in found[0].reason
    assert (book["Report!B5"], book["Model!A2"]) == ("note", NA)
    book["Report!B5"] = None
    assert (book.calculate(), book["Report!B5"], book["Model!A2"]) == ([], 100, 80)


def test_one_that_we_cannot_reproduce_is_named_with_its_dependents(tmp_path):
    (path := tmp_path / "book.xlsx").write_bytes(sales(pivot([*BY_REGION[:3], ["Grand Total", 99]]), model=MODEL))
    assert run("recalc", path, "-o", tmp_path / "same.xlsx").exit_code == 0
    result = run("recalc", path, "-o", tmp_path / "out.xlsx", "--set", "Data!C2=11")
    assert result.exit_code == 1 and "Report!A1:B4: not calc" in result.stderr and "Model!A1, Model!A2" in result.stderr
    assert b'refreshOnLoad="1"' in unzipped((tmp_path / "out.xlsx").read_bytes())["xl/cache1.xml"]
    book = xl.load(path)
    book["Data!C2"] = 11
    with pytest.warns(xl.UncalculatedWarning, match="what the file has in B4"):
        assert book["Model!A2"] is NA
    book["Data!C2"] = 10
    assert (book["Model!A2"], book.calculate()) == (80, [])


def test_a_pivot_that_feeds_itself_is_named():
    book = xl.load(sales())
    book["Data!C2"] = "=Report!B4"
    assert "feeds its own source" in book.calculate()[0].reason


def test_captions_keep_their_language():
    book = xl.load(sales(pivot([["Zeilen", "Sum of Amount"], *BY_REGION[1:3], ["Gesamtergebnis", 100]])))
    book["Data!A5"] = "East"
    assert [row[0] for row in shown(book)] == ["Zeilen", "North", "South", "East", "Gesamtergebnis"]


def test_tabular_rows_with_subtotals_and_a_field_across():
    plain = 'compact="0" outline="0" sortType="ascending"'
    lines = [(0, 0), (0, 1), ("default", 0), (1, 1), ("default", 1), ("grand", 0)]
    table = [
        ["Region", "Product", "Sum of Amount"],
        ["North", "Ink", 30],
        [None, "Pens", 10],
        ["North Total", None, 40],
    ]
    table += [["South", "Pens", 60], ["South Total", None, 60], ["Grand Total", None, 100]]
    fields = field("Row", attributes=plain) + field("Row", (1, 0), plain)
    book = xl.load(sales(pivot(table, fields, axis("row", [0, 1], lines) + ONE_COLUMN, first=(1, 2))))
    book["Data!A5:B5"] = ["East", "Nibs"]
    assert shown(book)[1:5] == [["East", "Nibs", 40], ["East Total", None, 40], *table[1:3]]
    assert book.evaluate('=GETPIVOTDATA("Amount",Report!A1,"Region","North","Product","Pens")') == 10

    table = [["Sum of Amount", "Column Labels", None, None], ["Row Labels", "Pens", "Ink", "Grand Total"]]
    table += [["North", 10, 30, 40], ["South", 60, None, 60], ["Grand Total", 70, 30, 100]]
    axes = "".join(axis(name, [at], [(0,), (1,), ("grand", 0)]) for at, name in enumerate(("row", "col")))
    book = xl.load(sales(pivot(table, field("Row") + field("Col"), axes, first=(2, 1))))
    book["Data!B5"] = "Nibs"
    assert shown(book)[1::2] == [["Row Labels", "Pens", "Ink", "Nibs", "Grand Total"], ["South", 20, None, 40, 60]]


@pytest.mark.parametrize(
    ("how", "old", "new"),
    [
        ('subtotal="count"', [2, 2, 4], [2, 2, 4]),
        ('subtotal="average"', [20, 30, 25], [40, 30, 35]),
        ('subtotal="max"', [30, 40, 40], [50, 40, 50]),
        ('subtotal="min"', [10, 20, 10], [30, 20, 20]),
        ('subtotal="product"', [300, 800, 240_000], [1500, 800, 1_200_000]),
        ('subtotal="varp"', [100, 100, 125], [100, 100, 125]),
        ('subtotal="stdDev"', [200**0.5, 200**0.5, (500 / 3) ** 0.5], [200**0.5, 200**0.5, (500 / 3) ** 0.5]),
        ('showDataAs="percentOfTotal"', [0.4, 0.6, 1], [8 / 14, 6 / 14, 1]),
        ('showDataAs="runTotal" baseField="0"', [40, 100, None], [80, 140, None]),
        ('showDataAs="difference" baseField="0" baseItem="1048828"', [None, 20, None], [None, -20, None]),
    ],
)
def test_summaries(how, old, new):
    table = [BY_REGION[0], *[[row[0], value] for row, value in zip(BY_REGION[1:], old, strict=True)]]
    book = xl.load(sales(pivot(table, tail=SUM.replace('fld="2"', f'fld="2" {how}'))))
    book["Data!C2"] = 50
    assert [row[1] for row in shown(book)[1:]] == pytest.approx(new)


def test_filters_and_sorting_by_value():
    south = [BY_REGION[0], ["South", 60], ["Grand Total", 60]]
    axes = axis("row", [0], [(1,), ("grand", 0)]) + ONE_COLUMN
    book = xl.load(sales(pivot(south, field("Row", hidden=[0]) + field(), axes)))
    book["Data!A5"] = "East"
    assert shown(book)[1:] == [["South", 20], ["Grand Total", 20]]

    top = '<filters><filter fld="0" type="count" id="1" iMeasureFld="0"><autoFilter><filterColumn colId="0">'
    top += '<top10 val="1"/></filterColumn></autoFilter></filter></filters>'
    book = xl.load(sales(pivot(south, None, axes, SUM + top)))
    book["Data!C2"] = 50
    assert shown(book)[1:] == [["North", 80], ["Grand Total", 80]]

    scope = '<autoSortScope><pivotArea><references><reference field="4294967294"><x v="0"/></reference></references>'
    fields = field("Row", attributes='sortType="descending"', inside=f"{scope}</pivotArea></autoSortScope>")
    page = '<pageFields><pageField fld="1" item="0"/></pageFields>'
    table = [BY_REGION[0], ["South", 60], ["North", 10], ["Grand Total", 70]]
    axes = axis("row", [0], [(1,), (0,), ("grand", 0)]) + ONE_COLUMN
    book = xl.load(sales(pivot(table, fields + field("Page", attributes='sortType="ascending"'), axes, page + SUM)))
    book["Data!C2"], book["Data!B4"] = 70, "Aids"
    assert shown(book)[1:] == [["North", 70], ["South", 60], ["Grand Total", 130]]
    book["Data!C2"] = 5
    assert shown(book)[1:] == [["South", 60], ["North", 5], ["Grand Total", 65]]


def test_a_calculated_field_works_on_sums():
    made = pivot(
        [BY_REGION[0], ["North", 1600], ["South", 3600], ["Grand Total", 10_000]], tail=SUM.replace('"2"', '"3"')
    )
    made = made[0], made[1].replace("</pivotFields>", '<pivotField dataField="1"/></pivotFields>')
    squared = """<cacheField name="Square" formula="Amount*'Amount'" databaseField="0"/>"""
    book = xl.load(workbook([(made, cache(SALES, BLANKLESS, more=squared))]))
    book["Data!C2"] = 20
    assert book["Report!B2:B4"] == [[2500], [3600], [12_100]]


def test_dates_grouped_by_year_gain_years():
    data = [["Day", "Product", "Amount"], [46023, "Pens", 10], [46100, "Ink", 30]]
    groups = "".join(f'<s v="{label}"/>' for label in ("&lt;1/1/2026", "2026", "&gt;3/20/2026"))
    days = (
        '<sharedItems containsDate="1"><d v="2026-01-01T00:00:00"/><d v="2026-03-19T00:00:00"/></sharedItems>'
        '<fieldGroup base="0"><rangePr groupBy="years" startDate="2026-01-01T00:00:00" endDate="2026-03-20T00:00:00"/>'
        f"<groupItems>{groups}</groupItems></fieldGroup>"
    )
    table = [BY_REGION[0], ["2026", 40], ["Grand Total", 40]]
    made = pivot(table, field("Row", range(3)) + field(), axis("row", [0], [(1,), ("grand", 0)]) + ONE_COLUMN)
    book = xl.load(workbook([(made, cache(data, 'ref="A1:C3" sheet="Data"', days))], data))
    book["Data!A2:A3"] = [date(2028, 5, 1), date(2025, 5, 1)]
    assert shown(book)[1:] == [["2025", 30], ["2028", 10], ["Grand Total", 40]]
    assert book.evaluate('=GETPIVOTDATA("Amount",Report!A1,"Day",2028)') == 10


def test_evaluating_an_indirect_reference_leaves_the_first_cell_alone():
    book = xl.load(sales(model=MODEL))
    book.calculate()
    assert book.evaluate('=GETPIVOTDATA("Amount",Report!A1)') == 100
    book["Model!C1"] = 1
    assert book["Data!A1"] == "Region"
