import pytest

from xlstat_py.engine.compiling.loop_source import spelled_out


def test_arithmetic_is_spelled_out_in_its_own_order():
    text = spelled_out(lambda a, b, c: -(a - b) * c / 100, ["x", "y", "z"])
    assert eval(text, {"x": 1.0, "y": 6.0, "z": 40.0}) == 2


@pytest.mark.parametrize("body", [lambda x: x if x else 1, lambda x: x == 0, lambda x: x > 0, abs])
def test_anything_but_arithmetic_is_refused(body):
    with pytest.raises(TypeError):
        spelled_out(body, ["x"])
