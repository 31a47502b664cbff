package host

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"
)

// folders makes work, allowed and secret side by side, and returns their parent.
func folders(t *testing.T) string {
	t.Helper()
	top, err := RealFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	for _, name := range []string{"work/a", "work/d/b", "work/repo/.git/config", "allowed/c", "secret/key", "work2/key"} {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	if err := os.CopyFS(top, files); err != nil {
		t.Fatal(err)
	}
	return top
}

func hostIn(t *testing.T, top string, config Config) *Host {
	t.Helper()
	config.Dir, config.Allow = filepath.Join(top, "work"), []string{filepath.Join(top, "allowed")}
	h, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	return h
}

func link(t *testing.T, top, name, target string) {
	t.Helper()
	if err := os.Symlink(target, filepath.Join(top, "work", name)); err != nil {
		t.Skip("no symbolic links here:", err)
	}
}

func snapshot(top string) map[string]string {
	files := map[string]string{}
	filepath.WalkDir(top, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		files[path] = string(content)
		return nil
	})
	return files
}

func contentOf(h *Host, name string) (string, error) {
	file, err := h.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	return string(content), err
}

func replaceWith(h *Host, name, text string) error {
	return h.Replace(name, func(w io.Writer) error { _, err := io.WriteString(w, text); return err })
}

func appendTo(h *Host, name, text string) error {
	handle, err := h.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	handle.File().WriteString(text)
	return handle.File().Close()
}

func TestNothingOutsideIsReached(t *testing.T) {
	top := folders(t)
	link(t, top, "up", "../secret")
	link(t, top, "abs", filepath.Join(top, "secret"))
	link(t, top, "side", "../allowed")
	before := snapshot(top)
	for _, config := range []Config{{}, {WriteTo: t.TempDir()}} {
		h := hostIn(t, top, config)
		for _, name := range []string{"../secret/key", "../secret/new", "d/../../secret/key", "../work2/key", "up/key", "abs/key", "abs/new", "side/../secret/key", filepath.Join(top, "secret", "key")} {
			_, openErr := h.Open(name)
			_, listErr := h.ReadDir(name)
			_, statErr := h.Stat(name)
			for i, err := range []error{
				openErr, listErr, statErr, replaceWith(h, name, "x"), appendTo(h, name, "x"), h.Mkdir(name, 0o777),
				h.MkdirAll(name, 0o777), h.Remove(name), h.RemoveAll(name), h.Rename(name, "mine"), h.Rename("a", name),
			} {
				if !errors.Is(err, fs.ErrPermission) || !strings.Contains(err.Error(), "--allow") {
					t.Errorf("%s, operation %d: %v", name, i, err)
				}
			}
		}
	}
	if !maps.Equal(before, snapshot(top)) {
		t.Error("files changed")
	}
}

func TestLinksToAllowedFoldersWork(t *testing.T) {
	top := folders(t)
	link(t, top, "side", filepath.Join(top, "allowed"))
	link(t, top, "loop", "loop/loop")
	h := hostIn(t, top, Config{})
	for _, name := range []string{"side/c", "../allowed/c", filepath.Join(top, "allowed", "c")} {
		if got, err := contentOf(h, name); got != "allowed/c" {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
	if _, err := h.Open("loop"); err == nil {
		t.Error("a loop of links opened")
	}
}

func TestGitIsReadOnly(t *testing.T) {
	top := folders(t)
	link(t, top, "hook", "repo/.git/new")
	link(t, top, "inner", "repo/.git")
	h, before := hostIn(t, top, Config{}), snapshot(top)
	for i, err := range []error{
		replaceWith(h, "repo/.git/config", "x"), appendTo(h, "hook", "x"), appendTo(h, "inner/config", "x"), h.MkdirAll(".GIT/hooks", 0o777),
		h.RemoveAll("repo"), h.Rename("repo", "other"), h.Rename("d", ".git"), h.RemoveAll("."),
	} {
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("operation %d: %v", i, err)
		}
	}
	if _, err := contentOf(h, "repo/.git/config"); err != nil || !maps.Equal(before, snapshot(top)) {
		t.Errorf("files changed, or cannot be read: %v", err)
	}
}

func TestFailedReplaceLeavesNoTrace(t *testing.T) {
	top := folders(t)
	h, before := hostIn(t, top, Config{}), snapshot(top)
	err := h.Replace("a", func(w io.Writer) error { w.Write(make([]byte, 1<<20)); return io.ErrShortWrite })
	if err != io.ErrShortWrite || !maps.Equal(before, snapshot(top)) {
		t.Errorf("got %v and files %q", err, slices.Sorted(maps.Keys(snapshot(top))))
	}
}

// The real file system is the judge of what redirected writes look like from inside.
func TestRedirectedWritesLookReal(t *testing.T) {
	untouched := folders(t)
	before := snapshot(untouched)
	files := rapid.SampledFrom([]string{"a", "n", "d/b", "d/n", "e/n", "../allowed/c", "../allowed/n"})
	rapid.Check(t, func(r *rapid.T) {
		direct, redirected := hostIn(t, folders(t), Config{}), hostIn(t, untouched, Config{WriteTo: filepath.Join(t.TempDir(), "out")})
		for step := range 12 {
			file, other, folder := files.Draw(r, "file"), files.Draw(r, "other"), rapid.SampledFrom([]string{"d", "e"}).Draw(r, "folder")
			operations := []func(h *Host) (string, error){
				func(h *Host) (string, error) { return contentOf(h, file) },
				func(h *Host) (string, error) { return "", replaceWith(h, file, fmt.Sprint(step)) },
				func(h *Host) (string, error) { return "", appendTo(h, file, fmt.Sprint(step)) },
				func(h *Host) (string, error) { return "", h.Remove(file) },
				func(h *Host) (string, error) { return "", h.Rename(file, other) },
				func(h *Host) (string, error) { return "", h.MkdirAll(folder, 0o777) },
				func(h *Host) (string, error) { return "", h.Remove(folder) },
				func(h *Host) (string, error) { return "", h.RemoveAll(folder) },
				func(h *Host) (string, error) {
					entries, err := h.ReadDir(filepath.Dir(file))
					return fmt.Sprint(entries), err
				},
			}
			operation := operations[rapid.IntRange(0, len(operations)-1).Draw(r, "operation")]
			want, wantErr := operation(direct)
			if got, err := operation(redirected); got != want || (err == nil) != (wantErr == nil) {
				r.Fatalf("got %q, %v; want %q, %v", got, err, want, wantErr)
			}
		}
	})
	if !maps.Equal(before, snapshot(untouched)) {
		t.Error("real files changed")
	}
}

func TestRehearsedFileCarriesOnInTheRealOne(t *testing.T) {
	h := hostIn(t, folders(t), Config{})
	replaceWith(h, "log", "first\n")
	finish := h.Rehearse(t.TempDir())
	handle, err := h.OpenFile("log", os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		t.Fatal(err)
	}
	handle.File().WriteString("FIRST\n")
	if err := finish(); err != nil {
		t.Fatal(err)
	}
	handle.File().WriteString("second\n")
	handle.File().Close()
	if got, _ := contentOf(h, "log"); got != "first\nsecond\n" {
		t.Errorf("got %q", got)
	}
}

func TestReadsAreHashed(t *testing.T) {
	h := hostIn(t, folders(t), Config{HashReads: true})
	replaceWith(h, "d/b", "abc")
	for range 2 {
		if got, _ := contentOf(h, "./d/b"); got != "abc" {
			t.Errorf("got %q", got)
		}
	}
	want := []Read{{"d/b", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}}
	if got := h.TakeReads(); !slices.Equal(got, want) || h.TakeReads() != nil {
		t.Errorf("got %v", got)
	}
}
