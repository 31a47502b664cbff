package prompt

import (
	"strings"
	"testing"
)

func TestHabits(t *testing.T) {
	for typed, want := range map[string]string{
		"exit()": ":quit", "q()": ":quit", "?mat.Dense": ":doc mat.Dense", "compare?": ":doc compare",
		"??welford": ":find welford", "ls()": ":vars", "!ls": "Glob", "getwd()": ":allow",
		":cd ..": ":allow FOLDER", "%run a b.cog": ":load a b.cog",
		`source("a.cog")`: ":load a.cog", "%timeit f(2)": ":time f(2)", "@time f()": ":time f()",
		"cogpad run a.cog": "shell",
		"q":                "", "dir": "", "timer(1)": "", "exit(1); x": "",
		"run := nothing": "", "cd := nothing": "", "run + 1": "", "time + 1": "",
	} {
		if got := habitHint(typed); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q gets %q, want %q", typed, got, want)
		}
	}
}
