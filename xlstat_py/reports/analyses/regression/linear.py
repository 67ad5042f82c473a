"""Least squares: one variable on the others."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...layout import theme
from ...layout.formulas import defined, number_down
from ...layout.pages import Page
from ...layout.refs import Ref
from ...rows import Rows
from .least_squares import write_working
from .residuals import Residuals


class Regression:
    def __init__(self, rows: Rows, page: Page, predictors: list[int], response: int) -> None:
        draft = rows.draft
        self.draft, self.rows, self.page, self.predictors, self.response = draft, rows, page, predictors, response
        say, self.k = draft.say, len(predictors)
        self.y, self.y_mean = rows.x.col(response), rows.means[response]
        self.y_style = theme.measure(rows.spreads[response])
        self.squares_style = theme.measure(rows.spreads[response] ** 2 * len(rows.numbers))
        terms = [rows.names[at] for at in predictors]
        page.section(say("Coefficients for {name}", name=rows.names[response]))
        titles = [
            "Coefficient",
            "Standard error",
            "t",
            "p-value",
            "Lower limit",
            "Upper limit",
            "VIF",
            "Standardised coefficient",
        ]
        page.header(say("Term"), [say(title) for title in titles])
        table = page.labelled([say("Intercept"), *terms], len(titles))
        self.coefficients, self.errors = table.col(0), table.col(1)
        self.level = draft.confidence_level(page, "regression_level")
        self.residuals = Residuals(draft, rows)
        self.working = write_working(draft, rows, predictors, response, table.part(1, 0, self.k, 1))
        solvable = self.working.solvable
        text = "The predictors are now constant, collinear or too many for the rows, so no coefficients are defined."
        draft.warn(text, f"NOT({solvable})", page)
        self._write_anova()
        self._write_fit()
        self._write_coefficients(table)
        self.residuals.fill(self.working, response, self.coefficients, self.standard_error)
        if self.k == 1:
            self._write_line()
        charts = self.residuals.charts(predictors, response)
        draft.current.chart = charts[0]
        page.gallery([replace(chart, size=(310, 288)) for chart in charts], 3)
        rows.note_on_points(page)
        draft.names |= {"Regression_Coefficients": self.coefficients, "Regression_StdErrors": self.errors}
        draft.figures["regression"] |= {"y": rows.names[response], "terms": ["Intercept", *terms]}

    def _solved(self, formula: str) -> str:
        return defined(formula, self.working.solvable)

    def _write_anova(self) -> None:
        page, say, n, solved = self.page, self.draft.say, self.rows.n, self._solved
        page.section(say("Analysis of variance"))
        titles = ["Degrees of freedom", "Sum of squares", "Mean square", "F", "p-value"]
        page.header(say("Source"), [say(title) for title in titles])
        table = page.labelled([say("Regression"), say("Residual"), say("Total")], len(titles))
        freedom, squares = self.freedom, self.squares = table.col(0), table.col(1)
        for at, formula in enumerate([f"COLUMNS({self.working.x})", f"{n}-{freedom[0]}-1", f"{n}-1"]):
            page.fill(freedom[at], formula, theme.WHOLE)
        # What rounding leaves of an exact fit would give t and F values that mean nothing.
        q = f"SUMSQ({self.residuals.residuals})"
        sums = [f"DEVSQ({self.residuals.fitted})", f"IF({q}>1E-29*SUMSQ({self.y}),{q},0)", f"SUMSQ({self.working.y})"]
        for at, formula in enumerate(sums):
            page.fill(squares[at], solved(formula), self.squares_style)
        means = page.fill(table.part(0, 2, 2, 1), solved(f"{squares.each}/{freedom.each}"), self.squares_style)
        self.residual_variance = means[1]
        f = self.f = page.fill(table.cell(0, 3), solved(f"{means[0]}/{means[1]}"), theme.STATISTIC)
        p = self.p = page.fill(table.cell(0, 4), solved(f"FDIST({f},{freedom[0]},{freedom[1]})"), theme.PROBABILITY)
        self.draft.publish("regression", 1, degrees_of_freedom=freedom, sums_of_squares=squares, mean_squares=means)
        self.draft.publish("regression", 0, f=f, f_p_value=p)

    def _write_fit(self) -> None:
        page, say, squares, freedom = self.page, self.draft.say, self.squares, self.freedom
        page.section(say("Goodness of fit"))

        def line(label: str, formula: str, style: theme.Style = theme.RATIO) -> Ref:
            return page.line(say(label), self._solved(formula), style)

        r2 = self.r2 = line("R²", f"1-{squares[1]}/{squares[2]}")
        adjusted = line("Adjusted R²", f"1-(1-{r2})*{freedom[2]}/{freedom[1]}")
        self.standard_error = line("Standard error", f"SQRT({self.residual_variance})", self.y_style)
        delta = line("Test coefficient δ", f"{self.standard_error}/ABS({self.y_mean})", theme.RATIO)
        watson = self.watson = line("Durbin-Watson", f"{self.residuals.squared_steps}/{squares[1]}")
        self.draft.warn(
            "The fit is exact, so there is nothing to test it with.", f"OR({freedom[1]}=0,{squares[1]}=0)", page
        )
        figures = {"r2": r2, "adjusted_r2": adjusted, "standard_error": self.standard_error, "delta": delta}
        self.draft.publish("regression", 0, **figures, durbin_watson=watson)

    def _write_coefficients(self, table: Ref) -> None:
        page, rows, work, k, freedom = self.page, self.rows, self.working, self.k, self.freedom[1]
        b, error, t, p, lower, upper, inflations, standardised = map(table.col, range(table.width))
        self.t, self.p_values, self.inflations = t, p, inflations
        intercept = f"{self.y_mean}-SUMPRODUCT({work.slopes},{work.means})"
        centre = f"{work.means}/{work.lengths}"
        origin = f"{self.standard_error}*SQRT(1/{rows.n}+SUMPRODUCT(MMULT({centre},{work.inverse}),{centre}))"
        correction = f"SQRT((ROWS({work.y})-{k})/{freedom})*({self.squares[1]}>0)"
        slopes = rows.spreads[self.response] / rows.spreads[self.predictors]
        sizes = [max(rows.sizes[self.response], np.max(slopes * rows.sizes[self.predictors])), *slopes]
        styles, rest, number = (
            list(map(theme.measure, sizes)),
            table.part(1, 0, k, table.width),
            number_down(table.cell(1, -1)),
        )
        page.fill(b[0], self._solved(intercept), styles[0])
        page.fill(error[0], self._solved(origin), styles[0], array=True)
        page.fill(rest.col(0), self._solved(f"INDEX({work.linest},1,{k + 1}-{number})"), styles[1:])
        page.fill(rest.col(1), self._solved(f"INDEX({work.linest},2,{k + 1}-{number})*{correction}"), styles[1:])
        for limits, sign in ((lower, "-"), (upper, "+")):
            page.fill(limits, defined(f"{b.down}{sign}TINV(1-{self.level},{freedom})*{error.down}"), styles)
        page.fill(rest.col(6), self._solved(f"INDEX({work.inflations},{number})"), theme.STATISTIC)
        beta = f"{b[1].down}*INDEX({work.lengths},{number})/SQRT({self.squares[2]})"
        page.fill(rest.col(7), defined(beta), theme.RATIO)
        page.write(table.part(0, 6, 1, 2), [None, None], theme.GENERAL)
        page.fill(t, defined(f"{b.each}/{error.each}"), theme.STATISTIC)
        page.fill(p, defined(f"TDIST(ABS({t.each}),{freedom},2)"), theme.PROBABILITY)
        figures = {"coefficients": b, "standard_errors": error, "t": t, "p_values": p, "lower": lower, "upper": upper}
        self.draft.publish("regression", 1, **figures, vif=inflations.part(1, 0, k, 1))
        self.draft.publish("regression", 1, standardized_coefficients=standardised.part(1, 0, k, 1))

    def _write_line(self) -> None:
        """The working of a straight line, as it is done by hand."""
        page, say, rows, at, y = self.page, self.draft.say, self.rows, self.predictors[0], self.y
        page.section(say("The least-squares line ŷ = a + bx, step by step"))
        x, dx, dy = rows.x.col(at), rows.spreads[at], rows.spreads[self.response]
        n, y_size = len(rows.numbers), rows.sizes[self.response]

        def line(key: str, label: str, formula: str, size: float) -> Ref:
            cell = page.line(say(label), self._solved(formula), theme.measure(size))
            self.draft.publish("line", 0, **{key: cell})
            return cell

        x_mean = line("x_mean", "Mean of x, x̄", f"AVERAGE({x})", rows.sizes[at])
        y_mean = line("y_mean", "Mean of y, ȳ", f"AVERAGE({y})", y_size)
        sxx = line("sxx", "Sxx = Σ(x − x̄)²", f"DEVSQ({x})", n * dx * dx)
        sxy = line("sxy", "Sxy = Σ(x − x̄)(y − ȳ)", f"SUMPRODUCT({self.working.x},{self.working.y})", n * dx * dy)
        syy = line("syy", "Syy = Σ(y − ȳ)²", f"DEVSQ({y})", n * dy * dy)
        intercept_size = max(y_size, dy / dx * rows.sizes[at])
        b = line("b", "Slope b = Sxy / Sxx", f"{sxy}/{sxx}", dy / dx)
        line("a", "Intercept a = ȳ − b·x̄", f"{y_mean}-{b}*{x_mean}", intercept_size)
        line("q", "Least Q = Syy − Sxy² / Sxx", f"MAX(0,{syy}-{sxy}^2/{sxx})", n * dy * dy)
        line("slope", "Slope by SLOPE", f"SLOPE({y},{x})", dy / dx)
        line("intercept", "Intercept by INTERCEPT", f"INTERCEPT({y},{x})", intercept_size)
        line("steyx", "Standard error by STEYX", f"STEYX({y},{x})", dy)
