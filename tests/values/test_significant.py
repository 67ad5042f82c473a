import numpy as np

from xlstat_py.values.significant import significant_cells


def test_arrays_round_as_their_texts_do():
    random = np.random.default_rng(1)
    powers = 10.0 ** np.arange(-30, 30)
    drawn = random.normal(size=20_000) * random.choice(powers, 20_000)
    numbers = np.concatenate([drawn, powers, *(powers * (1 + step * 2.0**-52) for step in range(-30, 30))])
    assert significant_cells(numbers).tolist() == [float(f"{number:.15g}") for number in numbers]
