"""Whether the groups differ: ANOVA, Levene, Kruskal-Wallis, and for two groups Welch and Mann-Whitney."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...draft import Identity
from ...layout import theme
from ...layout.formulas import defined
from ...layout.refs import Ref
from ...layout.wording import Live, fixed, name_at, name_of, p_value, rounded, whole
from .summaries import Groups
from .tukey import write_tukey


class _Tests:
    """Each line has an entry for each variable."""

    def __init__(self, groups: Groups) -> None:
        self.groups, self.draft, self.m = groups, groups.draft, groups.rows.m
        self.page, self.lines = self.draft.page("Group tests", "Tests of differences between groups"), dict[str, Ref]()
        self.page.sentence(self.draft.say("Each variable uses all the rows that have it and a group."))
        self.page.freeze()
        groups.working.row += 1
        self.total = self.worked("Count, n", f"SUM({groups.n.across})").each
        self.present = self.worked("Groups", f'COUNTIF({groups.n.across},">0")')
        text = "Some variable has values in only one group, so there is nothing to compare it with."
        self.draft.warn(text, f"MIN({self.present})<2", self.page)
        self.when = f"{self.present.each}>1"

    def worked(self, label: str, formula: str) -> Ref:
        return self.groups.working.line(self.draft.say(label), formula, theme.GENERAL, self.m)

    def section(self, title: str) -> None:
        self.page.section(self.draft.say(title))
        self.page.header("", self.groups.rows.names)

    def line(
        self, key: str, label: str, formula: str, style: theme.Style | Sequence[theme.Style] = theme.STATISTIC
    ) -> str:
        cells = self.page.line(self.draft.say(label), defined(formula, self.when), style, self.m)
        self.lines[key or label] = cells
        if key:
            self.draft.publish("groups", 1, **{key: cells})
        return cells.each

    def between(self, values: Ref, means: Ref) -> str:
        return f"SUMPRODUCT({self.groups.n.across},({means.across}-AVERAGE({values.across}))^2)"

    def anova(self) -> None:
        groups, line = self.groups, self.line
        squares = [theme.measure(len(groups.rows.numbers) * spread**2) for spread in groups.rows.spreads]
        self.section("Analysis of variance")
        between = line("", "Sum of squares between", self.between(groups.x, groups.means), squares)
        within = line("", "Sum of squares within", f"SUM({groups.squares.across})", squares)
        first = line("", "Degrees of freedom between", f"{self.present.each}-1", theme.WHOLE)
        second = line("", "Degrees of freedom within", f"{self.total}-{self.present.each}", theme.WHOLE)
        f = line("anova_f", "F", f"{between}/{first}/({within}/{second})")
        line("anova_p", "p-value", f"FDIST({f},{first},{second})", theme.PROBABILITY)
        varies = f"(MAX({groups.x.across})>MIN({groups.x.across}))"
        line("eta_squared", "Effect size η²", f"{between}/({between}+{within})/{varies}", theme.RATIO)
        line("omega_squared", "Effect size ω²", f"{first}*({f}-1)/({first}*({f}-1)+{self.total})", theme.RATIO)
        text = "Some variable does not vary within the groups, so it has no F test."
        self.draft.warn(text, f"COUNTIF({self.lines['Sum of squares within']},0)>0", self.page)

        self.section("Levene's test of equal variances, about the medians")
        gaps = groups.by_row("Distance from the median", f"ABS({groups.x.each}-{groups.own(groups.medians)})")
        means, sums = groups.moments(gaps)
        f = line("levene_f", "F", f"{self.between(gaps, means)}/{first}/(SUM({sums.across})/{second})")
        line("levene_p", "p-value", f"FDIST({f},{first},{second})", theme.PROBABILITY)

    def ranks(self) -> None:
        groups = self.groups
        self._ranks = groups.by_row("Rank", f"_xlfn.RANK.AVG({groups.x.each},{groups.x.across},1)")
        self._mean_ranks = groups.means_of(self._ranks)
        self.section("Kruskal-Wallis test")
        # Dividing by the ranks' own variance allows for ties.
        h = self.line(
            "kruskal_wallis_h", "H", f"{self.between(self._ranks, self._mean_ranks)}/VAR({self._ranks.across})"
        )
        self.line("kruskal_wallis_p", "p-value", f"CHIDIST({h},{self.present.each}-1)", theme.PROBABILITY)

    def two_groups(self) -> None:
        groups, line, styles = self.groups, self.line, self.groups.spread_styles
        (n1, n2), (m1, m2), (s1, s2) = (
            [cells.row(at).each for at in (0, 1)] for cells in (groups.n, groups.means, groups.squares)
        )
        self.when = f"AND({self.present.each}=2,{n1}*{n2}>0)"
        v1, v2 = f"{s1}/({n1}-1)/{n1}", f"{s2}/({n2}-1)/{n2}"
        self.section("Welch's t test")
        difference = line("difference", "First mean less second", f"{m1}-{m2}", styles)
        error = line("", "Standard error", f"SQRT({v1}+{v2})", styles)
        t = line("welch_t", "t", f"{difference}/{error}")
        df = line("welch_df", "Degrees of freedom", f"{error}^4/(({v1})^2/({n1}-1)+({v2})^2/({n2}-1))")
        # TDIST and TINV would cut the degrees of freedom to a whole number.
        line("welch_p", "p-value", f"BETADIST({df}/({df}+{t}^2),{df}/2,0.5)", theme.PROBABILITY)
        margin = f"{error}*SQRT({df}/BETAINV(1-{groups.level},{df}/2,0.5)-{df})"
        line("difference_lower", "Lower limit", f"{difference}-{margin}", styles)
        line("difference_upper", "Upper limit", f"{difference}+{margin}", styles)
        line("cohens_d", "Cohen's d", f"{difference}/SQRT(({s1}+{s2})/({n1}+{n2}-2))")
        self.section("Mann-Whitney test")
        u = line("mann_whitney_u", "U", f"{n1}*({self._mean_ranks.row(0).each}-({n1}+1)/2)", theme.number("#,##0.0"))
        z = f"(ABS({u}-{n1}*{n2}/2)-0.5)/SQRT({n1}*{n2}/{self.total}*VAR({self._ranks.across}))"
        line("mann_whitney_p", "p-value", f"MIN(1,2*NORMSDIST(-{z}))", theme.PROBABILITY)
        self.page.sentence(self.draft.say("By the normal approximation, corrected for ties and for continuity."))
        self.page.warning(
            f"MAX({self.present})>2", self.draft.say("These two tests are for two groups, and there are now more.")
        )

    def find(self, at: Ref) -> None:
        draft, groups, rows, lines = self.draft, self.groups, self.groups.rows, self.lines
        eta, levene, categories = lines["eta_squared"], lines["levene_p"], groups.categories
        is_pair = "welch_p" in lines

        def sentence(template: str, test: str) -> Live:
            p = lines[test]
            count = whole(f"SUMPRODUCT(--({p}<0.05))/(COUNT({p})>0)")
            return draft.live(template, by=categories.name, count=count, m=self.m, p=p_value(f"INDEX({p},{at})"))

        told = sentence("Variables whose means differ by {by} (ANOVA, p < 0.05): {count} of {m}.", "anova_p")
        p = f"INDEX({lines['anova_p']},{at})"
        if is_pair:
            two, welch = (
                f"MAX({self.present})=2",
                "Variables whose means differ by {by} (Welch's t, p < 0.05): {count} of {m}.",
            )
            told = Live(f"IF({two},{sentence(welch, 'welch_p').formula},{told.formula})", told.sample)
            p = f"IF({two},INDEX({lines['welch_p']},{at}),{p})"
        draft.current.findings.append(told)
        means = groups.shown_means
        column = f"INDEX({means},0,{at})"
        ends = {key: f"{end}({column})" for key, end in (("low", "MIN"), ("high", "MAX"))}
        draft.find(
            "{name} differs most (η² = {eta}, {p}): its mean runs from {low} ({first}) to {high} ({last}).",
            name=name_at(rows.heads, at, rows.longest_name),
            eta=fixed(f"INDEX({eta},{at})"),
            p=p_value(p),
            first=name_at(categories.labels, f"MATCH({ends['low']},{column},0)", categories.longest),
            last=name_at(categories.labels, f"MATCH({ends['high']},{column},0)", categories.longest),
            **{key: rounded(end) for key, end in ends.items()},
        )
        if not is_pair:
            template = "The spread of {name} differs between groups (Levene, {p}), so read ANOVA and Tukey with care."
            name, least = name_of("MIN", levene, rows.heads, rows.longest_name), f"MIN({levene})"
            draft.warn(template, f"AND(COUNT({levene})>0,{least}<0.05)", name=name, p=p_value(least))

    def identities(self) -> Iterator[Identity]:
        groups, between, within = self.groups, self.lines["Sum of squares between"], self.lines["Sum of squares within"]
        x, n, names, when = groups.x.across, groups.n.across, groups.rows.names, f"{self.present.across}>1"
        size, claim = f"DEVSQ({x})+SUMSQ({x})/10^5", "Sums of squares: total = between + within"
        yield Identity(claim, f"DEVSQ({x})", f"{between.across}+{within.across}", size, names, when)
        weighted, claim = f"SUMPRODUCT({n},{groups.shown_means.across})", "The groups' means, weighted, give the total"
        yield Identity(claim, weighted, f"SUM({x})", f"SQRT(SUM({n})*SUMSQ({x}))", names, when)
        ranks, c = self._ranks.col(0), f"COUNT({groups.x.col(0)})"
        yield Identity("The ranks sum to n(n + 1)/2", f"SUM({ranks})", f"{c}*({c}+1)/2", 0, groups.rows.names[0])


def write_tests(groups: Groups) -> Ref:
    """Returns the cell with the number of the variable that differs most."""
    tests, draft = _Tests(groups), groups.draft
    tests.anova()
    tests.ranks()
    if groups.categories.count == 2:
        tests.two_groups()
    elif groups.categories.count > 2:
        freedom = tests.lines["Degrees of freedom within"]
        write_tukey(groups, tests.page, tests.lines["Sum of squares within"], freedom, tests.present)
    eta = tests.lines["eta_squared"]
    leading = groups.working.line(draft.say("Maximum"), f"IFERROR(MATCH(MAX({eta}),{eta},0),1)", theme.WHOLE)
    tests.find(leading)
    draft.check(tests.identities())
    draft.names |= {"ANOVA_F": tests.lines["anova_f"], "ANOVA_P": tests.lines["anova_p"]}
    draft.names["KruskalWallis_P"] = tests.lines["kruskal_wallis_p"]
    return leading
