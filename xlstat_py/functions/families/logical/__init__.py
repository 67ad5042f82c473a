"""Tests, choices and the helpers of LAMBDA."""
