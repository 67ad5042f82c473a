"""Simplified Chinese."""

_SHEETS = {
    "Data": "数据",
    "Report": "报告",
    "Statistical report": "统计分析报告",
    "Summary": "描述统计",
    "Summary statistics": "描述统计量",
    "Standardized": "标准化",
    "Standardised data": "数据标准化",
    "Correlation": "相关系数",
    "Covariance and correlation between variables": "变量间的协方差与相关系数",
    "Samples": "样本相似",
    "Similarity between samples": "样本间的相似性",
    "Regression": "回归",
    "Least-squares regression": "最小二乘法回归",
    "Residuals": "残差",
    "Residuals and influence": "残差与影响",
    "PCA": "主成分",
    "Principal components": "主成分",
    "Principal components of the covariance matrix": "基于协方差矩阵的主成分分析",
    "Principal components of the correlation matrix": "基于相关系数矩阵的主成分分析",
    "Scores": "主成分得分",
    "Scores on the principal components": "各样本的主成分得分",
    "Checks": "检验",
    "Checks of the method's identities": "恒等式检验",
    "Rows used": "有效样本",
    "The rows that have a number for every variable": "所有变量均为数值的样本",
    "Chart points": "图表数据",
    "The points of the charts": "图表所用的数据点",
    "Regression working": "回归计算",
    "The working of the regression": "回归的计算过程",
    "PCA working": "主成分计算",
    "The working of the principal components": "主成分的计算过程",
}

_OVERVIEW = {
    "The results are formulas that follow the data. Cells shaded yellow are settings to change.": (
        "结果均为公式，随数据自动更新。黄色单元格为可修改的参数。"
    ),
    "Read from {source}.": "数据来源：{source}。",
    "Variables ({count}): {names}.": "变量（{count} 个）：{names}。",
    "The rows are labelled by {name}.": "样本名称取自“{name}”列。",
    "Rows left out": "剔除样本",
    "Notes from when the report was made": "生成报告时的说明",
    "Results": "结果",
    "Working": "计算过程",
    "Rows used: {used}. Rows left out for a blank or text: {left_out}. Variances divide by {divisor}.": (
        "有效样本 {used} 个，因空白或文本剔除 {left_out} 个。方差的除数为 {divisor}。"
    ),
    "Sample": "样本",
    "Sample shown": "所绘样本",
    "Used (1 = yes)": "有效（1 = 是）",
    "{name}, as numbers": "{name}（数值）",
    "Charts show {count:,} evenly spaced rows.": "图中为等间隔抽取的 {count:,} 个样本。",
    "A row that is left out repeats the first row in use, so that it adds no point.": (
        "被剔除的样本以第一个有效样本代替，因而不会在图中多出一个点。"
    ),
}

_NOTES = {
    "Text outside the table, in {cells}, was not read.": "表格之外 {cells} 中的文字未读取。",
    "Numbers outside the table, in {cells}, were not read. To choose other cells, give --range.": (
        "表格之外 {cells} 中的数值未读取。可用 --range 另选区域。"
    ),
    "Row {row} sums up or annotates the others, and was left out. To keep it, give --range.": (
        "第 {row} 行是汇总或注释行，未计入。如需保留，请用 --range 指定区域。"
    ),
    "The text was read as {encoding}. If it looks wrong, give --encoding.": (
        "文件按 {encoding} 编码读取。如有乱码，请用 --encoding 指定。"
    ),
    "Empty rows were skipped: {count}.": "已跳过 {count} 个空行。",
    "Hidden rows were read like the others: {count}.": "有 {count} 个隐藏行，已照常读取。",
    "The first row was read as data. If it is a header, give --header.": "首行按数据读取。若为表头，请加 --header。",
    "The first row has numbers, but was read as the header. If it is data, give --no-header.": (
        "首行含有数值，但按表头读取。若为数据，请加 --no-header。"
    ),
    "Cells of {name} that are not numbers: {count}, such as “{value}” in {cell}.": (
        "“{name}”列有 {count} 个单元格不是数值，如 {cell} 中的“{value}”。"
    ),
    "Column {letter} repeats a header, so it is called {name}.": "{letter} 列的表头重复，改称“{name}”。",
    "Column {letter} has no header, so it is called {name}.": "{letter} 列没有表头，称为“{name}”。",
    "Other sheets have numbers too: {names}. To choose one, give --range.": (
        "其他工作表也有数值：{names}。可用 --range 选择。"
    ),
    "The data are the table {name}.": "数据取自表 {name}。",
    "Numbers stored as text were read as numbers in: {names}.": "以下各列中以文本存储的数字已按数值读取：{names}。",
    "Columns left out because they hold text: {names}.": "未使用的文本列：{names}。",
    "Columns left out because they hold dates: {names}.": "未使用的日期列：{names}。",
    "Columns left out because they are empty: {names}.": "未使用的空列：{names}。",
    "Columns left out because most of their cells are blank: {names}. To use them, give --columns.": (
        "以下各列大部分为空，未使用：{names}。如需使用，请在 --columns 中列出。"
    ),
    "The workbook is set to precision as displayed, which rounds every step and makes checks fail.": (
        "工作簿启用了“将精度设为所显示的精度”，每一步都会被舍入，检验因此不能通过。"
    ),
    "Columns left out because their numbers look like dates: {names}. To use them, give --columns.": (
        "以下各列的数值看似日期，未使用：{names}。如需使用，请在 --columns 中列出。"
    ),
    "Columns left out because they were not chosen: {names}.": "未选用的列：{names}。",
    "Rows left out of the multivariate sheets for a blank or text: {count} (row {rows}).": (
        "有 {count} 行含空白或文本，未计入多变量分析（第 {rows} 行）。"
    ),
    "{name} numbers the rows. To analyse it, name it in --columns.": (
        "“{name}”列是编号。如需分析，请在 --columns 中列出。"
    ),
    "Constant, and so without z-scores or correlations: {names}.": "以下变量为常数，没有标准化值和相关系数：{names}。",
    "The workbook has its own {name}, which was left as it is.": "工作簿中已有名称 {name}，未作改动。",
}

_DESCRIPTION = {
    "Statistic": "统计量",
    "Count, n": "样本数 n",
    "Blank or text": "空白或文本",
    "Mean": "均值",
    "Standard deviation": "标准差",
    "Population variance": "总体方差",
    "Population standard deviation": "总体标准差",
    "Sample variance": "样本方差",
    "Sample standard deviation": "样本标准差",
    "Total variation": "总变差",
    "Coefficient of variation": "变异系数",
    "Minimum": "最小值",
    "Lower quartile": "下四分位数",
    "Median": "中位数",
    "Upper quartile": "上四分位数",
    "Maximum": "最大值",
    "Range": "极差",
    "Skewness": "偏度",
    "Excess kurtosis": "峰度（超额）",
    "Each variable counts all its numbers, also in rows that other sheets leave out.": (
        "每个变量使用其全部数值，包括其他工作表所剔除的样本。"
    ),
    "A dash marks what is not defined. Skewness needs three numbers that vary, and kurtosis four.": (
        "短横线表示无定义。偏度至少需要三个不全相同的数值，峰度需要四个。"
    ),
    "The coefficient of variation uses the population standard deviation.": "变异系数采用总体标准差。",
    "The coefficient of variation uses the sample standard deviation.": "变异系数采用样本标准差。",
    "z-score: (x − mean) / σ": "标准化：(x − 均值) / σ",
    "Range standardisation: (x − mean) / range": "极差标准化：(x − 均值) / 极差",
    "Range normalisation: (x − min) / range": "极差正规化：(x − 最小值) / 极差",
    "Subtracted": "减数",
    "Divided by": "除数",
    "A constant variable has no z-scores and no correlations. A dash marks what is not defined.": (
        "常数变量没有标准化值和相关系数。短横线表示无定义。"
    ),
    "Covariance": "协方差",
    "p-value of the correlation (two-sided t test)": "相关系数的 p 值（双侧 t 检验）",
    "Angle between the centred columns, whose cosine is the correlation": "中心化后两列的夹角，其余弦即相关系数",
    "The samples in the plane of the first two variables": "样本在前两个变量平面上的分布",
    "Each sample": "各样本",
    "Row mean": "行均值",
    "Row variance": "行方差",
    "Similarity: the correlation of two rows": "相似系数：两行的相关系数",
    "Cosine, without centring": "夹角余弦（不中心化）",
    "The matrices compare the first {count} samples.": "各矩阵只比较前 {count} 个样本。",
    "With two variables, every similarity is 1 or −1.": "只有两个变量时，相似系数必为 1 或 −1。",
}

_REGRESSION = {
    "Coefficients for {name}": "回归系数（因变量：{name}）",
    "Term": "项",
    "Coefficient": "系数",
    "Standard error": "标准误差",
    "t": "t 值",
    "F": "F 值",
    "p-value": "p 值",
    "Lower limit": "置信下限",
    "Upper limit": "置信上限",
    "VIF": "方差膨胀因子",
    "Intercept": "截距",
    "Slope": "斜率",
    "Confidence level": "置信水平",
    "Analysis of variance": "方差分析",
    "RawCells": "来源",
    "Degrees of freedom": "自由度",
    "Sum of squares": "平方和",
    "Mean square": "均方",
    "Residual": "残差",
    "Total": "总计",
    "Goodness of fit": "拟合优度",
    "R²": "决定系数 R²",
    "Adjusted R²": "调整后的 R²",
    "Test coefficient δ": "检验系数 δ",
    "Durbin-Watson": "Durbin-Watson 值",
    "The least-squares line ŷ = a + bx, step by step": "最小二乘法直线 ŷ = a + bx 的计算步骤",
    "Mean of x, x̄": "x 的均值 x̄",
    "Mean of y, ȳ": "y 的均值 ȳ",
    "Slope b = Sxy / Sxx": "斜率 b = Sxy / Sxx",
    "Intercept a = ȳ − b·x̄": "截距 a = ȳ − b·x̄",
    "Least Q = Syy − Sxy² / Sxx": "最小 Q = Syy − Sxy² / Sxx",
    "Slope by SLOPE": "斜率（SLOPE）",
    "Intercept by INTERCEPT": "截距（INTERCEPT）",
    "Standard error by STEYX": "标准误差（STEYX）",
    "Observed": "观测值",
    "Fitted": "拟合值",
    "Standardised residual": "标准化残差",
    "Leverage": "杠杆值",
    "Cook's distance": "Cook 距离",
    "Latest residual": "最近的残差",
    "The latest residual bridges rows that are left out, for Durbin-Watson.": (
        "“最近的残差”在被剔除的行沿用上一个残差，用于计算 Durbin-Watson 值。"
    ),
    "Observed against fitted": "观测值与拟合值",
    "The least-squares line": "最小二乘法直线",
    "Residuals against fitted": "残差图",
    "Predictors": "自变量",
    "Can be solved": "可解",
    "Root of the total variation": "总变差的平方根",
    "Inverse of the correlation matrix": "相关系数矩阵的逆",
    "LINEST, last predictor first": "LINEST（自变量为倒序）",
    "Deviations from the mean, with 0 in a row that is left out": "离差（被剔除的行记为 0）",
    "There is no regression: it needs a second variable that is not constant.": "无法回归：还需要一个不是常数的变量。",
    "There is no regression: it needs more rows than predictors. Choose fewer with --columns.": (
        "无法回归：样本数须多于自变量数。请用 --columns 减少变量。"
    ),
    "There is no regression: LINEST takes at most {count} predictors. Choose fewer with --columns.": (
        "无法回归：LINEST 最多接受 {count} 个自变量。请用 --columns 减少变量。"
    ),
    "Left out of the regression, as constant or a linear combination of earlier predictors: {names}.": (
        "以下变量是常数或前面自变量的线性组合，未进入回归：{names}。"
    ),
    "The predictors are now constant, collinear or too many for the rows, so no coefficients are defined.": (
        "当前自变量为常数、共线或样本不足，回归系数无定义。"
    ),
    "The fit is exact, so there is nothing to test it with.": "完全拟合，没有残差可供检验。",
}

_COMPONENTS = {
    "PC{number}": "主成分 {number}",
    "Component {number}": "第 {number} 主成分",
    "Component": "主成分",
    "Variable": "变量",
    "Variance explained": "方差解释",
    "Eigenvalue": "特征值",
    "Eigenvalue, λ": "特征值 λ",
    "Share of the variance": "方差贡献率",
    "Cumulative share": "累计贡献率",
    "Threshold": "阈值",
    "Components kept": "保留的主成分数",
    "Eigenvector": "特征向量",
    "Eigenvectors": "特征向量",
    "Each has length 1, and its largest entry is positive.": "长度为 1，绝对值最大的分量取正。",
    "Loadings": "主成分载荷",
    "The eigenvector times the root of its eigenvalue.": "特征向量乘以特征值的平方根。",
    "Correlations with the components": "变量与主成分的相关系数",
    "The loading over the standard deviation.": "载荷除以变量的标准差。",
    "Contributions": "贡献",
    "The share of a component that comes from each variable.": "各变量在一个主成分中所占的比例。",
    "Squared cosines": "余弦平方",
    "The share of a variable's variance that each component explains.": "变量的方差中由各主成分解释的比例。",
    "Communality": "共同度",
    "Communalities": "共同度（公因子方差）",
    "The share of a variable's variance that the kept components explain.": "变量的方差中由保留的主成分解释的比例。",
    "Scree plot": "碎石图",
    "Lines of the loading plot": "载荷图的线段",
    "Origin": "原点",
    "From the centre": "到中心",
    "Squared distance": "距离的平方",
    "Weights of the centred data in the scores": "由中心化数据计算得分的系数",
    "Scale": "缩放",
    "The matrix Ω, with 0 for a constant variable": "矩阵 Ω（常数变量记为 0）",
    "Ω divided by its trace, and the identity": "Ω 除以其迹，以及单位矩阵",
    "Trace": "迹",
    "Diagonal": "对角线",
    "Direction": "方向",
    "Sampling adequacy": "适用性检验",
    "Kaiser-Meyer-Olkin (KMO)": "KMO 值",
    "KMO": "KMO 值",
    "Bartlett's test, χ²": "Bartlett 球形检验 χ²",
    "Correlation, with a constant variable as unrelated to the others": "相关系数（常数变量视为与其他变量无关）",
    "Partial correlations, with their signs reversed": "偏相关系数（符号相反）",
    "Variables that vary": "非常数变量数",
    "KMO and Bartlett's test need more rows than variables.": "KMO 和 Bartlett 检验要求样本数多于变量数。",
    "KMO and Bartlett's test are not defined: the variables are collinear, or too many for the rows.": (
        "变量共线或样本不足，KMO 和 Bartlett 检验无定义。"
    ),
    "An eigenvalue of 0 comes from a constant variable, collinear variables or too few rows.": (
        "特征值为 0，说明有常数变量、变量共线或样本不足。"
    ),
    "There are no principal components: they need two variables or more.": "无法提取主成分：至少需要两个变量。",
    "The components that are shown do not reach the threshold.": "所列主成分的累计贡献率未达到阈值。",
    "Past {limit} variables only the leading components are calculated: here {count}.": (
        "变量多于 {limit} 个，只计算前 {count} 个主成分。"
    ),
    "Past {limit} variables the eigenvalues and eigenvectors are values from NumPy, not formulas.": (
        "变量多于 {limit} 个，特征值和特征向量是 NumPy 算出的数值，而非公式。"
    ),
    "The values match the data.": "数值与数据一致。",
    "The data no longer match the values. Run the report again.": "数据已改变，与数值不符。请重新生成报告。",
}

_CHECKS = {
    "All checks pass": "全部检验通过",
    "Identity": "恒等式",
    "Applied to": "对象",
    "Left side": "左边",
    "Right side": "右边",
    "Difference": "差",
    "Tolerance": "容差",
    "Verdict": "结论",
    "Pass": "通过",
    "FAIL": "不通过",
    "Passed: {passed}. Failed: {failed}. Not defined: {undefined}.": (
        "通过 {passed} 项，不通过 {failed} 项，无定义 {undefined} 项。"
    ),
    "Constants to try: the identities hold for any": "试算常数：取任意值，恒等式都成立",
    "Tolerance, as a share of the size of the terms": "相对容差",
    "For a matrix, a side shows its root sum of squares, and the difference is the largest of any entry.": (
        "对于矩阵，两边显示各元素平方和的平方根，差为对应元素之差的最大绝对值。"
    ),
    "The report covers every row of the data": "报告涵盖数据的每一行",
    "For y = bx − a: ȳ = b·x̄ − a": "若 y = bx − a，则 ȳ = b·x̄ − a",
    "For y = bx − a: Syy = b²·Sxx": "若 y = bx − a，则 Syy = b²·Sxx",
    "z-scores have mean 0": "标准化值的均值为 0",
    "z-scores have variance 1": "标准化值的方差为 1",
    "Range-normalised values start at exactly 0": "极差正规化后最小值恰为 0",
    "Range-normalised values end at exactly 1": "极差正规化后最大值恰为 1",
    "STANDARDIZE as one array formula gives the same z-scores": "STANDARDIZE 数组公式给出相同的标准化值",
    "z-scores keep the correlation": "标准化不改变相关系数",
    "The covariance of z-scores is the correlation": "标准化值的协方差 = 相关系数",
    "The cosine of z-scores is the correlation": "标准化值的夹角余弦 = 相关系数",
    "The covariance matrix of z-scores is the correlation matrix": "标准化值的协方差矩阵 = 相关系数矩阵",
    "Correlation = covariance / (σx·σy)": "相关系数 = 协方差 / (σx·σy)",
    "Sums of squares: total = regression + residual": "总平方和 = 回归平方和 + 残差平方和",
    "Degrees of freedom: total = regression + residual": "总自由度 = 回归自由度 + 残差自由度",
    "The fit passes through the means": "回归方程通过均值点",
    "Leverages sum to the number of coefficients": "杠杆值之和 = 系数个数",
    "Residuals are uncorrelated with the predictor": "残差与自变量不相关",
    "Standard error of a slope = s·√(VIF / Sxx)": "斜率的标准误差 = s·√(VIF / Sxx)",
    "Ωa = λa for every component": "每个主成分满足 Ωa = λa",
    "Loadings = a·√λ": "载荷 = a·√λ",
    "The eigenvalues sum to the trace": "特征值之和 = 迹",
    "Scores have mean 0": "得分的均值为 0",
    "Scores have variance λ": "得分的方差为 λ",
    "Scores have no covariance": "得分之间的协方差为 0",
    "Of m + m(m + 1)/2 parameters, only the m variances are not 0": "m + m(m + 1)/2 个参数只剩 m 个方差",
}

_EQUATIONS = [
    "Sxx = Σ(x − x̄)²",
    "Sxy = Σ(x − x̄)(y − ȳ)",
    "Syy = Σ(y − ȳ)²",
    "Σ(x − x̄) = 0",
    "Σ(x − c)² = Σ(x − x̄)² + n(x̄ − c)²",
    "Sxx = Σx² − n·x̄²",
    "Sxy = Σxy − n·x̄·ȳ",
    "Q(a, b) = n(a − (ȳ − b·x̄))² + Sxx(b − Sxy/Sxx)² + Syy − Sxy²/Sxx",
    "EᵀE = I",
    "EEᵀ = I",
    "Ω = Σλ·eeᵀ",
]

CHINESE = _SHEETS | _OVERVIEW | _NOTES | _DESCRIPTION | _REGRESSION | _COMPONENTS | _CHECKS
CHINESE |= {equation: equation for equation in _EQUATIONS}
