package save

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"cogpad/internal/report"
	_ "cogpad/internal/seeded"
	"cogpad/models/compare"
	"cogpad/models/relation"
	"cogpad/models/tensor"
	"cogpad/stdlib/host"
	"cogpad/stdlib/read"
	"cogpad/stdlib/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encoded(name string, value any) string {
	var b bytes.Buffer
	if err := Write(&b, name, value); err != nil {
		return "error: " + err.Error()
	}
	return b.String()
}

func newHost(t *testing.T) *host.Host {
	h := must(host.New(host.Config{Dir: t.TempDir()}))
	t.Cleanup(func() { h.Close() })
	return h
}

func store(h *host.Host, name string, value any) string {
	return must(name, h.Replace(name, func(w io.Writer) error { return Write(w, name, value) }, nil))
}

type row struct {
	Label string
	X, P  float64
	OK    bool
}

var rows = []row{{"=1+1", -612.34567, 0.03456789, true}, {`[a]_"b"|5%`, math.NaN(), 1.23e-9, false},
	{"NA", 7, 0.5, true}}

func TestFormats(t *testing.T) {
	type link struct{ Next *link }
	loop := &link{}
	loop.Next = loop
	for _, test := range []struct {
		name     string
		value    any
		expected string
	}{
		{"a.CSV", rows,
			"Label,X,P,OK\n'=1+1,-612.34567,0.03456789,TRUE\n\"[a]_\"\"b\"\"|5%\",NA,1.23e-09,FALSE\n" +
				"\"NA\",7,0.5,TRUE\n"},
		{"a.tsv", mat.NewDense(1, 2, []float64{1, math.Inf(-1)}), "V1\tV2\n1\t-Inf\n"},
		{"a.md", rows, `| Label          |        X |       P | OK    |
| -------------- | -------: | ------: | ----- |
| =1+1           | -612.346 |  0.0346 | true  |
| \[a\]\_"b"\|5% |          | 1.2e-09 | false |
| NA             |    7.000 |  0.5000 | true  |
`},
		{"a.tex", rows[:2], `% Needs \usepackage{booktabs}.
\begin{tabular}{lrrl}
\toprule
Label                   &        X &                    P & OK    \\
\midrule
=1+1                    & $-612.3$ &               0.0346 & true  \\
{[}a]\_"b"\textbar{}5\% &          & $1.2 \times 10^{-9}$ & false \\
\bottomrule
\end{tabular}
`},
		{"a.tex", []string{"η² ≤ Δλόγος"},
			"% Needs \\usepackage{booktabs}.\n\\begin{tabular}{l}\n\\toprule\nValue                 \\\\\n\\midrule\n" +
				"$\\eta$² $\\leq$ Δλόγος \\\\\n\\bottomrule\n\\end{tabular}\n"},
		{"a.json", []compare.Response{{Choice: compare.Left, RT: math.NaN()}},
			"[\n  {\"Choice\": \"left\", \"RT\": null}\n]\n"},
		{"a.json", struct {
			compare.Pair
			M     *mat.Dense
			ByAge map[int]string
			Seed  uint64
		}{M: mat.NewDense(1, 2, []float64{0.1, 2}), ByAge: map[int]string{10: "<b>", 9: ""}, Seed: math.MaxUint64},
			"{\n  \"Left\": 0,\n  \"Right\": 0,\n  \"M\": [[0.1, 2]],\n  \"ByAge\": {\"9\": \"\", \"10\": \"<b>\"},\n" +
				"  \"Seed\": 18446744073709551615\n}\n"},
		{"a.facts", relation.New("in", "New York").Weighted(0.5), "# cogpad facts 1\nin(\"New York\") = 0.5\n"},
		{"a.csv", must(relation.Parse("a(b(c)) r(x, y)")), "Relation,Arg.1,Arg.2,Weight\na,b(c),NA,1\nr,x,y,1\n"},
		{"a.npy", []int{2}, "\x93NUMPY\x01\x00v\x00{'descr': '<f8', 'fortran_order': False, 'shape': (1,), }" +
			strings.Repeat(" ", 60) + "\n\x00\x00\x00\x00\x00\x00\x00\x40"},
		{"a.png", rows, `error: only a chart can be saved as .png; make one first, as in chart.Line(data, x, y)`},
		{"a.cvs", rows,
			`error: the name must end in one of .csv, .facts, .json, .md, .npy, .tex, .tsv, .xlsx, ` +
				`or for a chart .png, .svg or .pdf; did you mean ".csv"?`},
		{"a.json", loop, "error: the value is nested more than 64 deep, or holds itself"},
		{"a.json", func() {}, "error: func() holds no data that JSON can express"},
		{"a.facts", rows, "error: a .facts file holds a []relation.Fact or a memory's facts, not []save.row"},
		{"a.npy", rows, `error: a .npy file holds only numbers: row 0: column "Label" holds "=1+1", expected a number`},
		{"a.npy", [][]int{{1, 2}, {3}},
			"error: an array's rows must be equally long, but one has 2 values and another 1"},
		{"a.csv", must(tensor.New([]int{1, 1, 1}, nil)),
			"error: an array of shape [1 1 1] is no table; save it as .npy or .json"},
		{"a.csv", []map[string]int{}, "error: the value has no columns, so there is nothing to save"},
		{"a.xlsx", []string{strings.Repeat("x", 40_000)},
			`error: column "Value" has a text of more than 32767 characters, ` +
				`which a workbook would cut short; save it as CSV`},
	} {
		if got := encoded(test.name, test.value); got != test.expected {
			t.Errorf("%s:\n got %q\nexpected %q", test.name, got, test.expected)
		}
	}
}

func TestWorkbookHoldsNoFormula(t *testing.T) {
	book := must(excelize.OpenReader(strings.NewReader(encoded("a.xlsx", rows))))
	if formula, text := must(book.GetCellFormula("Sheet1", "A2")),
		must(book.GetCellValue("Sheet1", "A2")); formula != "" || text != "=1+1" {
		t.Errorf("got formula %q and text %q", formula, text)
	}
}

func TestTablesComeBack(t *testing.T) {
	h := newHost(t)
	awkward := rapid.SampledFrom([]string{"NA", "None", "null", "=A1", "'=A1", "+", "-x", "@a", "#c", "# c", " a ",
		"a,b", "a;b", "a b", "1,5", "a\tb", "a\nb", `"`, `a\"`, "```", "ms", "-", "END OF FILE", "_x0041_",
		"a\x1bb", "é", "x"})
	text := rapid.OneOf(awkward, rapid.Map(rapid.StringMatching(`x\PC{0,4}`), norm.NFC.String))
	// A first row of "1,5" is rightly taken for a number with a decimal comma.
	columnName := rapid.Map(text, strings.TrimSpace).Filter(func(name string) bool { return name != "1,5" })
	number := rapid.OneOf(rapid.Float64(),
		rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), 0, 1, 2, 500, 1.234, 1 << 53}))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 6).Draw(t, "rows")
		names := rapid.SliceOfNDistinct(rapid.OneOf(columnName, rapid.SampledFrom([]string{"1", "2", "true"})), 1, 4,
			rapid.ID).Draw(t, "names")
		columns := make([]any, len(names))
		for j := range columns {
			switch rapid.IntRange(0, 2).Draw(t, "kind") {
			case 0:
				columns[j] = rapid.SliceOfN(number, n, n).Draw(t, "numbers")
			case 1:
				columns[j] = rapid.SliceOfN(rapid.Bool(), n, n).Draw(t, "bools")
			default: // text that is all numbers would come back as numbers
				columns[j] = slices.Insert(rapid.SliceOfN(rapid.OneOf(text, rapid.Just("")), n-1, n-1).Draw(t, "texts"),
					rapid.IntRange(0, n-1).Draw(t, "at"), "word")
			}
		}
		expected := must(table.New(names, columns...))
		name := store(h, "a"+
			rapid.SampledFrom([]string{".csv", ".tsv", ".json", ".xlsx", ".csv", ".tsv"}).Draw(t, "format"), expected)
		got, err := read.Table(h, name)
		if err != nil || spell(got) != spell(expected) {
			t.Fatalf("%s: error %v\n got %s\nexpected %s", name, err, spell(got), spell(expected))
		}
		if name == "a.json" && !json.Valid([]byte(encoded(name, expected))) {
			t.Fatal("the JSON is not valid")
		}
	})
}

func spell(t *table.Table) (text string) {
	if t != nil {
		for _, name := range t.Columns() {
			text += fmt.Sprintf("%q %v %q; ", name, must(t.Kind(name)), must(t.Strings(name)))
		}
	}
	return text
}

func TestArraysComeBack(t *testing.T) {
	h := newHost(t)
	rapid.Check(t, func(t *rapid.T) {
		shape, size := rapid.SliceOfN(rapid.IntRange(1, 3), 0, 4).Draw(t, "shape"), 1
		for _, length := range shape {
			size *= length
		}
		values := rapid.SliceOfN(rapid.Float64(), size, size).Draw(t, "values")
		for _, value := range []any{read.Array{Shape: shape, Data: values}, must(tensor.New(shape, values))} {
			if got := must(read.Npy(h, store(h, "a.npy", value))); !slices.Equal(got.Shape, shape) ||
				!slices.Equal(got.Data, values) {
				t.Fatalf("got %v", got)
			}
		}
	})
	expected := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 0.1}).T()
	for _, name := range []string{"a.npy", "a.csv", "a.json", "a.xlsx"} {
		if got := must(read.Matrix(h, store(h, name, expected))); !mat.Equal(got, expected) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestFactsComeBack(t *testing.T) {
	h := newHost(t)
	nested := must(relation.Parse(`implies(greater(?a, "b c"), less("#", é)) = 0.25 rains()`))
	binary := must(relation.Parse(`"=r"(NA, "a, b") = 0.1 r(007, "#c")`))
	if got := must(read.Facts(h, store(h, "a.facts", nested))); fmt.Sprint(got) != fmt.Sprint(nested) {
		t.Errorf("got %v", got)
	}
	for _, name := range []string{"a.csv", "a.tsv", "a.xlsx", "a.json"} {
		if got := must(read.Triples(h, store(h, name, binary))); fmt.Sprint(got) != fmt.Sprint(binary) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestSavingStopsWithItsEntry(t *testing.T) {
	data, _ := table.New([]string{"x"}, []int{1, 2})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	defer report.Serve(ctx)()
	for _, extension := range Extensions() {
		if err := Write(io.Discard, extension, data); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", extension, err)
		}
	}
}

func TestSavedTimeoutsKeepTheirTime(t *testing.T) {
	got := encoded("a.csv", []compare.Trial{{Response: compare.Response{RT: 2000}}})
	if !strings.Contains(got, "2000") {
		t.Errorf("got %q, expected the time-out's 2000", got)
	}
}
