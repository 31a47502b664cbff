//go:build goroot

package main

import (
	"context"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"cogpad/stdlib"
)

// isEligible reports whether path is a plain "// run" test, for this system, whose imports scripts have.
func isEligible(path string, source []byte) bool {
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.ImportsOnly)
	if matches, _ := build.Default.MatchFile(filepath.Split(path)); err != nil || !matches ||
		!regexp.MustCompile(`^// run\s*\n`).Match(source) {
		return false
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if !slices.ContainsFunc(stdlib.Packages(), func(p stdlib.Package) bool { return p.Path == imported }) {
			return false
		}
	}
	return true
}

// TestGoroot runs Go's own tests of the language. Each checks itself, and prints
// nothing or what its .out file holds. It is wrong in silence if it ends well
// with other output.
//
//	go test -tags goroot,compileall . -run TestGoroot -v -timeout 0
func TestGoroot(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{"test", "test/typeparam", "test/fixedbugs"} {
		paths, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), folder, "*.go"))
		var right, total int
		var mu sync.Mutex
		var group sync.WaitGroup
		turns := make(chan struct{}, 2)
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil || !isEligible(path, source) {
				continue
			}
			total++
			group.Go(func() {
				turns <- struct{}{}
				defer func() { <-turns }()
				got, err := runGorootTest(t, path)
				want, _ := os.ReadFile(strings.TrimSuffix(path, ".go") + ".out")
				mu.Lock()
				defer mu.Unlock()
				switch name := folder + "/" + filepath.Base(path); {
				case err != nil:
					t.Logf("%s fails: %.300s", name, got)
				case got != string(want):
					t.Errorf("%s is silently wrong: %.300s", name, got)
				default:
					right++
				}
			})
		}
		group.Wait()
		if t.Logf("%s: %d of %d right", folder, right, total); total == 0 || 100*right < 97*total {
			t.Errorf("%s: fewer than 97%% are right", folder)
		}
	}
}

func runGorootTest(t *testing.T, path string) (string, error) {
	const limit = 5 * time.Minute // the slowest that ends takes half of it
	ctx, cancel := context.WithTimeout(t.Context(), 2*limit)
	defer cancel()
	command := exec.CommandContext(ctx, "cogpad", "run", "--no-warnings",
		fmt.Sprint("--timeout=", limit), filepath.Base(path))
	command.Dir = filepath.Dir(path)
	output, err := command.CombinedOutput()
	return string(output), err
}
