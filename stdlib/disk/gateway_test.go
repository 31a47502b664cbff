package disk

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

	_ "cogpad/internal/seeded"
)

// folders makes work, allowed and secret side by side, and returns their parent.
func folders(t *testing.T) string {
	t.Helper()
	top, err := RealFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	for _, name := range []string{"work/a", "work/d/b", "work/repo/.git/config", "allowed/c", "secret/key",
		"work2/key"} {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	if err := os.CopyFS(top, files); err != nil {
		t.Fatal(err)
	}
	return top
}

func gatewayIn(t *testing.T, top string, config Config) *Gateway {
	t.Helper()
	config.Dir, config.Allow = filepath.Join(top, "work"), []string{filepath.Join(top, "allowed")}
	g, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { g.Close() })
	return g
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

func contentOf(g *Gateway, name string) (string, error) {
	file, err := g.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	return string(content), err
}

func replaceWith(g *Gateway, name, text string) error {
	return g.Replace(name, func(w io.Writer) error { _, err := io.WriteString(w, text); return err }, nil)
}

func appendTo(g *Gateway, name, text string) error {
	handle, err := g.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	handle.Write([]byte(text))
	return handle.Close()
}

func TestNothingOutsideIsReached(t *testing.T) {
	top := folders(t)
	link(t, top, "up", "../secret")
	link(t, top, "abs", filepath.Join(top, "secret"))
	link(t, top, "side", "../allowed")
	before := snapshot(top)
	for _, config := range []Config{{}, {WriteTo: t.TempDir()}} {
		g := gatewayIn(t, top, config)
		for _, name := range []string{"../secret/key", "../secret/new", "d/../../secret/key", "../work2/key", "up/key",
			"abs/key", "abs/new", "side/../secret/key", filepath.Join(top, "secret", "key")} {
			_, openErr := g.Open(name)
			_, listErr := g.ReadDir(name)
			_, statErr := g.Stat(name)
			for i, err := range []error{
				openErr, listErr, statErr, replaceWith(g, name, "x"), appendTo(g, name, "x"), g.Mkdir(name, 0o777),
				g.MkdirAll(name, 0o777), g.Remove(name), g.RemoveAll(name), g.Rename(name, "mine"), g.Rename("a", name),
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
	g := gatewayIn(t, top, Config{})
	for _, name := range []string{"side/c", "../allowed/c", filepath.Join(top, "allowed", "c")} {
		if got, err := contentOf(g, name); got != "allowed/c" {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
	if _, err := g.Open("loop"); err == nil {
		t.Error("a loop of links opened")
	}
}

func TestGitIsReadOnly(t *testing.T) {
	top := folders(t)
	link(t, top, "hook", "repo/.git/new")
	link(t, top, "inner", "repo/.git")
	g, before := gatewayIn(t, top, Config{}), snapshot(top)
	for i, err := range []error{
		replaceWith(g, "repo/.git/config", "x"), appendTo(g, "hook", "x"), appendTo(g, "inner/config", "x"),
		g.MkdirAll(".GIT/hooks", 0o777),
		g.RemoveAll("repo"), g.Rename("repo", "other"), g.Rename("d", ".git"), g.RemoveAll("."),
	} {
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("operation %d: %v", i, err)
		}
	}
	if _, err := contentOf(g, "repo/.git/config"); err != nil || !maps.Equal(before, snapshot(top)) {
		t.Errorf("files changed, or cannot be read: %v", err)
	}
}

func TestFailedReplaceLeavesNoTrace(t *testing.T) {
	top := folders(t)
	g, before := gatewayIn(t, top, Config{}), snapshot(top)
	err := g.Replace("a", func(w io.Writer) error { w.Write(make([]byte, 1<<20)); return io.ErrShortWrite }, nil)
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
		direct, redirected := gatewayIn(t, folders(t), Config{}), gatewayIn(t, untouched, Config{
			WriteTo: filepath.Join(t.TempDir(), "out"),
		})
		for step := range 12 {
			file, other, folder := files.Draw(r, "file"), files.Draw(r, "other"),
				rapid.SampledFrom([]string{"d", "e"}).Draw(r, "folder")
			operations := []func(g *Gateway) (string, error){
				func(g *Gateway) (string, error) { return contentOf(g, file) },
				func(g *Gateway) (string, error) { return "", replaceWith(g, file, fmt.Sprint(step)) },
				func(g *Gateway) (string, error) { return "", appendTo(g, file, fmt.Sprint(step)) },
				func(g *Gateway) (string, error) { return "", g.Remove(file) },
				func(g *Gateway) (string, error) { return "", g.Rename(file, other) },
				func(g *Gateway) (string, error) { return "", g.MkdirAll(folder, 0o777) },
				func(g *Gateway) (string, error) { return "", g.Remove(folder) },
				func(g *Gateway) (string, error) { return "", g.RemoveAll(folder) },
				func(g *Gateway) (string, error) {
					entries, err := g.ReadDir(filepath.Dir(file))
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
