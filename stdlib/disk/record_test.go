package disk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A recording is a gateway with all that it has reported.
type recording struct {
	*Gateway
	touches  []Touch
	warnings []string
}

func recordIn(t *testing.T, top string) *recording {
	r := &recording{}
	r.Gateway = gatewayIn(t, top, Config{
		Touched: func(t Touch) { r.touches = append(r.touches, t) },
		Warn:    func(message string) { r.warnings = append(r.warnings, message) },
	})
	return r
}

func (r *recording) inputs() []Touch {
	return slices.DeleteFunc(slices.Clone(r.touches), func(t Touch) bool { return !t.IsInput() })
}

func put(t *testing.T, top, name, text string) {
	if err := os.WriteFile(filepath.Join(top, "work", name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func readThrough(g *Gateway, name string, flag int) string {
	h, err := g.OpenFile(name, flag, 0o666)
	if err != nil {
		return "failed"
	}
	defer h.Close()
	text, _ := io.ReadAll(h.File())
	return string(text)
}

func TestEveryWayOfLearningIsRecorded(t *testing.T) {
	for name, c := range map[string]struct {
		learn   func(*Gateway)
		changed string // a file whose writing must be noticed
	}{
		"content":        {func(g *Gateway) { contentOf(g, "./d/b") }, "d/b"},
		"read and write": {func(g *Gateway) { readThrough(g, "a", os.O_RDWR) }, "a"},
		"after adding":   {func(g *Gateway) { appendTo(g, "a", "more"); contentOf(g, "a") }, "a"},
		"after moving":   {func(g *Gateway) { g.Rename("a", "z"); contentOf(g, "z"); g.Rename("z", "a") }, "a"},
		"absence":        {func(g *Gateway) { contentOf(g, "n") }, "n"},
		"absence, stat":  {func(g *Gateway) { g.Stat("n") }, "n"},
		"absence, glob":  {func(g *Gateway) { g.Glob("n") }, "n"},
		"listing":        {func(g *Gateway) { g.ReadDir("d") }, "d/n"},
		"pattern":        {func(g *Gateway) { g.Glob("*/n*") }, "d/n"},
		"size":           {func(g *Gateway) { info, _ := g.Stat("a"); info.Size() }, "a"},
		"size, listed":   {func(g *Gateway) { all, _ := g.ReadDir("d"); info, _ := all[0].Info(); info.Size() }, "d/b"},
	} {
		t.Run(name, func(t *testing.T) {
			top := folders(t)
			r := recordIn(t, top)
			r.Rehearse(t.TempDir())
			c.learn(r.Gateway)
			outside := gatewayIn(t, top, Config{})
			broken := func(t Touch) bool { return !outside.Holds(t) }
			put(t, top, "d/.hidden", "")
			if put(t, top, "unrelated", ""); slices.ContainsFunc(r.inputs(), broken) {
				t.Errorf("a false alarm among %+v", r.touches)
			}
			if put(t, top, c.changed, "changed"); !slices.ContainsFunc(r.inputs(), broken) {
				t.Errorf("the change is not noticed by %+v", r.touches)
			}
		})
	}
}

func TestContentIsHashedWithAndWithoutCarriageReturns(t *testing.T) {
	const abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	top := folders(t)
	put(t, top, "unix", "abc")
	put(t, top, "windows", "a\rbc\r")
	r := recordIn(t, top)
	for _, name := range []string{"unix", "./unix", "windows"} {
		contentOf(r.Gateway, name)
	}
	if got := r.touches; len(got) != 2 || got[0] != (Touch{Kind: Read, Path: "unix", Hash: abc}) ||
		got[1].Gist != abc || got[1].Hash == abc {
		t.Errorf("got %+v", got)
	}
}

func TestSummingUpALargeFileCanBeStopped(t *testing.T) {
	top := folders(t)
	put(t, top, "large", strings.Repeat("x", hashedAtOnce+1))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g := gatewayIn(t, top, Config{Touched: func(Touch) {}, Context: func() context.Context { return ctx }})
	if _, err := g.Open("large"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if readThrough(g, "a", os.O_RDONLY) == "failed" {
		t.Error("a small file must open, since an import comes before its entry's context")
	}
}

func TestRewindingFollowsALinkThatWasWrittenThrough(t *testing.T) {
	for _, write := range []func(*Gateway, string, string) error{replaceWith, appendTo} {
		top := folders(t)
		put(t, top, "a", "first")
		if err := os.Symlink("a", filepath.Join(top, "work", "link")); err != nil {
			t.Fatal(err)
		}
		r := recordIn(t, top)
		readThrough(r.Gateway, "link", os.O_RDONLY)
		if err := write(r.Gateway, "link", "second"); err != nil {
			t.Fatal(err)
		}
		again := gatewayIn(t, top, Config{})
		again.Rehearse(t.TempDir())
		if again.Rewind(r.touches); readThrough(again, "link", os.O_RDONLY) != "first" {
			t.Errorf("got %q", readThrough(again, "link", os.O_RDONLY))
		}
	}
}

func TestOwnWritesAreNoInputsUntilAnotherProgramChangesThem(t *testing.T) {
	top := folders(t)
	r := recordIn(t, top)
	r.MkdirAll("out/deep", 0o777)
	replaceWith(r.Gateway, "out/x", "mine")
	contentOf(r.Gateway, "out/x")
	r.Stat("out/x")
	r.ReadDir("out")
	if len(r.inputs()) > 0 {
		t.Errorf("got %+v", r.inputs())
	}
	put(t, top, "out/x", "edited")
	if contentOf(r.Gateway, "out/x"); len(r.inputs()) != 1 {
		t.Errorf("after an edit, got %+v", r.inputs())
	}
}

var overwrites = map[string]func(g *Gateway) error{
	"replace": func(g *Gateway) error { return replaceWith(g, "a", "new") },
	"write":   func(g *Gateway) error { return g.WriteFile("./a", []byte("new"), 0o666) },
	"rename":  func(g *Gateway) error { replaceWith(g, "n", "new"); return g.Rename("n", "a") },
	"in place": func(g *Gateway) error {
		h, _ := g.OpenFile("a", os.O_RDWR, 0)
		defer h.Close()
		_, err := h.WriteAt([]byte("new"), 0)
		return err
	},
	"truncate": func(g *Gateway) error {
		h, err := g.OpenFile("a", os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		defer h.Close()
		return h.Truncate(0)
	},
}

func TestDataThatWereReadSurviveAnyOverwriting(t *testing.T) {
	for name, overwrite := range overwrites {
		top := folders(t)
		r := recordIn(t, top)
		contentOf(r.Gateway, "a")
		for range 2 {
			if err := overwrite(r.Gateway); err != nil {
				t.Fatal(err)
			}
		}
		copies, _ := filepath.Glob(filepath.Join(top, "work", originalsFolder, "*"))
		if len(copies) != 1 || snapshot(top)[copies[0]] != "work/a" || len(r.warnings) != 1 {
			t.Errorf("%s: the copies are %q, and the warnings %q", name, copies, r.warnings)
		}
		if slices.Contains(r.Names("."), originalsFolder) || r.RemoveAll(originalsFolder) == nil {
			t.Errorf("%s: scripts can list or remove the copies", name)
		}
	}
}

func TestProtectedFilesStay(t *testing.T) {
	changes := maps.Clone(overwrites)
	changes["append"] = func(g *Gateway) error { return appendTo(g, "a", "more") }
	changes["remove"] = func(g *Gateway) error { return g.Remove("a") }
	for name, change := range changes {
		r := recordIn(t, folders(t))
		r.Protect("because")
		err := change(r.Gateway)
		if got, _ := contentOf(r.Gateway, "a"); got != "work/a" || !strings.Contains(fmt.Sprint(err), "because") {
			t.Errorf("%s: the file holds %q after %v", name, got, err)
		}
		for _, err := range []error{
			replaceWith(r.Gateway, "a", "work/a"), r.WriteFile("a", []byte("work/a"), 0o666),
			replaceWith(r.Gateway, "fresh", "1"), replaceWith(r.Gateway, "fresh", "2"),
		} {
			if err != nil {
				t.Errorf("a harmless write was refused: %v", err)
			}
		}
	}
}

// Whatever a session has done to its files, a rehearsal learns the same again, or its record shows that it did not.
func TestRewindingRepeatsWhatWasLearnt(t *testing.T) {
	files := rapid.SampledFrom([]string{"a", "n", "d/b", "e/n"})
	rapid.Check(t, func(r *rapid.T) {
		top := folders(t)
		var steps []func(*Gateway) string
		removes := false
		for step := range rapid.IntRange(1, 8).Draw(r, "steps") {
			file, other := files.Draw(r, "file"), files.Draw(r, "other")
			operations := []func(*Gateway) string{
				func(g *Gateway) string { return readThrough(g, file, os.O_RDONLY) },
				func(g *Gateway) string { return fmt.Sprint(replaceWith(g, file, fmt.Sprint(step)) == nil) },
				func(g *Gateway) string { return fmt.Sprint(appendTo(g, file, fmt.Sprint(step)) == nil) },
				func(g *Gateway) string { return fmt.Sprint(g.Mkdir("e", 0o777) == nil) },
				func(g *Gateway) string { matches, _ := g.Glob("*/*"); return fmt.Sprint(matches) },
				func(g *Gateway) string { return fmt.Sprint(g.Rename(file, other) == nil) },
				func(g *Gateway) string { return fmt.Sprint(g.Remove(file) == nil) },
			}
			chosen := rapid.IntRange(0, len(operations)-1).Draw(r, "operation")
			steps, removes = append(steps, operations[chosen]), removes || chosen == len(operations)-1
		}
		play := func(g *Gateway) (seen []string) {
			for _, step := range steps {
				seen = append(seen, step(g))
			}
			return seen
		}
		live, again := recordIn(t, top), recordIn(t, top)
		want := play(live.Gateway)
		after := snapshot(top)
		again.Rehearse(t.TempDir())
		again.Rewind(live.touches)
		got := play(again.Gateway)
		// No copy is kept of a file that is removed on purpose.
		if noticed := removes && !slices.Equal(live.inputs(), again.inputs()); !slices.Equal(got, want) && !noticed {
			r.Fatalf("got %q, want %q, after %+v", got, want, live.touches)
		}
		if !maps.Equal(after, snapshot(top)) {
			r.Fatal("the rehearsal changed real files")
		}
	})
}

func TestOpenFilesCarryOnWithoutOverwritingOrRepeating(t *testing.T) {
	for _, c := range []struct {
		real   string
		undone []string
		want   string
	}{
		{"ONE\n", nil, "ONE\ntwo\n"},
		{"one\nhalf a li", []string{"log"}, "one\ntwo\n"},
		{"one\nanother program's\n", nil, "one\nanother program's\ntwo\n"},
	} {
		top := folders(t)
		put(t, top, "log", c.real)
		r := recordIn(t, top)
		r.Rehearse(t.TempDir())
		h, _ := r.OpenFile("log", os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
		h.Write([]byte("one\n"))
		r.EndRehearsal(c.undone)
		h.Write([]byte("two\n"))
		h.Close()
		kept := slices.Contains(slices.Collect(maps.Values(snapshot(top))), c.real)
		if got, _ := contentOf(r.Gateway, "log"); got != c.want || kept != (c.undone != nil) {
			t.Errorf("got %q, want %q; a copy is kept: %v", got, c.want, kept)
		}
	}
}
