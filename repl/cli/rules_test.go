package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cogpad/repl/script"
)

// pipe runs the program in a folder, with input on its standard input.
func pipe(t *testing.T, dir, input string, args ...string) (stdout, stderr string) {
	var problems strings.Builder
	command := exec.CommandContext(t.Context(), "cogpad", append(args, "--timeout", "1m")...)
	command.Dir, command.Stdin, command.Stderr = dir, strings.NewReader(input), &problems
	command.Env = append(os.Environ(), "XDG_STATE_HOME="+dir)
	output, _ := command.Output()
	return string(output), problems.String()
}

// eachRule runs a test on each case of the prompt's rules. The cases and their
// expected output are model-written, from the rules in docs/language.md.
func eachRule(t *testing.T, test func(t *testing.T, input, want string)) {
	t.Parallel()
	cases, _ := filepath.Glob(filepath.Join("testdata", "prompt", "*.cog"))
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range cases {
		name := strings.TrimSuffix(path, ".cog")
		t.Run(filepath.Base(name), func(t *testing.T) {
			input, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want, err := os.ReadFile(name + ".out")
			if err != nil {
				t.Fatal(err)
			}
			test(t, string(input), string(want))
		})
	}
}

func TestPromptRules(t *testing.T) {
	eachRule(t, func(t *testing.T, input, want string) {
		dir := t.TempDir()
		got, stderr := pipe(t, dir, input+":save saved.cog\n")
		if got != want || strings.Contains(stderr, "Restored") {
			t.Errorf("got:\n%s\nwant:\n%s\nstandard error:\n%s", got, want, stderr)
		}
		if got, stderr := pipe(t, dir, "", "replay", "saved.cog"); !strings.Contains(got, "with the recorded results") {
			t.Errorf("the saved session does not replay:\n%s%s", got, stderr)
		}
	})
}

func TestACrashChangesNoResult(t *testing.T) {
	eachRule(t, func(t *testing.T, input, want string) {
		entries := script.Split(input)
		var crashing strings.Builder
		for i, entry := range entries {
			if i == len(entries)-1 {
				crashing.WriteString("_ = make([]byte, 1<<40)\n")
			}
			crashing.WriteString(entry.Source + "\n")
		}
		got, stderr := pipe(t, t.TempDir(), crashing.String())
		if got != want || !strings.Contains(stderr, "Restored") || strings.Contains(stderr, "  warning:") {
			t.Errorf("got:\n%s\nwant:\n%s\nstandard error:\n%s", got, want, stderr)
		}
	})
}

func TestLineEnds(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"\r\n", "\r"} {
		dir, source := t.TempDir(), strings.ReplaceAll("// A sum.\nx := 1 +\n2\nx\n", "\n", end)
		if err := os.WriteFile(filepath.Join(dir, "sum.cog"), []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		for _, args := range [][]string{nil, {"run", "sum.cog"}} {
			if got, stderr := pipe(t, dir, source, args...); got != "3\n" {
				t.Errorf("cogpad %q with %q gives %q\n%s", args, end, got, stderr)
			}
		}
	}
}
