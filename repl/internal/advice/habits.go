package advice

import "regexp"

// foreignNames are R's and Python's, with what to write in Go.
var foreignNames = map[string]string{
	"True": "true", "TRUE": "true", "False": "false", "FALSE": "false", "None": "nil", "NULL": "nil", "null": "nil",
	"NA": "math.NaN()", "NaN": "math.NaN()", "nan": "math.NaN()", "Inf": "math.Inf(1)",
	"inf": "math.Inf(1)", "pi": "math.Pi",
	"float": "float64", "double": "float64", "numeric": "float64", "str": "string, or fmt.Sprint(x)",
	"sqrt": "math.Sqrt", "log": "math.Log", "log10": "math.Log10", "log2": "math.Log2", "exp": "math.Exp",
	"abs": "math.Abs", "pow": "math.Pow", "round": "math.Round", "floor": "math.Floor", "ceiling": "math.Ceil",
	"sin": "math.Sin", "cos": "math.Cos",
	"length": "len(xs)", "sum": "floats.Sum(xs)", "mean": "stat.Mean(xs, nil)", "sd": "stat.StdDev(xs, nil)",
	"cor": "stat.Correlation(xs, ys, nil)", "sorted": "slices.Sort(xs)", "seq": "table.Seq", "c": "[]float64{1, 2, 3}",
	"rnorm": "rand.NormFloat64()", "runif": "rand.Float64()",
	"paste": "fmt.Sprint", "cat": "fmt.Println", "printf": "fmt.Printf",
	"plot": "the package chart", "help": ":help", "quit": ":quit", "exit": ":quit", "q": ":quit", "ls": ":vars",
	"library": "nothing: the packages are loaded already",
	"np":      "the packages floats, stat and mat", "pd": "the packages read and table",
}

// A habit is a way of writing that shows in a line, and causes a kind of message.
type habit struct{ line, message, hint string }

// lineHabits are tried in order. A message pattern of "" stands for any syntax error.
var lineHabits = []habit{
	{`^\s*[\w.]+\s*<-`, `^undefined|cannot send`, "Go declares a variable with := and assigns with =, as in x := 1"},
	{`^\s*[\w.]+\s*<-\s*function\b|^\s*def\s|\blambda\b|\bfunction\s*\(`, "",
		"a function is written func half(x float64) float64 { return x / 2 }"},
	{`^\s*[\w.]+\s*<-`, "", "Go declares a variable with := and assigns with =, as in x := 1"},
	{`\*\*`, `cannot indirect`, "Go has no power operator; write math.Pow(x, y), or x*x"},
	{`\^`, `operator \^ not defined|truncated`, "^ is not a power in Go; write math.Pow(x, y), or x*x"},
	{`%`, `operator % not defined`, "for the remainder of two float64s, write math.Mod(x, y)"},
	{`#`, `illegal character U\+0023`, "a comment starts with //"},
	{`\$`, `illegal character U\+0024`, "a field is selected with a dot, as in cell.MeanRT"},
	{`[“”‘’]`, `illegal character|curly quotation`, `these quotation marks are curly; type plain ones, as in "text"`},
	{`'`, `illegal rune literal`, `a string takes double quotes, as in "text"`},
	{`^\s*for\b.*\bin\b`, "", "a loop is written for _, x := range xs { … }, or for i := range 10 { … }"},
	{`^\s*while\b`, "", "Go's while loop is written for condition { … }"},
	{`\belif\b`, "", "Go writes } else if condition {"},
	{`\s(and|or|not)\s`, "", "and, or and not are written &&, || and !"},
	{`%%|%/%`, "", "the remainder of integers is a % b, and their quotient a / b"},
	{`%>%|\|>`, "", "Go has no pipe; nest the calls, or give each step a name"},
	{`^\s*(import\s+[\w.]+(\s+as\s+\w+)?\s*$|from\s+\S+\s+import\b)`, "",
		`the packages are loaded already; ":doc packages" lists them`},
	{`^\s*\?`, `illegal character`, "for help on a name, write :doc NAME"},
	{`[=(]\s*\[[^\]]*,`, "", "a list names the type of its elements, as in []float64{1, 2, 3}"},
	{`[=(]\s*range\s*\(|[=(]\s*\d+:\w+|^\s*\d+:\w+`, "",
		"for a sequence of numbers, use table.Seq or a loop: for i := range 10 { … }"},
	{`\(.*\w\s*=[^=]`, `missing ',' in argument list`,
		"Go has no named arguments; give them in order, or set the fields of a struct"},
	{`^\s*(if|for|else)\b[^{]*:(\s|$)`, "", "a block goes in braces, as in if x > 0 { … }"},
	{`\[\s*-`, `must not be negative`, "the last element is xs[len(xs)-1]"},
}

// messageHabits need only the message.
var messageHabits = []struct{ message, hint string }{
	{`type u?int\d*\) as float64|mismatched types (int and float64|float64 and int)`,
		"Go never mixes int and float64; convert the int with float64(n)"},
	{`untyped float constant\) (as int|truncated to int)`,
		"this is an int, which has no fraction; declare it with a point (x := 1.0), or convert it with float64(x)"},
	{`type float64\) (as int|must be integer)`,
		"convert the float64 with int(x), which drops its fraction, or with int(math.Round(x))"},
	{`type \[\]int\) as \[\]float64`, "write the numbers as []float64{…}, or convert them one by one"},
	{`operator \S+ not defined on \S+ \(\w+ of type \[\]|mismatched types \[\]`,
		"arithmetic is not vectorised; write a loop, or see :doc floats"},
	{`^assignment mismatch: 1 variable but .* returns 2 values|^multiple-value .*error\)\) in single-value`,
		"if the second result is an error, Must(…) gives the first or stops with that error"},
	{`^not enough arguments(?s:.*)want \(context.Context`, "a long call takes ctx first, so that Ctrl-C can stop it"},
	{`^not enough arguments in call to Must`, "this call cannot fail, so it needs no Must"},
	{`illegal character U\+(00A0|202F|200[0-9A-B])`,
		"this is a special space, as pasted from a PDF or a web page; type a plain one"},
	{`type compare.Params\) as compare.Model`, "train it first: Must(compare.Train(p, pairs))"},
	{`type compare.Imported\) as \[\]compare.Trial`, "use its field Trials"},
	{`type \[\]compare.Trial\) as \[\]compare.Cell`, "sum the trials up first, with compare.Summarize"},
	{`type \[\]compare.Cell\) as \[\]compare.Trial`, "compare.Simulate gives trials, and fit.Means fits cells"},
	{`\(trial.Model, error\)\) as func\(v fit.Values\) \(compare.Model`, "a model of any task goes in Make, not Build"},
	{`type (decision.\w+)\) as fit.Model`, "to fit its parameters, write fit.Decision($1{…})"},
	{`\) as fit.Model`, "a fit needs a family of models, such as fit.Network(p, pairs); see :doc fit.Model"},
	{` is not used$`, "only a bare expression at the top level is shown; inside braces, write Show(…) or assign it"},
	{`^use of package (\w+) (without|not in) selector`, "to see what it holds, write :doc $1"},
	{`^too many arguments in conversion to (\S+)`, "a struct is made with braces, as in $1{…}"},
	{`^non-boolean condition`, "a condition must be true or false, as in if n != 0"},
}

var panicHabits = []struct{ message, hint string }{
	{`index out of range \[-`, "indices are never negative; the last element is xs[len(xs)-1]"},
	{`assignment to entry in nil map`, "a map is made before use, as in m := map[string]int{}"},
}

// matches compiles its pattern each time, which keeps starting quick; errors are rare.
func matches(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }
