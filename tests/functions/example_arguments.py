"""Valid arguments for every function, which differ from row to row.

An argument is formula text in which `{rate}` is this row's cell of the column of rates, and `{rates}` a range in it.
A function's arguments come from BY_FUNCTION, or else each from its parameter's name, or else from its kind.
"""

from openpyxl.utils import get_column_letter

from tests.functions.cell_by_cell import argument_lists

POOLS = {
    "number": [1, 2, 3, 4, 7, 12, 1.5, 2.5, 2.675, 9.25],
    "other": [1, 2, 3, 5, 8, 1.25, 4.5, 6.1],
    "share": [0.05, 0.1, 0.25, 0.5, 0.7, 0.9],
    "rate": [0.01, 0.035, 0.05, 0.08],
    "few": [1, 2, 3],
    "one": [1, 2],
    "bit": [0, 1],
    "dozen": [12, 13, 15, 20],
    "price": [92.5, 95, 98, 99.75],
    "flow": [-90, -70.5, 60, 85, 120],
    "truth": [True, False],
    "text": ["abc d", "Banana bar", "a,b a", "ça va 12", "中a文"],
    "binary": ["101", "11", "1", "110"],
    "complex": ["1+2i", "3-i", "0.5i", "2"],
    "issue": [43831, 43845, 43861],
    "start": [43890, 43900, 43921],
    "end": [44074, 44150, 44196],
    "frequency": [1, 2, 4],
}
TABLES = {"base": "$BA$1:$BB$7", "wanted": "$BC$1:$BC$2", "days": "$BD$1:$BD$8"}
CELLS = {
    "BA1": [["Tree", "Yield"], *[[tree, 3.5 * at] for at, tree in enumerate("aabacb", 1)]],
    "BC1": ["Tree", "a"],
    "BD1": [43831 + 30 * at for at in range(8)],
    "BE1": ["=1+1"] * 60,
}
FIRST_COLUMN = 27
BY_KIND = {"value": "{number}", "range": "{numbers}", "text": "{text}", "logical": "{truth}"}
BY_KIND["lambda"] = "LAMBDA(x,SUM(x)+{number})"


def _spread(table):
    return {name: value for names, value in table.items() for name in names.split()}


BY_PARAMETER = _spread(
    {
        "probability probability_s percent confidence_level guess": "{share}",
        "rate coupon yld discount finance_rate reinvest_rate nominal_rate effect_rate": "{rate}",
        "per period start_period number_s number_f number_chosen k quart start_num form abs_num": "{few}",
        "row_num col_num1 col_nums row_num1 row_nums tails type instance_num return_type num_digits": "{one}",
        "basis type_ format match_mode match_end case_sensitivity return_mode ignore a": "{bit}",
        "nper trials life end_period radix number_s2 b": "{dozen}",
        "pr redemption par investment cost": "{price}",
        "cumulative": "{truth}",
        "inumber inumber1 inumber2 inumbers": "{complex}",
        "issue last_interest date_purchased": "{issue}",
        "settlement start_date serial_number date": "{start}",
        "maturity end_date first_interest first_period": "{end}",
        "frequency": "{frequency}",
        "array2 known_xs array_y expected_range by_array1 bins_array": "{others}",
        "criteria criteria1": '">"&{bit}',
        "find_text delimiter col_delimiter pattern": '"a"',
        "column_num area_num sort_index sort_order search_mode row_index_num col_index_num": "1",
        "lookup_value": "INDEX({numbers},{few})",
        "places": "10",
        "timeline dates holidays": "{days}",
        "target_date": "{end}",
        "seasonality data_completion aggregation weekend": "1",
    }
)
BY_FUNCTION = _spread(
    {
        "ACOS ASIN ATANH FISHER": "{share}",
        "ACOTH": "{dozen}",
        "AGGREGATE": "{few}; 6; {numbers}",
        "ANCHORARRAY FORMULATEXT ISFORMULA": "BE2",
        "ARABIC": "ROMAN({dozen})",
        "AVERAGEIFS MAXIFS MINIFS SUMIFS": '{numbers}; {others}; ">"&{bit}; {fews}; "<"&{dozen}',
        "COUNTIFS": '{others}; ">"&{few}; {fews}; "<"&{number}',
        "BETA.DIST": "{share}; {number}; {other}; {truth}",
        "BETA.INV BETADIST BETAINV": "{share}; {number}; {other}",
        "BIN2DEC BIN2HEX BIN2OCT HEX2BIN HEX2DEC HEX2OCT OCT2BIN OCT2DEC OCT2HEX": "MOD({binary},100)",
        "BINOM.INV CRITBINOM": "{dozen}; {share}; {rate}",
        "BITAND BITOR BITXOR BITLSHIFT BITRSHIFT COMBIN PERMUT": "{dozen}; {few}",
        "CELL": '"contents"; {number}',
        "CHOOSE": "{few}; {number}; {text}; {other}",
        "CHOOSECOLS": "HSTACK({numbers},{others}); {one}; -1",
        "COMPLEX": '{number}; {other}; "j"',
        "CONFIDENCE CONFIDENCE.NORM CONFIDENCE.T": "{share}; {number}; {dozen}",
        "CONVERT": '{number}; "mi"; "km"',
        "DATEDIF": '{start}; {end}; CHOOSE({few},"d","m","md")',
        "DATEVALUE": '"2020-3-"&{dozen}',
        "DAVERAGE DCOUNT DCOUNTA DMAX DMIN DPRODUCT DSTDEV DSTDEVP DSUM DVAR DVARP": "{base}; 2+{share}; {wanted}",
        "DECIMAL": "{binary}; {dozen}",
        "DGET": "$BA$1:$BB$2; {one}; {wanted}",
        "DROP TAKE": "{numbers}; 1+{few}",
        "ERROR.TYPE": "IF({truth},NA(),1/0)",
        "EXPAND": "{numbers}; {dozen}; {one}; {other}",
        "FILTERXML": '"<a><b>"&{number}&"</b></a>"; "//b"',
        "FORECAST.ETS.STAT": "{numbers}; {days}; {few}",
        "GROUPBY": "{fews}; {numbers}; SUM",
        "HLOOKUP": "INDEX({numbers},1); {numbers}; {few}; {truth}",
        "HYPGEOM.DIST": "{bit}; {few}; 5; {dozen}; {truth}",
        "HYPGEOMDIST": "{bit}; {few}; 5; {dozen}",
        "IFS": "{truth}; {number}; TRUE; {text}",
        "INDIRECT": '"BD"&{few}',
        "IRR": "VSTACK(-{price},{numbers}*4); {rate}",
        "LOG": "{number}; {dozen}",
        "MAKEARRAY": "{few}; {one}; LAMBDA(r,c,r*c+{number})",
        "MAP": "{numbers}; LAMBDA(x,x*{other})",
        "MATCH": "INDEX({numbers},{few}); {numbers}; 0",
        "MDETERM MINVERSE": "MUNIT(2)*{number}+{share}",
        "MIRR": "{flows}; {rate}; {share}",
        "MMULT": "TOROW({numbers}); {others}",
        "MODE MODE.MULT MODE.SNGL": "{fews}",
        "NUMBERSTRING": "{dozen}; {few}",
        "NUMBERVALUE VALUE": '{number}&""',
        "ODDFPRICE": "{start}; 45657; {issue}; 44196; {rate}; {share}; {price}; {frequency}; {bit}",
        "ODDFYIELD": "{start}; 45657; {issue}; 44196; {rate}; {price}; 100; {frequency}; {bit}",
        "OFFSET": "{number}; {few}; 0; {one}; 1",
        "PERCENTILE PERCENTILE.EXC PERCENTILE.INC": "{numbers}; 0.2+{share}/2",
        "PERCENTRANK PERCENTRANK.EXC PERCENTRANK.INC": "{numbers}; AVERAGE({numbers}); {few}",
        "PIVOTBY": "{fews}; {ones}; {numbers}; SUM",
        "PROB": "{numbers}; {others}/SUM({others}); {few}; {dozen}",
        "RANK RANK.AVG RANK.EQ": "{few}; {fews}; {bit}",
        "RATE": "{dozen}; -10; {price}; 0; {bit}",
        "REDUCE SCAN": "{other}; {numbers}; LAMBDA(a,x,a*{share}+x)",
        "SINGLE": "$AA$1:$AA$36",
        "SORTBY": "{numbers}; {others}; -1",
        "SUBTOTAL": "{few}; {numbers}",
        "SWITCH": "{few}; 1; {number}; 2; {text}; {other}",
        "TEXT": '{number}; IF({truth},"0.00","0%")',
        "TEXTSPLIT": '{text}; "a"',
        "TIMEVALUE": '{few}&":"&{dozen}',
        "TRIMRANGE": "{numbers}; {few}; {one}",
        "VLOOKUP": "INDEX({numbers},{few}); {numbers}; 1; {truth}",
        "WRAPCOLS WRAPROWS": "{numbers}; {few}; {other}",
        "XIRR": "VSTACK(-{price},DROP({numbers},1)*4); {days}; {rate}",
    }
)


def valid_cells(rng, rows):
    columns = [rng.choices(pool, k=rows) for pool in POOLS.values()]
    return {f"{get_column_letter(FIRST_COLUMN)}1": list(map(list, zip(*columns, strict=True)))} | CELLS


def spelled(text, extent="{0}2:{0}9", cell="{0}2"):
    """The text with references for row 2. In `extent` and `cell`, `{0}` is the column."""
    references = dict(TABLES)
    for at, (role, pool) in enumerate(POOLS.items()):
        column = get_column_letter(FIRST_COLUMN + at)
        references[role] = ("{0}2" if isinstance(pool[0], str | bool) else cell).format(column)
        references[f"{role}s"] = extent.format(column)
    return text.format_map(references)


def examples(name):
    """The function's shortest and longest valid lists of arguments, each argument with its parameter's kind."""
    lists = argument_lists(name)
    if name in BY_FUNCTION:
        given = BY_FUNCTION[name].split("; ")
        longest = next(each for each in lists if len(each) == len(given))
        return [[(text, kind) for text, (_, kind) in zip(given, longest, strict=True)]] * 2
    return [
        [(BY_PARAMETER.get(parameter, BY_KIND[kind]), kind) for parameter, kind in each]
        for each in (lists[0], lists[-1])
    ]
