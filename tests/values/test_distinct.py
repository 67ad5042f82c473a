import numpy as np

from xlstat_py.values import distinct


def test_records_that_share_a_hash_are_not_taken_for_each_other(monkeypatch):
    records = np.array([0, 0, 1, 0, 2]), np.array([1, 2, 1, 3, 1, 2, 1, 2]), np.array([0, 2, 4, 6, 8, 8])
    assert distinct.first_alike(*records).tolist() == [0, 1, 2, 0, 4]
    monkeypatch.setattr(distinct, "_SPREAD", 0)
    assert distinct.first_alike(*records).tolist() == [0, 1, 2, 0, 4]
