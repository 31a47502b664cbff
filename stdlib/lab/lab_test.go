package lab

import (
	"bytes"
	"errors"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cogpad/stdlib/chart"
	"cogpad/stdlib/event"
	"cogpad/stdlib/host"
)

func newHost(t *testing.T, config host.Config) *host.Host {
	h, err := host.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	return h
}

func failure(f func()) (message string) {
	defer func() {
		if r := recover(); r != nil {
			message = r.(host.Failure).Error()
		}
	}()
	f()
	return ""
}

var data = map[string][]float64{"x": {1, 2}, "y": {0.1, 1.0 / 3}}

func TestParam(t *testing.T) {
	h := newHost(t, host.Config{
		Params: map[string]string{"n": "3", "rate": "1e-2", "on": "TRUE", "word": "a b", "spare": ""},
	})
	if Param(h, "n", 1) != 3 || Param(h, "rate", 1.0) != 0.01 || !Param(h, "on", false) ||
		Param(h, "word", "") != "a b" || Param(h, "other", 7) != 7 {
		t.Error("a parameter has the wrong value")
	}
	if unused := h.UnusedParams(); !slices.Equal(unused, []string{"spare"}) {
		t.Errorf("unused: %q", unused)
	}
}

func TestFailures(t *testing.T) {
	dir := t.TempDir()
	h := newHost(t, host.Config{
		Dir: dir, Params: map[string]string{"n": "0.5"}, Front: &front{wants: event.Wants{Rows: true}},
	})
	Save(h, "kept.csv", data)
	for want, f := range map[string]func(){
		"check failed: it holds": func() {
			Check(h, true, "fine")
			Check(h, false, "it holds")
		},
		`parameter "n" is an int, but was given "0.5"`: func() { Param(h, "n", 1) },
		"cannot record: a chart":                       func() { Record(h, chart.Line(data, "x", "y")) },
		"oops":                                         func() { Must(Must(1, nil), errors.New("oops")) },
		`cannot save "kept.csv": a chart is saved as png`: func() {
			Save(h, "kept.csv", chart.Line(data, "x", "y"))
		},
		`cannot draw the chart: no column "rt"; the table h`: func() { Show(h, chart.Line(data, "x", "rt")) },
	} {
		if got := failure(f); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if kept, _ := os.ReadFile(filepath.Join(dir, "kept.csv")); string(kept) != "x,y\n1,0.1\n2,0.3333333333333333\n" {
		t.Errorf("the file holds %q", kept)
	}
}

// A front keeps the events that it is given.
type front struct {
	wants  event.Wants
	events []event.Event
}

func (f *front) Wants() event.Wants { return f.wants }
func (f *front) Take(e event.Event) { f.events = append(f.events, e) }

func TestValuesComeInTheWantedForms(t *testing.T) {
	plain := &front{}
	rich := &front{wants: event.Wants{Width: 40, Styled: true, HTML: true, PNG: 8, Canonical: true}}
	for _, f := range []*front{plain, rich} {
		Show(newHost(t, host.Config{Front: f}), "<b>", map[string]int{"a": 1}, chart.Line(data, "x", "y"), "end")
		if len(f.events) != 3 || !strings.Contains(f.events[1].Value.Text, "┤") {
			t.Fatalf("got %+v", f.events)
		}
	}
	if text, picture := plain.events[0].Value, plain.events[1].Value; text.HTML+text.Canonical != "" ||
		picture.PNG != nil {
		t.Errorf("forms were made that nobody wanted: %+v, %+v", text, picture)
	}
	text, picture := rich.events[0].Value, rich.events[1].Value
	if text.Canonical != "<b> a  1\n" || !strings.Contains(text.HTML, "&lt;b&gt;") {
		t.Errorf("the text is %+v", text)
	}
	pixels, err := png.DecodeConfig(bytes.NewReader(picture.PNG))
	if err != nil || picture.Columns != 38 || pixels.Width > 38*8 || pixels.Width < 37*8 {
		t.Errorf("the picture has %d columns and %+v: %v", picture.Columns, pixels, err)
	}
}

func TestSavedDigestsIgnoreOnlyRoundingErrors(t *testing.T) {
	digest := func(name string, y float64) string {
		f := &front{}
		var value any = map[string][]float64{"x": {1, 2}, "y": {0.1, y}}
		switch filepath.Ext(name) {
		case ".png", ".pdf":
			value = chart.Line(value, "x", "y").DPI(50)
		case ".npy":
			value = []float64{0.1, y}
		}
		Save(newHost(t, host.Config{Dir: t.TempDir(), Front: f, ReportFiles: true}), name, value)
		return f.events[len(f.events)-1].Touch.Hash
	}
	for _, name := range []string{"a.csv", "a.json", "a.xlsx", "a.npy", "a.md", "a.png", "a.pdf"} {
		exact, near, other := digest(name, 0.3), digest(name, math.Nextafter(0.3, 1)), digest(name, 0.31)
		if exact != near || exact == other {
			t.Errorf("%s: got %s, %s and %s", name, exact, near, other)
		}
	}
}
