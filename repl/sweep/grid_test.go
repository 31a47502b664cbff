package sweep

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
	"cogpad/repl"
)

var parameters = []repl.Parameter{
	{Name: "n", Type: "int"}, {Name: "x", Type: "float64"}, {Name: "word", Type: "string"}, {Name: "on", Type: "bool"},
}

func TestValues(t *testing.T) {
	for arg, want := range map[string][]string{
		"x=0.1:0.3:0.1":       {"0.1", "0.2", "0.3"},
		"x=0:1:0.3":           {"0", "0.3", "0.6", "0.9"},
		"x=1:-1:-1, 2.50":     {"1", "0", "-1", "2.5"},
		"x=1e-8:2e-8:1e-8":    {"1e-08", "2e-08"},
		"n=1:3,010":           {"1", "2", "3", "10"},
		"n=1e3:2e3:1e3":       {"1000", "2000"},
		"on=TRUE,false":       {"true", "false"},
		`word=1:3:1,a\,b, c,`: {"1:3:1", "a,b", " c", ""},
	} {
		if g, err := ParseGrid([]string{arg}, parameters); err != nil || !slices.Equal(g[0].Values, want) {
			t.Errorf("%s: got %q, %v", arg, g, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for args, want := range map[string]string{
		"n=0.5":               `"n" is an int, but was given "0.5"`,
		"n=1:2:0.5":           `"n" is an int, but was given "1.5"`,
		"wrod=a":              `did you mean "word"?`,
		"x=1,1.0":             `the value "1" twice`,
		"x=1 x=2":             "given twice",
		"x=0:1":               "low:high:step",
		"x=0:0.1:1":           "with the step last",
		"x=0:1:0":             "the step is 0",
		"x=1:0:0.1":           "never lead",
		"x=1,":                "with no spaces",
		"x=NaN":               "is a number",
		"x=0:1:1e-200":        "limit",
		"x=0:1e999999999:1":   "three numbers",
		"n=1:1001 x=1:1000:1": "1001000 points",
		"x":                   "expected name=",
	} {
		if _, err := ParseGrid(strings.Fields(args), parameters); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}

func TestRangesStepInDecimal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low, step, n := rapid.IntRange(-5000, 5000).Draw(t, "low"), rapid.IntRange(1, 999).Draw(t, "step"),
			rapid.IntRange(1, 40).Draw(t, "n")
		g, err := ParseGrid([]string{fmt.Sprintf("x=%de-3:%de-3:%de-3", low, low+(n-1)*step, step)}, parameters)
		if err != nil || g.Size() != n {
			t.Fatal(g, err)
		}
		for i, value := range g[0].Values {
			if x, _ := strconv.ParseFloat(value, 64); x != float64(low+i*step)/1000 {
				t.Fatalf("value %d is %s", i, value)
			}
		}
	})
}

func TestOverlapMeansASharedPoint(t *testing.T) {
	shard := rapid.Custom(func(t *rapid.T) Shard {
		n := rapid.IntRange(1, 12).Draw(t, "n")
		return Shard{rapid.IntRange(0, n-1).Draw(t, "k"), n}
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b, shared := shard.Draw(t, "a"), shard.Draw(t, "b"), false
		for point := range 144 {
			shared = shared || point%a.N == a.K && point%b.N == b.K
		}
		if a.overlaps(b) != shared {
			t.Fatalf("overlaps is %v", !shared)
		}
	})
}

func TestShellWordsStayText(t *testing.T) {
	words := []string{
		"", "plain=1,2", "two words", "it's", `$(echo no) "$HOME" \ * ~ ; #`, "`echo no`", "a\r\nb", "größe",
	}
	line := `printf '%s\0'`
	for _, word := range words {
		line += " " + shellWord(word)
	}
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell to read the quoted words:", err)
	}
	if out, err := exec.Command("sh", "-c", line).Output(); string(out) != strings.Join(words, "\x00")+"\x00" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestOptionsThatCogpadSetsAreRefusedHoweverSpelt(t *testing.T) {
	for option, refused := range map[string]bool{
		"--array=1-3": true, "--arr": true, "--ar=1": true, "--wra=ls": true, "-a1": true, "-Wa1": true,
		"--account=lab": false, "--wait": false, "-Jarray": false, "-pa": false, "--arrow": false,
	} {
		if err := (Array{Shards: 2, Options: []string{option}}).Check(); (err != nil) != refused {
			t.Errorf("%s: got %v", option, err)
		}
	}
}

func TestOnlyShardsWithWorkAreSubmitted(t *testing.T) {
	if got := ranges(tasksWithWork([]int{0, 1, 2, 14, 17, 18, 21}, 10)); got != "0-2,4,7-8" {
		t.Errorf("got %s", got)
	}
}

func FuzzParseGrid(f *testing.F) {
	for _, seed := range []string{"x=0:1:0.25", `word=a\,b,c`, "n=1:3,7"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, arg string) {
		g, err := ParseGrid([]string{arg}, parameters)
		if err == nil && (g.Size() < 1 || g.Size() > MostPoints || strings.ContainsAny(g.fileName(0), `/\:`)) {
			t.Errorf("%d points, the first in %q", g.Size(), g.fileName(0))
		}
	})
}
