"""The regression sample by sample, and its charts."""

from __future__ import annotations

from ...draft import Draft
from ...layout import theme
from ...layout.charts import Axis, Chart, Series
from ...layout.formulas import DASH, defined
from ...layout.plots import dots
from ...layout.refs import Ref
from ...rows import Rows
from .least_squares import Working

_TITLES = ["Observed", "Fitted", "Residual", "Standardised residual", "Leverage", "Cook's distance", "Latest residual"]


class Residuals:
    """The cells are laid out first and filled later, since they and the regression's refer to each other."""

    def __init__(self, draft: Draft, rows: Rows) -> None:
        self.draft, self.rows = draft, rows
        self.page = rows.page("Residuals", "Residuals and influence")
        self.page.sentence(draft.say("The latest residual bridges rows that are left out, for Durbin-Watson."))
        self._table = rows.listing(self.page).columns([draft.say(title) for title in _TITLES])
        self.observed, self.fitted, self.residuals, self.scaled, self.leverage, self.cook = map(
            self._table.col, range(6)
        )
        latest = self._table.col(6)
        steps = latest.height - 1
        self.squared_steps = f"SUMXMY2({latest.part(1, 0, steps, 1)},{latest.part(0, 0, steps, 1)})"

    def fill(self, work: Working, response: int, coefficients: Ref, standard_error: Ref) -> None:
        page, rows, e, h = self.page, self.rows, self.residuals, self.leverage
        scaled, cook, latest = self.scaled, self.cook, self._table.col(6)
        level, spread = theme.measure(rows.sizes[response]), theme.measure(rows.spreads[response])
        page.fill(self.observed, rows.x.col(response).down, theme.as_typed(rows.numbers[:, response]))
        fitted = f"IF({work.solvable},{rows.means[response]}+SUMPRODUCT({work.x.down},{work.slopes}),{DASH})"
        page.fill(self.fitted, rows.if_used(fitted), level)
        page.fill(e, rows.if_used(defined(f"{self.observed.down}-{self.fitted.down}")), spread)
        units = f"{work.x}/{work.lengths}"
        distances = f"MMULT(MMULT({units},{work.inverse})*{units},TRANSPOSE({work.lengths}*0+1))"
        leverage = f'IF({rows.used}=1,IFERROR(1/({rows.n}*{work.solvable})+{distances},{DASH}),"")'
        page.fill(h, leverage, theme.RATIO, array=True)
        # At a leverage of 1 the residual is 0, and what rounding leaves of both means nothing.
        studentised = defined(f"{e.down}/({standard_error}*SQRT(1-{h.down}))", f"{h.down}<1-1E-10")
        page.fill(scaled, rows.if_used(studentised), theme.RATIO)
        influence = defined(f"{scaled.down}^2*{h.down}/((1-{h.down})*{coefficients.height})")
        page.fill(cook, rows.if_used(influence), theme.RATIO)
        page.fill(latest[0], f"IFERROR(N(INDEX({e},MATCH(1,{rows.used},0))),0)", spread)
        later = latest.part(1, 0, latest.height - 1, 1)
        page.fill(later, f"IF({rows.used[1].down}=1,{e[1].down},{latest.down})", spread)
        figures = {"fitted": self.fitted, "residuals": e, "standardized_residuals": scaled}
        self.draft.publish("regression", 1, **figures, leverage=h, cooks_distance=cook)

    def charts(self, predictors: list[int], response: int) -> tuple[Chart, Chart, Chart]:
        say, rows, points = self.draft.say, self.rows, self.rows.points
        observed, fitted = points.of(say("Observed"), self.observed), points.of(say("Fitted"), self.fitted)
        residuals, x, x_title = points.of(say("Residual"), self.residuals), fitted, say("Fitted")
        title = say("Observed against fitted")
        if len(predictors) == 1:
            x_title, title = rows.names[predictors[0]], say("The least-squares line")
            x = points.of(x_title, rows.x.col(predictors[0]))
        line = Series(str(x), str(fitted), theme.ORANGE, marker_size=0, line=True)
        return (
            Chart(title, Axis(x_title), Axis(rows.names[response]), [dots(x, observed), line]),
            Chart(
                say("Residuals against fitted"), Axis(say("Fitted")), Axis(say("Residual")), [dots(fitted, residuals)]
            ),
            self._quantile_plot(),
        )

    def _quantile_plot(self) -> Chart:
        """Point i of n stands at the normal quantile of (i − ½)/n. Spare points repeat the last."""
        say, points = self.draft.say, self.rows.points
        count, shown = points.listing.page.at(0, 2), points.labels.height
        points.listing.page.fill(count, f"COUNT({self.scaled})", theme.WHOLE)
        steps = f"(ROW({points.labels.down})-ROW({points.labels[0]}))*MAX(1,({count}-1)/{shown - 1})"
        rank = points.made(say("Rank"), f"MIN({count},1+ROUND({steps},0))")
        x = points.made(say("Normal quantile"), f"IFERROR(NORMSINV(({rank.down}-0.5)/{count}),0)")
        y = points.made(say("Standardised residual"), f"IFERROR(SMALL({self.scaled},{rank.down}),0)")
        self.draft.publish("regression", 1, normal_quantiles=x, ordered_residuals=y)
        line = Series(str(x), str(x), theme.ORANGE, marker_size=0, line=True)
        axes = Axis(say("Normal quantile")), Axis(say("Standardised residual"))
        return Chart(say("Normal Q-Q plot"), *axes, [dots(x, y), line])
