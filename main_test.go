package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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
			var input, shown string
			for _, part := range transcript.Split(string(page)) {
				input, shown = input+part.Input, shown+part.Shown
			}
			if input == "" {
				return
			}
			dir := t.TempDir()
			if path == "README.md" && os.CopyFS(dir, os.DirFS("../shared/data/human")) != nil {
				t.Skip("../shared is absent")
			}
			command := cogpad(t, dir)
			command.Stdin = strings.NewReader(input)
			output, _ := command.CombinedOutput() // a page may show an entry that fails
			want, got := comparableText(shown), comparableText(string(output))
			dots := regexp.MustCompile(`(?m)^ *\\\.\\\.\\\.\n`)
			pattern := dots.ReplaceAllLiteralString(regexp.QuoteMeta(want), `(?:.*\n)*`)
			if !regexp.MustCompile(`^` + pattern + `$`).MatchString(got) {
				t.Errorf("%s", diff.Diff("the page", []byte(want), "cogpad", []byte(got)))
			}
		})
	}
}

var (
	fenced  = regexp.MustCompile("(?ms)^```.*?^```")
	heading = regexp.MustCompile(`(?m)^#+ (.*)`)
	link    = regexp.MustCompile(`\]\(([\w./-]*)(?:#([^)\s]*))?\)`)
)

// prose returns a page without its blocks of code.
func prose(t *testing.T, path string) string {
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return fenced.ReplaceAllString(string(page), "")
}

// anchors names a page's headings as GitHub does: in lower case, with no punctuation, and hyphens for spaces.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`)
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestLinks(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	for _, path := range append(pages, "README.md", "CHANGELOG.md") {
		for _, match := range link.FindAllStringSubmatch(prose(t, path), -1) {
			target, anchor := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s has a broken link: %v", path, err)
			} else if anchor != "" && !slices.Contains(anchors(prose(t, target)), anchor) {
				t.Errorf("%s links to #%s, but %s has no such heading", path, anchor, target)
			}
		}
	}
}
