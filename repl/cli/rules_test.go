package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestPromptRules pipes each case to the program. The cases and their expected
// output are model-written, from the rules in docs/language.md.
func TestPromptRules(t *testing.T) {
	t.Parallel()
	cases, _ := filepath.Glob(filepath.Join("testdata", "prompt", "*.cog"))
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range cases {
		name := strings.TrimSuffix(path, ".cog")
		t.Run(filepath.Base(name), func(t *testing.T) {
			want, err := os.ReadFile(name + ".out")
			if err != nil {
				t.Fatal(err)
			}
			input, err := os.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer input.Close()
			var stderr strings.Builder
			command := exec.CommandContext(t.Context(), "cogpad", "--timeout", "1m")
			command.Dir, command.Stdin, command.Stderr = t.TempDir(), input, &stderr
			command.Env = append(os.Environ(), "XDG_STATE_HOME="+t.TempDir())
			if got, _ := command.Output(); string(got) != string(want) {
				t.Errorf("got:\n%s\nwant:\n%s\nstandard error:\n%s", got, want, &stderr)
			}
			if strings.Contains(stderr.String(), "worker") || strings.Contains(stderr.String(), "Restored") {
				t.Errorf("the worker died:\n%s", &stderr)
			}
		})
	}
}

func TestLineEnds(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"\r\n", "\r"} {
		dir, source := t.TempDir(), strings.ReplaceAll("// A sum.\nx := 1 +\n2\nx\n", "\n", end)
		if err := os.WriteFile(filepath.Join(dir, "sum.cog"), []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		for _, args := range [][]string{nil, {"run", "sum.cog"}} {
			command := exec.CommandContext(t.Context(), "cogpad", args...)
			command.Dir, command.Stdin, command.Env = dir, strings.NewReader(source), []string{"XDG_STATE_HOME=" + dir}
			if got, _ := command.CombinedOutput(); string(got) != "3\n" {
				t.Errorf("cogpad %q with %q gives %q", args, end, got)
			}
		}
	}
}
