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
