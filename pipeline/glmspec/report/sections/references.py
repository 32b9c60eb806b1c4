"""The literature that the methods cite."""

from __future__ import annotations

from glmspec.report.text import Text, em

# How a work is cited → its authors and year, title, and journal (empty for a book) and pages or publisher.
WORKS = {
    "Agresti, 2013": ("Agresti A (2013)", "Categorical Data Analysis", "", "3rd ed. Hoboken: Wiley"),
    "Akaike, 1974": (
        "Akaike H (1974)",
        "A new look at the statistical model identification",
        "IEEE Transactions on Automatic Control",
        "19, 716–723",
    ),
    "Burnham & Anderson, 2002": (
        "Burnham KP, Anderson DR (2002)",
        "Model Selection and Multimodel Inference",
        "",
        "2nd ed. New York: Springer",
    ),
    "Dunn & Smyth, 1996": (
        "Dunn PK, Smyth GK (1996)",
        "Randomized quantile residuals",
        "Journal of Computational and Graphical Statistics",
        "5, 236–244",
    ),
    "Efron & Tibshirani, 1993": (
        "Efron B, Tibshirani RJ (1993)",
        "An Introduction to the Bootstrap",
        "",
        "New York: Chapman & Hall",
    ),
    "Firth, 1993": ("Firth D (1993)", "Bias reduction of maximum likelihood estimates", "Biometrika", "80, 27–38"),
    "Hurvich & Tsai, 1989": (
        "Hurvich CM, Tsai C-L (1989)",
        "Regression and time series model selection in small samples",
        "Biometrika",
        "76, 297–307",
    ),
    "Liang & Zeger, 1986": (
        "Liang K-Y, Zeger SL (1986)",
        "Longitudinal data analysis using generalized linear models",
        "Biometrika",
        "73, 13–22",
    ),
    "MacKinnon & White, 1985": (
        "MacKinnon JG, White H (1985)",
        "Some heteroskedasticity-consistent covariance matrix estimators with improved finite sample properties",
        "Journal of Econometrics",
        "29, 305–325",
    ),
    "Mallows, 1973": ("Mallows CL (1973)", "Some comments on Cp", "Technometrics", "15, 661–675"),
    "Mantel & Haenszel, 1959": (
        "Mantel N, Haenszel W (1959)",
        "Statistical aspects of the analysis of data from retrospective studies of disease",
        "Journal of the National Cancer Institute",
        "22, 719–748",
    ),
    "McCullagh & Nelder, 1989": (
        "McCullagh P, Nelder JA (1989)",
        "Generalized Linear Models",
        "",
        "2nd ed. London: Chapman & Hall",
    ),
    "Newcombe, 1998": (
        "Newcombe RG (1998)",
        "Interval estimation for the difference between independent proportions: comparison of eleven methods",
        "Statistics in Medicine",
        "17, 873–890",
    ),
    "Schwarz, 1978": ("Schwarz G (1978)", "Estimating the dimension of a model", "Annals of Statistics", "6, 461–464"),
    "Stone, 1974": (
        "Stone M (1974)",
        "Cross-validatory choice and assessment of statistical predictions",
        "Journal of the Royal Statistical Society B",
        "36, 111–147",
    ),
    "Wedderburn, 1974": (
        "Wedderburn RWM (1974)",
        "Quasi-likelihood functions, generalized linear models, and the Gauss–Newton method",
        "Biometrika",
        "61, 439–447",
    ),
}


class Citations:
    """Remembers what was cited, so that the list holds exactly that."""

    def __init__(self) -> None:
        self._cited: set[str] = set()

    def __call__(self, work: str | None) -> str:
        if work is None:
            return ""
        self._cited.add(work)
        return f" ({work})"

    def listed(self) -> list[Text]:
        return [
            [f"{authors}. {title}. ", em(journal), f" {rest}."]
            if journal
            else [f"{authors}. ", em(title), f". {rest}."]
            for authors, title, journal, rest in (WORKS[work] for work in sorted(self._cited))
        ]
