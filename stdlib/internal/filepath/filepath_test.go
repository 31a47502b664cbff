package filepath

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"cogpad/stdlib/host"
)

func tree(t *testing.T) *host.Host {
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{"a.csv": {}, "b/c.csv": {}, "b/d.txt": {}, "b/e/f.csv": {}, "g/c.csv": {}}); err != nil {
		t.Fatal(err)
	}
	h, err := host.New(host.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	return h
}

func TestGlobAgreesWithGo(t *testing.T) {
	h := tree(t)
	for _, pattern := range []string{"*", "*.csv", "*/*.csv", "./b/?.*", "*/*/*", "b", "none", "none/*", "[", "b/../*", filepath.Join(h.Dir(), "*", "c.csv")} {
		want, wantErr := filepath.Glob(pattern)
		if got, err := Glob(h, pattern); !slices.Equal(got, want) || err != wantErr {
			t.Errorf("%s: got %q, %v; want %q, %v", pattern, got, err, want, wantErr)
		}
	}
	if got, err := Glob(h, "../*"); got != nil || !errors.Is(err, fs.ErrPermission) {
		t.Errorf("outside: got %q, %v", got, err)
	}
}

func TestWalkAgreesWithGo(t *testing.T) {
	h := tree(t)
	for _, root := range []string{".", "b", "a.csv", "none"} {
		for _, stopAt := range []string{"", "b", "c.csv", "e"} {
			for _, stop := range []error{fs.SkipDir, fs.SkipAll, fs.ErrClosed} {
				visit := func(seen *[]string) filepath.WalkFunc {
					return func(path string, info fs.FileInfo, err error) error {
						if *seen = append(*seen, path); err == nil && info.Name() == stopAt {
							return stop
						}
						return nil
					}
				}
				var got, want []string
				if err, wantErr := Walk(h, root, visit(&got)), filepath.Walk(root, visit(&want)); err != wantErr || !slices.Equal(got, want) {
					t.Errorf("%s, %v at %q: got %q, %v; want %q, %v", root, stop, stopAt, got, err, want, wantErr)
				}
			}
		}
	}
}
