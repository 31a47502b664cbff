package read

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
	"cogpad/models/relation"
)

// fuzzFile checks that a reader either succeeds or names the file.
func fuzzFile(f *testing.F, name string, read func(*testing.T, *folder) error, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	dir := newFolder(f)
	f.Fuzz(func(t *testing.T, content string) {
		dir.write(name, content)
		if err := read(t, dir); err != nil && !strings.HasPrefix(err.Error(), name+":") {
			t.Errorf("the error does not start with the file: %v", err)
		}
	})
}

func FuzzTable(f *testing.F) {
	fuzzFile(f, "f.txt", func(t *testing.T, dir *folder) error {
		tab, err := Table(dir.Host, "f.txt")
		if err != nil {
			return err
		}
		for _, d := range tab.Describe() {
			if _, err := tab.Floats(d.Column); err != nil && d.Kind.String() != "text" {
				t.Errorf("a column of kind %v has no numbers: %v", d.Kind, err)
			}
		}
		return nil
	}, cleanFile, swap(",", ";", ".", ","), "sep=;\n#a;b\n1;\"2\"\"\"\n", "t\n\n\"x\" \"y\"\n\"1\" \"\\\"\" 2\n",
		ePrimeLog, `[{"a":[1],"b":null}]`, `{"a":[1],"b":{"0":2}}`,
		",,a,a\n,,x,y\ni,j,,\n1,2,3,4\n", `{"columns":["a"],"data":[[1]]}`, `{"0":{"a":1}}`,
		`[{"a":{"b":1},"c":[{"a":[{"d":2}]}]}]`, `[[{"a":1}],[{"a":2}]]`, `{"name":"a","index":[[1]],"data":[2]}`,
		`{"p1":[{"a":1}],"p2":[]}`, `{"a":{"x":1},"b":{"x":"2"}}`, `"a,b\n1,2"`, "a,b\n# #,2a,b\n#c,3")
}

// fuzzBinary starts from the files in testdata, decompressed so that a change reaches the parser.
func fuzzBinary(f *testing.F, name string, patterns ...string) {
	var seeds []string
	data := inFolder(f, "testdata")
	for _, pattern := range patterns {
		for _, path := range must(fs.Glob(os.DirFS("testdata"), pattern)) {
			seeds = append(seeds, string(must(inputOf(data.Host, path, Options{}).Bytes(1<<20))))
		}
	}
	fuzzFile(f, name, func(t *testing.T, dir *folder) error {
		tab, err := Table(dir.Host, name)
		if err == nil && tab.Len() < 1000 {
			dump(tab)
		}
		return err
	}, seeds...)
}

func FuzzR(f *testing.F)      { fuzzBinary(f, "f.rds", "*.rd[sa]", "*.RData") }
func FuzzMATLAB(f *testing.F) { fuzzBinary(f, "f.mat", "*.mat") }
func FuzzNumPy(f *testing.F)  { fuzzBinary(f, "f.npy", "*.npy") }

func FuzzFacts(f *testing.F) {
	fuzzFile(f, "f", func(t *testing.T, dir *folder) error {
		facts, err := Facts(dir.Host, "f")
		for _, fact := range facts {
			if _, err := relation.Parse(fact.String()); err != nil {
				t.Errorf("%v does not read back: %v", fact, err)
			}
		}
		return err
	}, "a(b, c(d))", "#| c |#(defdescription d entities (x) expressions (((a x) :name n) (b n |Q| \"s\")))")
}

func FuzzLists(f *testing.F) {
	fuzzFile(f, "f", func(t *testing.T, dir *folder) error {
		Questions(dir.Host, "f")
		Npy(dir.Host, "f")
		triples, _ := Triples(dir.Host, "f")
		for _, fact := range triples {
			if err := fact.Validate(); err != nil {
				t.Error(err)
			}
		}
		vectors, err := Vectors(dir.Host, "f")
		lengths := map[int]bool{}
		for _, vector := range vectors {
			lengths[len(vector)] = true
		}
		if len(lengths) > 1 {
			t.Errorf("vectors of lengths %v", lengths)
		}
		return err
	}, "2 2\na 1 2\nb 3 4\n", ": s\na:b::c:d\n", "s,p,o,weight\na,r,b,1\n",
		npyFile("|u1", "True", "(1, 2)", "\x01\x02"))
}

// Whatever the dialect and whatever lies above the header, the numbers are the same.
func TestDialectsAgree(t *testing.T) {
	f := newFolder(t)
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{",", ";", "\t", "  ", ", "}).Draw(t, "separator")
		comma := separator[0] != ',' && rapid.Bool().Draw(t, "decimal comma")
		missing := rapid.SampledFrom([]string{"NA", "None", "NaN"}).Draw(t, "missing")
		lines := []string{rapid.SampledFrom([]string{"", "# note", "Results", "Results of day 2\n"}).Draw(t, "above"),
			strings.Join([]string{"who", "trial", "rt"}, separator)}
		var want []float64
		evident := false // whether some fraction is no list of ticked options, as 1,11 may be
		for trial := range rapid.IntRange(1, 40).Draw(t, "rows") {
			rt := float64(rapid.IntRange(-999, 99999).Draw(t, "rt")) / 100
			cell := strconv.FormatFloat(rt, 'f', -1, 64)
			if rapid.IntRange(0, 5).Draw(t, "lost") == 0 {
				rt, cell = math.NaN(), missing
			}
			if whole, fraction, ok := strings.Cut(cell, "."); ok {
				a, b := must(strconv.Atoi(whole)), must(strconv.Atoi(fraction))
				evident = evident || a < 1 || b <= a || b > 24 || fraction[0] == '0'
			}
			if comma {
				cell = strings.Replace(cell, ".", ",", 1)
			}
			who := rapid.SampledFrom([]string{"ann", `"b, c"`, "p3"}).Draw(t, "who")
			lines, want = append(lines, strings.Join([]string{who, strconv.Itoa(trial), cell}, separator)), append(want,
				rt)
		}
		content := strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n", "\r", "\n\n"}).Draw(t, "line end"))
		tab, err := Table(f.Host, f.write("f.txt", content))
		if err != nil {
			t.Fatalf("%q: %v", content, err)
		}
		got, err := tab.Floats("rt")
		if inDoubt := comma && !evident && separator != ";"; inDoubt && strings.Contains(fmt.Sprint(err), "Decimal") {
			return
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%q: got %v, %v; expected %v", content, got, err, want)
		}
	})
}
