import pytest

from tests.support import NUM, VALUE, assert_value

CASES = [
    ("=FACT(5.9)", 120),
    ("=FACT(0)", 1),
    ("=FACT(170)", 7.257415615308e306),
    ("=FACT(171)", NUM),
    ("=FACT(1E+300)", NUM),
    ("=FACT(-1)", NUM),
    ("=FACTDOUBLE(6)", 48),
    ("=FACTDOUBLE(7)", 105),
    ("=FACTDOUBLE(-1)", 1),
    ("=FACTDOUBLE(-1.1)", NUM),
    ("=COMBIN(8,2)", 28),
    ("=COMBIN(100,50)", 1.0089134454556413e29),
    ("=COMBIN(3,5)", NUM),
    ("=COMBIN(1E+15,1E+14)", NUM),
    ("=COMBINA(10,3)", 220),
    ("=COMBINA(0,0)", 1),
    ("=COMBINA(1,5)", 1),
    ("=PERMUT(100,3)", 970200),
    ("=PERMUT(3,5)", NUM),
    ("=PERMUT(1E+15,1E+15)", NUM),
    ("=PERMUTATIONA(7.7,6.8)", 117649),
    ("=PERMUTATIONA(0,0)", 1),
    ("=PERMUTATIONA(9,999)", NUM),
    ("=MULTINOMIAL(2,3,4)", 1260),
    ("=MULTINOMIAL(A1:A3)", 210),
    ("=MULTINOMIAL({TRUE,1})", VALUE),
    ("=MULTINOMIAL(-1,2)", NUM),
    ("=GCD(24,36)", 12),
    ("=GCD(5,0)", 5),
    ("=GCD(A1:A3)", 2),
    ("=GCD(-1,2)", NUM),
    ("=GCD(1E+18)", NUM),
    ('=GCD("a",2)', VALUE),
    ("=LCM(7.5,4.5,7.7)", 28),
    ("=LCM(0,5)", 0),
    ("=GCD(Z1:Z3)", 0),
    ("=LCM(Z1:Z3)", 0),
    ("=GCD(Z1)", VALUE),
    ("=LCM(1000000,1000001,1000002,1000003)", NUM),
    ("=SERIESSUM(2,1,2,{1,10,100})", 3282),
    ('=SERIESSUM(2,1,2,{1,"a"})', VALUE),
    ("=SERIESSUM(0,0,1,{1,2})", NUM),
]


@pytest.mark.parametrize(("formula", "expected"), CASES)
def test_combinatorics(formula, expected):
    assert_value(formula, expected, A1=[4, None, 6])
