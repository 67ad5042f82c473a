"""Everyday workbooks that have a layout of their own."""

import workloads
from book_writer import letters
from everyday_columns import sales, workload


@workload
def whole_column_arrays(book, rng, scale):
    """A summary with SUMPRODUCT and MAX(IF()) over whole columns."""
    sales(book, rng, int(5_000 * scale))
    for r in range(1, 101):
        book.row("T", r, [f"Cust {r}"])
    book.fill("T", 1, 2, 'SUMPRODUCT(--(S!B:B=A1),--(S!C:C="Reg1"),S!D:D)', rows=100)
    book.cse("T", 1, 3, "MAX(IF(S!B:B=A1,S!D:D))", rows=100)


@workload
def keywords(book, rng, scale):
    """Bank lines put into categories by the first of 100 keywords that they hold."""
    n = int(5_000 * scale)
    for r in range(1, 101):
        book.row("K", r, [f"shop{r:03d}", f"Cat {r % 12}"])
    for r in range(1, n + 1):
        book.row("S", r, [f"CARD {rng.randrange(10**8)} SHOP{rng.randint(1, 120):03d} LONDON"])
    book.fill("S", 1, 2, 'IFERROR(LOOKUP(2^15,SEARCH(K!$A$1:$A$100,A1),K!$B$1:$B$100),"other")', rows=n)


@workload
def irr_rows(book, rng, scale):
    n = int(2_000 * scale)
    book.row("S", 1, [44_000 + 365 * k + k for k in range(12)])
    for r in range(2, n + 2):
        book.row("S", r, [-1000] + [round(rng.uniform(50, 300), 2) for _ in range(11)])
    for c, f in enumerate(["IRR(A2:L2)", "XIRR(A2:L2,$A$1:$L$1)", "NPV(0.08,B2:L2)+A2", "RATE(11,B2,A2)"], 13):
        book.fill("S", 2, c, f, rows=n)


@workload
def table_refs(book, rng, scale):
    n = int(10_000 * scale)
    sales(book, rng, n)
    columns = ["Date", "Cust", "Region", "Amount", "Qty", "Total", "Share", "ByCust", "Running"]
    book.row("S", 1, columns)
    book.tables.append(("S", "Sales", f"A1:I{n + 1}", columns))
    at = "Sales[[#This Row],[{}]]".format
    for c, f in enumerate(
        [
            f"{at('Amount')}*{at('Qty')}",
            f"{at('Total')}/SUM(Sales[Total])",
            f"SUMIFS(Sales[Total],Sales[Cust],{at('Cust')})",
            f"SUM(INDEX(Sales[Total],1):{at('Total')})",
        ],
        6,
    ):
        book.same("S", 2, c, f, rows=n)


def interest(book, periods, loans, circular):
    book.row("M", 1, [0.005, 100])
    for k in range(loans):
        t = 3 + 6 * k
        book.row("M", t + 4, [0, 50_000 + 100 * k])
        average = f"AVERAGE(C{t},C{t + 4})" if circular else f"C{t}"
        for r, f in enumerate(
            [f"B{t + 4}", f"$A$1*{average}", f"$B$1*4-C{t + 1}", f"MIN(C{t},MAX(0,C{t + 2}*0.75))", f"C{t}-C{t + 3}"]
        ):
            book.fill("M", t + r, 3, f, cols=periods)


@workload
def circular_interest(book, rng, scale):
    """Interest on the average balance, 120 months, with iteration; 5 loans."""
    book.iterate = True
    interest(book, 120, int(5 * scale), True)


@workload
def circular_fee(book, rng, scale):
    """Project finance: the facility includes the interest of all 120 months, so one cycle holds the whole model."""
    book.iterate = True
    n, m = int(20 * scale), 120
    last = letters(m + 2)
    book.row("M", 1, [0.0005, 1000])
    book.fill("M", 2, 1, f"B1+SUM(C{n + 5}:{last}{n + 5})")
    book.fill("M", 3, 3, f"$A$2/{m}+B3", cols=m)
    for r in range(4, n + 5):
        book.fill("M", r, 3, f"C{r - 1}*0.9+B{r}*0.1", cols=m)
    book.fill("M", n + 5, 3, f"C{n + 4}*$A$1", cols=m)


def plan(book, rng, n):
    workloads.model(book, rng, n / 2000)
    book.row("Plan", n + 2, [0, 0])
    book.fill("Plan", n + 3, 1, f"SUM(C1:DR{n})")


def table_on_plan(book, rng, scale, extra):
    n = int(100 * scale)
    plan(book, rng, n)
    book.fill("Plan", n + 5, 1, f"A{n + 3}{extra}")
    book.row("Plan", n + 5, [0.1 * k for k in range(1, 11)], col=2)
    for k in range(1, 11):
        book.row("Plan", n + 5 + k, [50.0 * k])
    book.data_table("Plan", n + 6, 2, 10, 10, "A5", "B4")


@workload
def data_table(book, rng, scale):
    """A 10 by 10 data table on a 100-line, 120-month plan."""
    table_on_plan(book, rng, scale, "")


@workload
def data_table_sumif(book, rng, scale):
    """The same with one SUMIF in the result."""
    table_on_plan(book, rng, scale, '+SUMIF(C4:DR4,">0")')


@workload
def hardcoded(book, rng, scale):
    """Three formula columns, each broken by a typed number every 10 rows."""
    n = int(10_000 * scale)
    sales(book, rng, n)
    for c, f in enumerate(["D2*E2", "IF(F2>5000,F2*0.9,F2)", "N(H1)+G2"], 6):
        book.fill("S", 2, c, f, rows=n)
        for r in range(5 + c, n, 10):
            book.row("S", r, [123.5], col=c)


@workload
def wide(book, rng, scale):
    """1,600 columns by 20 rows."""
    m = int(1_600 * scale)
    book.row("S", 1, [round(rng.uniform(1, 9), 2) for _ in range(m + 1)])
    for r in range(2, 21):
        book.fill(
            "S", r, 2, [f"A{r}*0.5+B{r - 1}", f"B{r - 1}*1.01", f"SUM($B{r - 1}:B{r - 1})/COLUMN()"][r % 3], cols=m
        )


@workload
def many_sheets(book, rng, scale):
    """60 sheets, each carrying on from the last, and a summary by 3-D sums and INDIRECT."""
    k = int(60 * scale)
    for s in range(k):
        for r in range(1, 41):
            book.row(f"Wk_{s}", r, [round(rng.uniform(1, 99), 2) for _ in range(3)])
        book.fill(f"Wk_{s}", 1, 4, "SUM(A1:C1)", rows=40)
        book.fill(f"Wk_{s}", 1, 5, f"Wk_{s - 1}!E1+D1" if s else "D1", rows=40)
        book.row("Total", s + 1, [f"Wk_{s}"])
    book.fill("Total", 1, 2, 'INDIRECT("\'"&A1&"\'!E40")', rows=k)
    book.fill("Total", 1, 3, f"SUM(Wk_0:Wk_{k - 1}!A1)", rows=40, cols=4)


@workload
def many_names(book, rng, scale):
    """500 named cells, each a formula of earlier names."""
    for r in range(1, int(500 * scale) + 1):
        book.names[f"item_{r}"] = f"S!$B${r}"
        book.row("S", r, [f"item_{r}", 1.5])
        if r > 10:
            book.fill("S", r, 2, f"item_{rng.randint(1, r - 1)}*0.5+item_{r - 1}*0.4+1")


@workload
def many_strings(book, rng, scale):
    """100,000 distinct shared strings, and a key column."""
    n = int(25_000 * scale)
    for r in range(1, n + 1):
        book.row("S", r, [f"Name {r} {rng.randrange(10**6)}", f"u{r}@example.org", f"{r} High Street", f"ID-{r:08d}"])
    book.fill("S", 1, 5, 'UPPER(TRIM(A1))&"|"&D1', rows=n)


@workload
def template_balance(book, rng, scale):
    """A cash book filled down ten times as far as its entries, showing "" there."""
    n = int(10_000 * scale)
    book.row("S", 1, [0, 0, 0, 0])
    for r in range(2, n // 10):
        book.row("S", r, [round(rng.gauss(0, 50), 2)])
    for c, f in enumerate(
        ['IF(A2="","",D1)', 'IF(A2="","",B2*0.001)', 'IF(A2="","",B2+C2+A2)', 'IF(A2="",E1,"Item "&A2)'], 2
    ):
        book.fill("S", 2, c, f, rows=n)


@workload
def burn_down(book, rng, scale):
    """Three simulated stages of 500 trials by 60 weeks. Each looks up its start in a table that holds results too."""
    n = int(500 * scale)
    for r in range(1, 13):
        book.row("In", r, [r, round(rng.uniform(0.7, 1.1), 2), 5])
    book.fill("Plan", 1, 2, "IF(A1=1,45000,VLOOKUP(A1-1,$A$1:$C$3,3,FALSE))", rows=3)
    for stage in (1, 2, 3):
        sheet = f"Stage_{stage}"
        book.row("Plan", stage, [stage])
        book.fill("Plan", stage, 3, f"B{stage}+PERCENTILE({sheet}!$BI$2:$BI${n + 1},0.85)")
        book.fill(sheet, 1, 1, f"Plan!B{stage}")
        book.fill(sheet, 1, 2, "A1+7", cols=60)
        for r in range(2, n + 2):
            book.row(sheet, r, [rng.randint(250, 350)])
        draw = "INDEX(In!$C$1:$C$12,RANDBETWEEN(1,12))*VLOOKUP(MONTH(B$1),In!$A$1:$B$12,2)"
        book.fill(sheet, 2, 2, f"MAX(0,A2-{draw})", rows=n, cols=60)


@workload
def circular_by_mistake(book, rng, scale):
    """A share of a total that includes its own column."""
    n = int(1_000 * scale)
    sales(book, rng, n)
    book.fill("S", 2, 6, "D2/$H$1", rows=n)
    book.fill("S", 1, 8, f"SUM(D2:F{n + 1})")


@workload
def circular_table(book, rng, scale):
    """A 5 by 5 data table on the circular-interest model."""
    circular_interest(book, rng, scale / 5)
    book.fill("M", 200, 1, "+".join(f"DR{7 + 6 * k}" for k in range(int(scale))))
    book.row("M", 200, [0.002 + 0.001 * k for k in range(5)], col=2)
    for k in range(1, 6):
        book.row("M", 200 + k, [90 + 5 * k])
    book.data_table("M", 201, 2, 5, 5, "A1", "B1")
