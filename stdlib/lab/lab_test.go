package lab

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cogpad/stdlib/chart"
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
	h := newHost(t, host.Config{Lab: host.Lab{Params: map[string]string{"n": "3", "rate": "1e-2", "on": "TRUE", "word": "a b", "spare": ""}}})
	if Param(h, "n", 1) != 3 || Param(h, "rate", 1.0) != 0.01 || !Param(h, "on", false) || Param(h, "word", "") != "a b" || Param(h, "other", 7) != 7 {
		t.Error("a parameter has the wrong value")
	}
	if unused := h.UnusedParams(); !slices.Equal(unused, []string{"spare"}) {
		t.Errorf("unused: %q", unused)
	}
}

func TestFailures(t *testing.T) {
	dir := t.TempDir()
	h := newHost(t, host.Config{Dir: dir, Lab: host.Lab{Params: map[string]string{"n": "0.5"}, Record: func(any) error { return errors.New("no") }}})
	Save(h, "kept.csv", data)
	for want, f := range map[string]func(){
		"check failed: it holds":                       func() { Check(h, true, "fine"); Check(h, false, "it holds") },
		`parameter "n" is an int, but was given "0.5"`: func() { Param(h, "n", 1) },
		"cannot record: no":                            func() { Record(h, 1) },
		"oops":                                         func() { Must(Must(1, nil), errors.New("oops")) },
		`cannot save "kept.csv": a chart is saved as png`:    func() { Save(h, "kept.csv", chart.Line(data, "x", "y")) },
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

func TestShowKeepsScreenAndTranscriptApart(t *testing.T) {
	var stdout, screen, transcript strings.Builder
	h := newHost(t, host.Config{Stdout: &stdout})
	Record(h, 0.5)
	h.SetDisplay(host.Display{Width: 40, Color: true, Screen: &screen, Transcript: &transcript})
	Show(h, "slope", 2.5, map[string]int{"a": 1, "b": 2}, chart.Line(data, "x", "y"), "end")
	lines := strings.Split(transcript.String(), "\n")
	if !slices.Equal(lines[:4], []string{"slope 2.5", "a  1", "b  2", "line chart of y by x"}) || lines[5] != "end" {
		t.Errorf("the transcript is %q", lines)
	}
	if stdout.String() != "0.5\n" || !strings.Contains(screen.String(), "\x1b[") || !strings.Contains(screen.String(), "┤") {
		t.Errorf("stdout is %q and the screen %q", &stdout, &screen)
	}
}
