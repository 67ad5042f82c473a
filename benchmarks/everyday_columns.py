"""Formulas that people copy down beside a list, or use to summarize its whole columns."""

import re
from functools import partial

WORKLOADS, BOUNDED = {}, {}
"""`BOUNDED` has, for a workload on whole columns, the same with ranges that end with the data."""


def workload(f):
    WORKLOADS[f.__name__] = f
    return f


def sales(book, rng, n):
    """S!A date (ascending), B customer, C region, D amount, E quantity; rows 2 to n + 1."""
    book.row("S", 1, ["Date", "Cust", "Region", "Amount", "Qty"])
    for r in range(2, n + 2):
        book.row(
            "S",
            r,
            [
                43_000 + r * 1500 // n,
                f"Cust {rng.randrange(max(5, n // 10))}",
                f"Reg{rng.randrange(8)}",
                round(rng.uniform(1, 900), 2),
                rng.randint(1, 40),
            ],
        )


def down(name, rows, *formulas, kind="fill", start=2):
    """Formulas copied down from column F beside the sales data. {A} to {H} are the fixed columns."""

    def build(book, rng, scale):
        n = int(rows * scale)
        sales(book, rng, n)
        fixed = {c: f"${c}$2:${c}${n + 1}" for c in "ABCDEFGH"}
        for c, f in enumerate(formulas, 6):
            f, count = f.format(n=n + 1, **fixed), n + 2 - start
            if kind == "fill":
                book.fill("S", start, c, f, rows=count)
            else:
                book.cse("S", start, c, f, rows=count, dynamic=kind == "dynamic")

    WORKLOADS[name] = build


down("run_average", 10_000, "AVERAGE(D$2:D2)")
down("run_max", 10_000, "MAX(D$2:D2)", "MIN(D$2:D2)", "COUNTA(B$2:B2)")
down("run_sumif", 10_000, "SUMIF(B$2:B2,B2,D$2:D2)", "SUMIFS(D$2:D2,B$2:B2,B2,C$2:C2,C2)")
down("run_subtotal", 5_000, "SUBTOTAL(3,B$2:B2)", "SUBTOTAL(9,D$2:D2)")
down("remaining_sum", 10_000, "SUM(D2:D${n})")
down("dedupe", 10_000, "IF(COUNTIF(B$2:B2,B2)=1,1,0)", "COUNTIFS(B:B,B2,C:C,C2)", "1/COUNTIF({B},B2)")
down("next_id", 5_000, 'IF(COUNTIF(B$2:B2,B2)=1,MAX(F$1:F1)+1,"")')
down("sumifs_to_date", 10_000, 'SUMIFS({D},{A},"<="&A2,{C},C2)', 'SUMIFS({D},{B},B2,{A},">"&A2-30,{A},"<="&A2)')
down("sumproduct_conditions", 3_000, "SUMPRODUCT(({B}=B2)*({C}=C2)*{D})", "SUMPRODUCT(--({C}=C2),--({D}>D2))+1")
down("concat_match", 2_000, "INDEX({D},MATCH(B2&C2,{B}&{C},0))", kind="cse")
down("cse_max_if", 2_000, "MAX(IF({B}=B2,{D}))", "MEDIAN(IF({C}=C2,{D}))", kind="cse")
down("cse_small_if", 2_000, 'IFERROR(INDEX({B},SMALL(IF({C}="Reg1",ROW({C})-1),ROWS(F$2:F2))),"")', kind="cse")
down("last_match", 2_000, 'IFERROR(LOOKUP(2,1/(B$1:B1=B2),D$1:D1),"")')
down(
    "text_dates",
    30_000,
    'TEXT(A2,"yyyy-mm")',
    'TEXT(D2,"#,##0.00")',
    "WEEKNUM(A2)",
    "NETWORKDAYS(A2,A2+E2)",
    "WORKDAY(A2,E2)",
    'DATEDIF(A2,46000,"m")',
    'B2&" owes "&D2',
)
down(
    "filter_down",
    2_000,
    '_xlfn.TEXTJOIN(",",TRUE,_xlfn.UNIQUE(_xlfn._xlws.FILTER({C},{B}=B2)))',
    "SUM(_xlfn._xlws.FILTER({D},{B}=B2))",
    kind="dynamic",
)
down("textsplit_down", 10_000, '_xlfn.TEXTSPLIT(B2&" "&C2&" "&E2," ")', kind="dynamic")
down(
    "xlookup_down",
    10_000,
    "_xlfn.XLOOKUP(B2,{B},{D},0,0,-1)",
    "_xlfn.XLOOKUP(D2+1,{D},{B},0,1)",
    "_xlfn.XLOOKUP(B2,B$1:B1,D$1:D1,0,0,-1)",
    "_xlfn.MAXIFS({D},{B},B2)",
)
down("wildcard_lookup", 3_000, 'VLOOKUP("*"&MID(B2,5,9),$B$2:$D${n},3,FALSE)', 'COUNTIF({B},B2&"*")')
down(
    "rolling_fit",
    5_000,
    "SLOPE(D2:D61,E2:E61)",
    "CORREL(D2:D61,E2:E61)",
    "PERCENTILE(D2:D61,0.05)",
    "MEDIAN(D2:D61)",
    start=61,
)
down("rolling_linest", 5_000, "INDEX(LINEST(D2:D61,E2:E61),1)", start=61)
down(
    "percent_rank", 5_000, "PERCENTRANK({D},D2)", "LARGE({D},ROW()-1)", "D2/SUM(D:D)", "IF(D2>PERCENTILE({D},0.9),1,0)"
)
down(
    "offset_window",
    10_000,
    "AVERAGE(OFFSET(D2,0,0,-MIN(ROW()-1,20)))",
    'INDIRECT("D"&ROW())*2',
    "SUM(D$2:INDEX(D:D,ROW()))",
)
down("offset_balance", 5_000, "N(OFFSET(F2,-1,0))+D2")
down("stock_by_item", 3_000, "SUMIF(B$1:B1,B2,G$1:G1)", "IF(F2>100,-E2,E2)")
down("macro_column", 10_000, "MyMacro(D2,E2)", "F2*2")
down("run_stdev", 10_000, "STDEV(D$2:D2)", "MAX(D2:D${n})", "AVERAGE(D2:D${n})")
down("run_weighted", 5_000, "SUMPRODUCT(D$2:D2,E$2:E2)/SUM(E$2:E2)")
down("run_rank", 5_000, 'COUNTIF(D$2:D2,">"&D2)', 'COUNTIFS({A},"<="&A2,{D},">"&D2)')
down("id_of_first", 5_000, "IFERROR(VLOOKUP(B2,B$1:F1,5,FALSE),MAX(F$1:F1)+1)")
down("next_of_kind", 5_000, "IFERROR(MATCH(B2,B3:B${n},0),0)", "COUNTIF(B2:B${n},B2)", "SUMIF(B2:B${n},B2,D2:D${n})")
down(
    "sumproduct_periods",
    5_000,
    "SUMPRODUCT((MONTH({A})=MONTH(A2))*(YEAR({A})=YEAR(A2))*{D})",
    "SUMPRODUCT(({A}>=A2-30)*({A}<=A2)*({C}=C2)*{D})",
)
down(
    "aggregate_list",
    3_000,
    'IFERROR(INDEX({D},AGGREGATE(15,6,(ROW({C})-1)/({C}="Reg1"),ROWS(F$2:F2))),"")',
    "AGGREGATE(14,6,{D}/({B}=B2),1)",
)
down(
    "along_the_row",
    10_000,
    'LOOKUP(2,1/(A2:E2<>""),A2:E2)',
    "MATCH(TRUE,INDEX(D2:E2>20,0),0)",
    '_xlfn.TEXTJOIN(", ",TRUE,A2:E2)',
)
down("rolling_forecast", 5_000, "TREND(D2:D31,A2:A31,A32)", "FORECAST(A32,D2:D31,A2:A31)", start=31)
down("either_key", 3_000, "SUMPRODUCT((({B}=B2)+({B}=B3)>0)*{D})", "MAX(IF(({B}=B2)+({A}=A2),{D}))", kind="cse")
down("run_order", 5_000, "MEDIAN(D$2:D2)", "PERCENTILE(D$2:D2,0.9)", "IFERROR(SLOPE(D$2:D2,E$2:E2),0)")
down("distinct_list", 500, 'IFERROR(INDEX({B},MATCH(0,COUNTIF(F$1:F1,{B}),0)),"")', kind="cse")
down("map_down", 5_000, "SUM(_xlfn.MAP(D2:E2,_xlfn.LAMBDA(_xlpm.x,IF(_xlpm.x>9,_xlpm.x,0))))", kind="dynamic")
down("year_average", 10_000, "AVERAGE(D2:D251)", "STDEV(D2:D251)", "MAX(D2:D251)", start=251)
down("let_columns", 1_000, "_xlfn.LET(_xlpm.m,(B:B=B2)*(C:C=C2),_xlfn.XLOOKUP(1,_xlpm.m,D:D,0))", kind="dynamic")


def summary(name, formula, kind="cse", spare=0):
    """40 summary rows over whole columns of the sales data; `spare` of them have no customer yet."""

    def build(book, rng, scale, text=formula):
        sales(book, rng, int(1_000 * scale))
        for r in range(1, 41 - spare):
            book.row("T", r, [f"Cust {r}", "Reg1", 1 + r % 2])
        if kind == "fill":
            book.fill("T", 1, 4, text, rows=40)
        else:
            book.cse("T", 1, 4, text, rows=40, dynamic=kind == "dynamic")

    WORKLOADS[name] = build
    BOUNDED[name] = partial(build, text=re.sub(r"!([A-E]):[A-E]", r"!$\1$1:$\1$1001", formula))


summary("wholecol_filter", "SUM(_xlfn._xlws.FILTER(S!D:D,S!B:B=A1,0))", "dynamic")
summary("wholecol_xlookup", "_xlfn.XLOOKUP(1,(S!B:B=A1)*(S!C:C=B1),S!D:D,0)", "dynamic")
summary("wholecol_textjoin", '_xlfn.TEXTJOIN(",",TRUE,IF(S!B:B=A1,S!C:C,""))')
summary("wholecol_percentile", "IFERROR(PERCENTILE(IF(S!B:B=A1,S!D:D),0.25),0)")
summary("wholecol_spare_rows", "SUMPRODUCT((S!B:B=A1)*(S!C:C=B1))", "fill", spare=20)
