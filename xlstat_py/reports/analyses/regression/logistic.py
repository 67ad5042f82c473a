"""Logistic regression: coefficients, odds ratios, tests and the classification table."""

from __future__ import annotations

from collections.abc import Iterator

from ...draft import Identity
from ...layout import theme
from ...layout.charts import Axis, Chart
from ...layout.formulas import defined
from ...layout.pages import Page
from ...layout.plots import dots
from ...layout.refs import Ref
from ...layout.wording import fixed, p_value, percent
from ...rows import Rows
from .findings import find_predictors, write_equation
from .newton import probability, write_steps

_TITLES = ["Coefficient", "Standard error", "z", "p-value", "Odds ratio", "Lower limit", "Upper limit", "VIF"]
_ODDS = theme.number("[>=10000]0.00E+00;0.0000")
_UNSETTLED = (
    "No estimates: the fit does not converge. The predictors separate the two outcomes (separation), or are collinear."
)


class LogisticRegression:
    def __init__(self, rows: Rows, page: Page, predictors: list[int], response: int) -> None:
        self.rows, self.page, self.predictors, self.draft, say = rows, page, predictors, rows.draft, rows.draft.say
        draft, self.y, self.event = self.draft, rows.x.col(response), rows.names[response]
        names = [rows.names[at] for at in predictors]
        self.fit = write_steps(rows, predictors, response)
        page.section(say("Coefficients for {name}", name=self.event))
        page.header(say("Term"), [say(title) for title in _TITLES])
        table = page.labelled([say("Intercept"), *names], len(_TITLES))
        self.coefficients, self.level = table.col(0), draft.confidence_level(page, "regression_level")
        draft.warn(_UNSETTLED, f"NOT({self.fit.settled})", page)
        self._write_coefficients(table)
        self._write_rows()
        self._write_tests()
        write_equation(rows, page, say("Log-odds of ({event})", event=self.event), self.coefficients, names)
        find_predictors(rows, table.col(3), table.col(2), table.col(7))
        self._write_classification()
        self._plot()
        draft.check(self._identities())
        draft.names["Logistic_Coefficients"] = self.coefficients
        draft.figures["logistic"] |= {"y": self.event, "terms": ["Intercept", *names]}
        draft.publish("logistic", 0, settled=self.fit.settled)

    def _settled(self, formula: object) -> str:
        return defined(str(formula), self.fit.settled)

    def _write_coefficients(self, table: Ref) -> None:
        page, fit, rows = self.page, self.fit, self.rows
        b, error, z, p, odds, lower, upper, inflations = map(table.col, range(table.width))
        page.write(inflations[0], [None], theme.GENERAL)
        for at, size in enumerate([1, *(1 / rows.spreads[self.predictors])]):
            page.fill(b[at], self._settled(fit.coefficients[at]), theme.measure(size))
            page.fill(error[at], self._settled(f"SQRT({fit.covariance.cell(at, at)})"), theme.measure(size))
            if at:
                page.fill(inflations[at], defined(f"{fit.inflations.cell(at, at)}+0"), theme.STATISTIC)
        page.fill(z, defined(f"{b.each}/{error.each}"), theme.STATISTIC)
        page.fill(p, defined(f"2*NORMSDIST(-ABS({z.each}))"), theme.PROBABILITY)
        margin = f"NORMSINV((1+{self.level})/2)*{error.each}"
        for cells, shift in ((odds, "+0"), (lower, f"-{margin}"), (upper, f"+{margin}")):
            page.fill(cells, defined(f"EXP({b.each}{shift})"), _ODDS)
        page.sentence(self.draft.say("The limits are those of the odds ratio, which is for one unit of its predictor."))
        figures = {"coefficients": b, "standard_errors": error, "z": z, "p_values": p, "odds_ratios": odds}
        vif = inflations.part(1, 0, b.height - 1, 1)
        self.draft.publish("logistic", 1, **figures, odds_lower=lower, odds_upper=upper, vif=vif)

    def _write_rows(self) -> None:
        rows, say = self.rows, self.draft.say
        page = rows.page("Probabilities", "The fitted probability of each row")
        titles = [self.event, say("Log-odds"), say("Probability"), say("Log-likelihood")]
        observed, self.logits, self.fitted, self._terms = map(rows.listing(page).columns(titles).col, range(4))
        page.fill(observed, self.y.down, theme.WHOLE)
        logit = f"SUMPRODUCT({self.fit.x.down},{self.fit.weights})"
        page.fill(self.logits, rows.if_used(self._settled(logit)), theme.RATIO)
        page.fill(self.fitted, rows.if_used(defined(probability(self.logits.down))), theme.RATIO)
        own = self.logits.down
        likelihood = f"{observed.down}*{own}-MAX({own},0)-LN(1+EXP(-ABS({own})))"
        page.fill(self._terms, rows.if_used(defined(likelihood)), theme.RATIO)
        self.draft.publish("logistic", 1, fitted=self.fitted)

    def _write_tests(self) -> None:
        page, say, n, k = self.page, self.draft.say, self.rows.n, len(self.predictors)
        page.section(say("Goodness of fit"))

        def line(key: str, label: str, formula: str, style: theme.Style = theme.STATISTIC) -> Ref:
            self.draft.publish("logistic", 0, **{key: (cell := page.line(say(label), self._settled(formula), style))})
            return cell

        events = f"SUM({self.y})"
        fitted = line("log_likelihood", "Log-likelihood", f"SUM({self._terms})")
        alone = f"{events}*LN({events}/{n})+({n}-{events})*LN(1-{events}/{n})"
        null = line("null_log_likelihood", "With the intercept alone", alone)
        chi2 = line("chi2", "Likelihood-ratio χ²", f"MAX(0,2*({fitted}-{null}))")
        p = line("p_value", "p-value", f"CHIDIST({chi2},{k})", theme.PROBABILITY)
        r2 = line("pseudo_r2", "McFadden's R²", f"1-{fitted}/{null}", theme.RATIO)
        line("aic", "AIC", f"2*({k + 1}-{fitted})")
        template = "Logistic regression for {event}: χ² = {chi2}, {p}, and McFadden's R² is {r2}."
        self.draft.find(template, event=self.event, chi2=fixed(chi2), p=p_value(p), r2=fixed(r2))

    def _write_classification(self) -> None:
        page, draft, say = self.page, self.draft, self.draft.say
        observed, predicted = [say("Observed: other"), say("Observed: event")], ["Predicted: other", "Predicted: event"]
        table = page.matrix(say("Classification"), observed, [*map(say, predicted), say("Correct")])
        cut = draft.setting(page, page.labelled([say("Cut-off")], 1), "cut_off", [0.5], theme.STATISTIC)
        for row in (0, 1):
            for col, side in enumerate(("<", ">=")):
                count = f"SUMPRODUCT(ISNUMBER({self.fitted})*({self.y}={row})*({self.fitted}{side}{cut}))"
                page.fill(table.cell(row, col), self._settled(count), theme.WHOLE)
            correct = f"{table.cell(row, row)}/SUM({table.part(row, 0, 1, 2)})"
            page.fill(table.cell(row, 2), defined(correct), theme.PERCENT)
        correct = defined(f"({table.cell(0, 0)}+{table.cell(1, 1)})/{self.rows.n}")
        accuracy = page.line(say("Correct"), correct, theme.PERCENT)
        template = "It classifies {share} of these rows correctly. Always guessing the commoner outcome gets {base}."
        draft.find(template, share=percent(accuracy), base=percent(f"0.5+ABS(AVERAGE({self.y})-0.5)"))
        draft.publish("logistic", 2, classification=table.part(0, 0, 2, 2))
        draft.publish("logistic", 0, accuracy=accuracy)

    def _plot(self) -> None:
        say, points = self.draft.say, self.rows.points
        x, y = points.of(say("Log-odds"), self.logits), points.of(self.event, self.y)
        curve = dots(x, points.of(say("Probability"), self.fitted))._replace(color=theme.ORANGE, marker_size=3)
        axes = Axis(say("Log-odds")), Axis(self.event, (0, 1), steps=5)
        chart = self.draft.current.chart = Chart(say("Outcomes and fitted probabilities"), *axes, [dots(x, y), curve])
        self.page.place(self.page.chart_rows(), chart)
        self.rows.note_on_points(self.page)

    def _identities(self) -> Iterator[Identity]:
        rows, settled, p = self.rows, self.fit.settled, self.fitted
        yield Identity(
            "The probabilities sum to the number of events", f"SUM({p})", f"SUM({self.y})", rows.n, when=settled
        )
        means = [f"{self.coefficients[place]}*{rows.means[at]}" for place, at in enumerate(self.predictors, 1)]
        centre, size = f"SUM({self.coefficients[0]},{','.join(means)})", f"1+ABS({self.coefficients[0]})"
        yield Identity("The fit passes through the means", centre, f"AVERAGE({self.logits})", size, when=settled)
        left, right = (f"SUMPRODUCT({self.fit.x.col(1).across},{column})" for column in (p, self.y))
        names = [rows.names[at] for at in self.predictors]
        yield Identity("Residuals are uncorrelated with the predictor", left, right, rows.n, names, settled)
