package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"

	"cogpad/internal/transcript"
	"cogpad/scripts"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"cogpad": main}) }

// cogpad prepares the command for a machine with no Go on it.
func cogpad(t *testing.T, dir string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "cogpad", args...)
	command.Dir, command.Env = dir, []string{"PATH=", "HOME=" + t.TempDir(), "XDG_STATE_HOME=" + t.TempDir()}
	return command
}

func runsCleanly(t *testing.T, command *exec.Cmd) {
	var stderr strings.Builder
	command.Stderr = &stderr
	if err := command.Run(); err != nil || strings.Contains(stderr.String(), "warning:") {
		t.Errorf("%v\n%s", err, &stderr)
	}
}

func TestExamples(t *testing.T) {
	for _, script := range scripts.List() {
		t.Run(script.Name, func(t *testing.T) {
			t.Parallel()
			if !strings.HasPrefix(script.Source, "// ") {
				t.Error("a script opens with a one-line summary")
			}
			runsCleanly(t, cogpad(t, t.TempDir(), "run", script.Name))
		})
	}
}

func TestTour(t *testing.T) {
	tour, _ := filepath.Glob("../shared/tour/*.cog")
	if len(tour) == 0 {
		t.Skip("../shared is absent")
	}
	for _, path := range tour {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for _, folder := range []fs.FS{os.DirFS("../shared/tour"), os.DirFS("../shared/data")} {
				if err := os.CopyFS(dir, folder); err != nil {
					t.Fatal(err)
				}
			}
			runsCleanly(t, cogpad(t, dir, "run", filepath.Base(path)))
		})
	}
}

// comparableText drops blank lines, trailing space, and line numbers, which a pipe counts from its start.
func comparableText(text string) string {
	text = regexp.MustCompile(`\bline \d+([,:])`).ReplaceAllString(text, "line N$1")
	return strings.TrimLeft(regexp.MustCompile(`\s*\n`).ReplaceAllString(text, "\n"), "\n")
}

// TestManual runs each page's transcripts as one session. A line of three dots stands for any lines.
func TestManual(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	for _, path := range append(pages, "README.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			page, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]*)?\)`).FindAllStringSubmatch(string(page), -1) {
				if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
					t.Errorf("broken link: %v", err)
				}
			}
			var input, shown string
			for _, part := range transcript.Split(string(page)) {
				input, shown = input+part.Input, shown+part.Shown
			}
			if input == "" {
				return
			}
			command := cogpad(t, t.TempDir())
			command.Stdin = strings.NewReader(input)
			output, _ := command.CombinedOutput() // a page may show an entry that fails
			want, got := comparableText(shown), comparableText(string(output))
			pattern := regexp.MustCompile(`(?m)^ *\\\.\\\.\\\.\n`).ReplaceAllLiteralString(regexp.QuoteMeta(want), `(?:.*\n)*`)
			if !regexp.MustCompile(`^` + pattern + `$`).MatchString(got) {
				t.Errorf("%s", diff.Diff("the page", []byte(want), "cogpad", []byte(got)))
			}
		})
	}
}
