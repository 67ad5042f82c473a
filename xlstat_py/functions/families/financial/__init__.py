"""Annuities, bonds, cash flows and depreciation."""
