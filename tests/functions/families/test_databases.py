"""The orchard of Microsoft's examples."""

import pytest

from tests.support import NUM, VALUE, assert_value

ORCHARD = [
    ["Tree", "Height", "Age", "Yield", "Profit"],
    ["Apple", 18, 20, 14, 105],
    ["Pear", 12, 12, 10, 96],
    ["Cherry", 13, 14, 9, 105],
    ["Apple", 14, 15, 10, 75],
    ["Pear", 9, 8, 8, 76.8],
    ["Apple", 8, 9, 6, 45],
]
CRITERIA = [["Tree", "Height", "Height"], ["Apple", ">10", "<16"], ["Pear", None, None]]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('DSUM(A1:E7,"Profit",G1:G2)', 225),
        ('DSUM(A:E,"profit",G1:I3)', 247.8),
        ("DSUM(A1:E7,4,G1:G4)", 57),
        ('DAVERAGE(A1:E7,"Yield",G1:H2)', 12),
        ('DCOUNT(A1:E7,"Age",G1:I2)', 1),
        ("DCOUNT(A1:E7,,G1:G2)", 3),
        ('DCOUNTA(A1:E7,"Tree",G1:G3)', 5),
        ('DMAX(A1:E7,"Profit",G1:I3)', 96),
        ('DMIN(A1:E7,"Profit",G1:H2)', 75),
        ('DPRODUCT(A1:E7,"Yield",G1:I3)', 800),
        ('DVAR(A1:E7,"Yield",G1:G3)', 8.8),
        ('DVARP(A1:E7,"Yield",G1:G3)', 7.04),
        ('DSTDEV(A1:E7,"Yield",G1:G3)', 8.8**0.5),
        ('DSTDEVP(A1:E7,"Yield",G1:G3)', 7.04**0.5),
        ('DGET(A1:E7,"Yield",G1:I2)', 10),
        ("DGET(A1:E7,{2,3,4},G1:I2)", [[14, 15, 10]]),
        ('DGET(A1:E7,"Yield",G1:G2)', NUM),
        ('DGET(A1:E7,"Yield",{"Tree";"ch"})', 9),
        ('DGET(A1:E7,"Yield",{"Tree";"=ch"})', VALUE),
        ('DSUM(A1:E7,"Weight",G1:G2)', VALUE),
        ('DSUM(A1:E7,"Yield",K1:K2)', 33),
    ],
)
def test_value(formula, expected):
    assert_value(f"={formula}", expected, A1=ORCHARD, G1=CRITERIA, K1=["Older than tall", "=AND(C2>B2,B2>$M$1)"], M1=9)
