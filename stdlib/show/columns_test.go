package show

import (
	"encoding/json"
	"encoding/xml"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"cogpad/stdlib/internal/save"
	"cogpad/stdlib/table"
)

// covariates name their own columns, from pairs of a name and a value.
type covariates []any

func (c covariates) Columns(yield func(string, any) bool) {
	for i := 0; i < len(c) && yield(c[i].(string), c[i+1]); i += 2 {
	}
}

func (covariates) String() string { return "covariates" }

type taggedRow struct {
	Pair
	Stimulus covariates
	Time     float64 `table:"rt"`
	Scratch  int     `table:"-"`
	Newer    int     `recorded:"-"`
}

func header(text string) []string { return strings.Fields(strings.SplitN(text, "\n", 2)[0]) }

func TestScreensTablesAndJSONAgreeOnColumns(t *testing.T) {
	rows := []taggedRow{{Stimulus: covariates{"size", 2, "colour", "red"}}, {Stimulus: covariates{"size", 3}}}
	expected := []string{"Left", "Right", "size", "colour", "rt", "Newer"}
	data, err := table.From(rows)
	if err != nil || !slices.Equal(data.Columns(), expected) {
		t.Errorf("the table has %v, %v", data, err)
	}
	if got := header(Options{}.Text(rows)); !slices.Equal(got, expected) {
		t.Errorf("the screen has %v", got)
	}
	var file strings.Builder
	var records []map[string]any
	if err := save.Write(&file, ".json", rows); err != nil || json.Unmarshal([]byte(file.String()), &records) != nil {
		t.Fatal(err, &file)
	}
	if got := slices.Sorted(maps.Keys(records[0])); !slices.Equal(got, slices.Sorted(slices.Values(expected))) {
		t.Errorf("JSON has %v", got)
	}
	if got := header(Canonical(rows)); !slices.Equal(got, []string{"Pair", "size", "colour", "rt"}) {
		t.Errorf("the record has %v", got)
	}
}

func TestListedColumnsThatClash(t *testing.T) {
	type embedding struct {
		covariates
		Size int
	}
	data, err := table.From([]taggedRow{{Stimulus: covariates{"rt", 1}}})
	if err != nil || !data.Has("Stimulus.rt") || !data.Has("rt") {
		t.Errorf("got %v, %v", data.Columns(), err)
	}
	if data, err := table.From(embedding{covariates{"a", 1}, 2}); err != nil || !data.Has("Size") {
		t.Errorf("an embedded value hid the other fields: %v", err)
	}
	if _, err := table.From(covariates{"a", 1, "a", 2}); err == nil {
		t.Error("two columns of one name were accepted")
	}
}

type relisted struct {
	covariates `table:"-"`
}

func (r relisted) Columns(yield func(string, any) bool) {
	_ = yield("first", 1) && yield("inner", r.covariates)
}

func TestAListerMayEmbedAnother(t *testing.T) {
	rows := []relisted{{covariates{"size", 2}}}
	for _, text := range []string{Options{}.Text(rows), Canonical(rows)} {
		if !slices.Equal(header(text), []string{"first", "size"}) {
			t.Errorf("got\n%s", text)
		}
	}
}

func TestDigestSeesListedColumns(t *testing.T) {
	rows := slices.Repeat([]covariates{{"size", 1}}, 50)
	before := Canonical(rows)
	if rows[20] = (covariates{"size", 2}); Canonical(rows) == before {
		t.Error("a change in a row that is not shown went unnoticed")
	}
}

func TestEmptyColumnsAreHiddenOnScreenOnly(t *testing.T) {
	type row struct {
		Who, Note string
		RT, SD    float64
	}
	rows := slices.Repeat([]row{{SD: math.NaN()}}, 50)
	rows[20].Note = "in a row that is not shown"
	data, _ := table.From(rows)
	for _, value := range []any{rows, data} {
		if text := (Options{}).Text(value); !slices.Equal(header(text), []string{"Note", "RT"}) ||
			!strings.HasSuffix(text, "empty: Who, SD\n") {
			t.Errorf("the screen has\n%s", text)
		}
		if got := header(Canonical(value)); len(got) != 4 {
			t.Errorf("the record has %v", got)
		}
	}
	if got := header(Options{}.Text(data.Head(0))); len(got) != 4 {
		t.Errorf("a table of no rows has %v", got)
	}
}

type analysis struct{ Terms []line }

func (a analysis) Summary() ([]any, []string) { return []any{a.Terms}, []string{"p < .05\x1b"} }

func TestSummaries(t *testing.T) {
	a := analysis{[]line{{2, 0.5}}}
	if got := (Options{}).Text(a); got != "Slope    P\n─────  ───\n    2  0.5\np < .05\\x1b\n" {
		t.Errorf("got\n%s", got)
	}
	if data, err := table.From(&a); err != nil || !data.Has("Slope") || !strings.HasPrefix(Canonical(a), "Terms\n") {
		t.Errorf("got %v, %v and\n%s", data, err, Canonical(a))
	}
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	const hostile = `</td><script>"$x$"&`
	long := slices.Repeat([]covariates{{hostile, hostile}}, 1000)
	page := HTML(hostile+"\x00",
		struct{ Rows, Grid, Map any }{long, [][]int{{1, 2}, {3, 4}}, map[string]int{hostile: 1}})
	tags, text := map[string]int{}, ""
	for decoder := xml.NewDecoder(strings.NewReader(page)); decoder.InputOffset() < int64(len(page)); {
		switch token, err := decoder.Token(); token := token.(type) {
		case xml.StartElement:
			tags[token.Name.Local]++
		case xml.CharData:
			text += string(token)
		case nil:
			t.Fatal(err, page)
		}
	}
	if tags["script"] > 0 || tags["table"] != 3 || tags["tr"] != 22+3+1 || strings.Count(text, hostile) != 22 ||
		!strings.Contains(text, "1000 rows, 980 not shown") {
		t.Errorf("got %v in\n%s", tags, page)
	}
}
