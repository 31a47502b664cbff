package save

import (
	"bufio"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"cogpad/stdlib/table"
)

// A style is how Markdown or LaTeX spells a cell.
type style struct {
	text   func(string) string
	number func(string) string
}

// typeset returns the header and rows, padded so that the source lines up too.
func (s sheet) typeset(style style) [][]string {
	const widestPadding = 40
	lines := make([][]string, s.Len()+1)
	for j, name := range s.names {
		if s.ctx.Err() != nil {
			return lines[:1]
		}
		cells, spell := s.cellsToPrint(j), style.text
		if s.kinds[j] == table.Number {
			spell = style.number
		}
		cells = append([]string{style.text(name)}, table.Map(cells, spell)...)
		width := min(max(slices.Max(table.Map(cells, ansi.StringWidth)), 3), widestPadding)
		for i, cell := range cells {
			padding := strings.Repeat(" ", max(width-ansi.StringWidth(cell), 0))
			if s.kinds[j] == table.Number {
				lines[i] = append(lines[i], padding+cell)
			} else {
				lines[i] = append(lines[i], cell+padding)
			}
		}
	}
	return lines
}

func (s sheet) cellsToPrint(j int) []string {
	if s.kinds[j] != table.Number {
		cells, _ := s.Strings(s.names[j])
		return cells
	}
	values, _ := s.Floats(s.names[j])
	decimals := sharedDecimals(values)
	return table.Map(values, func(x float64) string {
		switch size := math.Abs(x); {
		case math.IsNaN(x):
			return ""
		case math.IsInf(x, 0):
			return strings.TrimPrefix(fmt.Sprint(x), "+")
		case size >= 1e15 || size != 0 && size < math.Pow10(-decimals): // never 0.000 for what is not 0
			return strconv.FormatFloat(x, 'e', 1, 64)
		}
		return strconv.FormatFloat(x, 'f', decimals, 64)
	})
}

// sharedDecimals is what a column needs to be exact, if that is at most four.
// Otherwise it gives the smallest number four digits, up to four decimals.
func sharedDecimals(values []float64) int {
	const most = 4
	exact, smallest := 0, math.Inf(1)
	for _, x := range values {
		if size := math.Abs(x); size > 0 && !math.IsInf(size, 0) {
			_, fraction, _ := strings.Cut(strconv.FormatFloat(size, 'f', -1, 64), ".")
			exact, smallest = max(exact, len(fraction)), min(smallest, size)
		}
	}
	if exact <= most {
		return exact
	}
	return min(max(3-int(math.Floor(math.Log10(smallest))), 1), most)
}

// oneLine replaces line breaks and other control characters with spaces.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, text)
}

func writeMarkdown(w *bufio.Writer, s sheet) error {
	lines := s.typeset(style{markdownText, func(number string) string { return number }})
	rule := make([]string, len(s.names))
	for j, name := range lines[0] {
		if rule[j] = strings.Repeat("-", ansi.StringWidth(name)); s.kinds[j] == table.Number {
			rule[j] = rule[j][1:] + ":"
		}
	}
	for _, cells := range slices.Insert(lines, 1, rule) {
		fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | "))
	}
	return nil
}

func markdownText(text string) string {
	var escaped strings.Builder
	for _, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$^@", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// writeLaTeX writes a tabular, with the rules of the booktabs package.
func writeLaTeX(w *bufio.Writer, s sheet) error {
	w.WriteString("% Needs \\usepackage{booktabs}.\n\\begin{tabular}{")
	for _, kind := range s.kinds {
		if kind == table.Number {
			w.WriteByte('r')
		} else {
			w.WriteByte('l')
		}
	}
	w.WriteString("}\n\\toprule\n")
	escapes := latexEscapes()
	latexText := func(text string) string { return latexGreek(escapes.Replace(oneLine(text))) }
	for i, cells := range s.typeset(style{latexText, latexNumber}) {
		fmt.Fprintf(w, "%s \\\\\n", strings.Join(cells, " & "))
		if i == 0 {
			w.WriteString("\\midrule\n")
		}
	}
	w.WriteString("\\bottomrule\n\\end{tabular}\n")
	return nil
}

// latexEscapes also braces [ and *, which the \\ before a row would take for
// its own, and parts the pairs that would become dashes or other marks.
func latexEscapes() *strings.Replacer {
	return strings.NewReplacer(
		`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
		`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`,
		`<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
		"`", `\textasciigrave{}`, `[`, `{[}`, `*`, `{*}`, `--`, `-{}-{}`, `''`, `'{}'{}`, `−`, `$-$`,
		`≤`, `$\leq$`, `≥`, `$\geq$`, `≈`, `$\approx$`, `≠`, `$\neq$`, `′`, `$'$`,
	)
}

var greekCommands = map[string]string{
	"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "varepsilon", "ζ": "zeta", "η": "eta", "θ": "theta",
	"ι": "iota", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi", "π": "pi", "ρ": "rho",
	"σ": "sigma", "τ": "tau", "υ": "upsilon", "φ": "varphi", "χ": "chi", "ψ": "psi", "ω": "omega",
	"Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Ξ": "Xi",
	"Π": "Pi", "Σ": "Sigma", "Φ": "Phi", "Ψ": "Psi", "Ω": "Omega",
}

var greekWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Greek}+`) })

// latexGreek sets a lone Greek letter as a symbol, which pdfLaTeX would otherwise refuse. A Greek word stays a word.
func latexGreek(text string) string {
	return greekWords().ReplaceAllStringFunc(text, func(word string) string {
		if command, ok := greekCommands[word]; ok {
			return `$\` + command + `$`
		}
		return word
	})
}

func latexNumber(number string) string {
	if digits, power, scientific := strings.Cut(number, "e"); scientific {
		exponent, _ := strconv.Atoi(power)
		return fmt.Sprintf(`$%s \times 10^{%d}$`, digits, exponent)
	}
	if strings.HasPrefix(number, "-") || number == "Inf" {
		return "$" + strings.Replace(number, "Inf", `\infty`, 1) + "$"
	}
	return number
}
