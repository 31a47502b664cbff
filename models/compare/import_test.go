package compare

import (
	"slices"
	"testing"

	"cogpad/models/internal/tabletest"
	"cogpad/models/trial"
)

type textTable = tabletest.Table

func TestImportAccountsForEveryRow(t *testing.T) {
	got := must(Import(textTable{
		"who;block;hand;a;b;ok;rt",
		"ann;1.0;L;2;7;1;1.001",
		"ann;0;L;2;7;1;0.5",
		"ann;1;L;;7;1;0.5",
		"ann;1;L;7;7;1;0.5",
		";1;L;2;7;1;0.5",
		"ann;1;L;2;7;0;",
		"ann;1;L;2;7;1;-0.3",
		"ann;1;L;2;7;1;1.0009",
		"ann;1;L;2;7;1;2.1",
		"ann;1;L;2;7;0;1.5",
		"bob ;01;R;9;1;1;2",
	}, Columns{
		Left: "a", Right: "b", Correct: "ok", RT: "rt", Unit: Seconds, Goal: Smaller, Participant: "who",
		Condition: "hand", CrossedWith: []string{"a"},
		Where: map[string]string{"block": "1"}, MinRT: 1001, MaxRT: 2000, DropErrors: true,
	}))
	window := mark(trial.Window{MinRT: 1001, MaxRT: 2000, CorrectOnly: true})
	want := []Trial{
		{"ann", "L, 2", Smaller, Pair{2, 7}, Response{Left, 1001}, window},
		{"bob", "R, 9", Smaller, Pair{9, 1}, Response{Right, 2000}, window},
	}
	if !slices.Equal(got.Trials, want) {
		t.Errorf("got %v, want %v", got.Trials, want)
	}
	for i, reason := range []string{`block is not "1"`, "a number is missing", "the numbers are equal",
		"who is missing", "no response",
		"the time is negative or infinite", "faster than 1001 ms", "slower than 2000 ms", "a wrong response"} {
		if want := (Drop{Reason: reason, Rows: 1, First: i + 1}); got.Dropped[i] != want {
			t.Errorf("got %v, want %v", got.Dropped[i], want)
		}
	}
}

func TestImportReadsTheSameTrialFromEveryLayout(t *testing.T) {
	table := textTable{"n;both;code;ok;bad;key;side;rt", "3;3 | 5;01;0;1;D;left;480"}
	for _, c := range []Columns{
		{Pair: "both", Correct: "ok"},
		{Number: "n", Standard: 5, Error: "bad"},
		{Number: "code", Recode: map[string]float64{"1": 3}, Standard: 5, Choice: "key", LeftKey: "d", RightKey: "k"},
		{Pair: "both", Choice: "side"},
	} {
		c.RT = "rt"
		if got := must(Import(table, c)).Trials; !slices.Equal(got, trialsOf(Pair{3, 5}, Left, 480)) {
			t.Errorf("%+v gave %v", c, got)
		}
	}
}

func TestPairsInOneCell(t *testing.T) {
	read := func(cell string) (Imported, error) {
		return Import(textTable{"p;ok", cell + ";1"}, Columns{Pair: "p", Correct: "ok"})
	}
	for cell, want := range map[string]Pair{
		"2 | 7": {2, 7}, "2-7": {2, 7}, "2 - 7": {2, 7}, "2–7": {2, 7}, "12_7": {12, 7}, "(2, 7)": {2, 7}, "2 vs. " +
			"7": {2, 7},
		"2\u00a07": {2, 7}, "-2 | -7": {-2, -7}, "2 | −7": {2, -7}, "2.5/.75": {2.5, 0.75},
	} {
		if got, err := read(cell); err != nil || got.Trials[0].Pair != want {
			t.Errorf("%q gave %v, %v", cell, got.Trials, err)
		}
	}
	for _, cell := range []string{"27", "2.7", "2,5 | 7", "1/2 | 3/4", "two | 7"} {
		refuses(t, "expected two numbers", func() error { return errorOf(read(cell)) })
	}
}

func TestBadImports(t *testing.T) {
	table := textTable{"a;b;ok;s;ms;task", "2;7;1;0.5;500;test"}
	for want, change := range map[string]func(*Columns){
		"in one way":                       func(c *Columns) { c.Right = "" },
		"one column for the outcome":       func(c *Columns) { c.Error = "ok" },
		`no column "x"`:                    func(c *Columns) { c.Participant = "x" },
		"read as milliseconds, most":       func(c *Columns) { c.RT = "s" },
		"read as seconds, most":            func(c *Columns) { c.Unit = Seconds },
		"look like seconds":                func(c *Columns) { c.RT, c.Unit, c.MinRT = "s", Seconds, 0.2 },
		`did you mean "test"?`:             func(c *Columns) { c.Where = map[string]string{"task": "tset"} },
		`has "7" in row 0`:                 func(c *Columns) { c.Correct = "b" },
		`expected one of ["left" "right"]`: func(c *Columns) { c.Correct, c.Choice = "", "task" },
		"a key of Recode":                  func(c *Columns) { c.Recode = map[string]float64{"2": 1} },
		"set Standard":                     func(c *Columns) { c.Left, c.Right, c.Number = "", "", "a" },
		"dropped 1: slower than 400 ms":    func(c *Columns) { c.MaxRT = 400 },
	} {
		c := Columns{Left: "a", Right: "b", Correct: "ok", RT: "ms"}
		change(&c)
		refuses(t, want, func() error { return errorOf(Import(table, c)) })
	}
}

func TestWhereRefusesASecondSpelling(t *testing.T) {
	for _, cell := range []string{"Test", "test."} {
		refuses(t, `expected one spelling of "test"`, func() error {
			return errorOf(Import(textTable{"p;ok;task", "2|7;1;test", "2|7;1;" + cell}, Columns{Pair: "p",
				Correct: "ok", Where: map[string]string{"task": "test"}}))
		})
	}
}

func TestImportReadsWordsAndIgnoresOtherTasks(t *testing.T) {
	table := textTable{
		"task;a;b;ok;bad;said;rt",
		"words;cat;dog;maybe;?;?;slow",
		"digits;3;5;Yes;no;Correct;480",
		"digits;3;5;no;TRUE;incorrect;520",
		"digits;3;5;;;;600",
	}
	want := slices.Concat(trialsOf(Pair{3, 5}, Right, 480), trialsOf(Pair{3, 5}, Left, 520))
	for i := range want {
		want[i].window = mark(trial.Window{MaxRT: 600}) // the time that is logged for no response
	}
	for _, c := range []Columns{{Correct: "ok"}, {Error: "bad"}, {Correct: "said"}, {Error: "said"}} {
		c.Left, c.Right, c.RT, c.Where = "a", "b", "rt", map[string]string{"task": "digits"}
		if got := must(Import(table, c)).Trials; !slices.Equal(got, want) {
			t.Errorf("%+v gave %v", c, got)
		}
		c.Where["task"] = "words"
		refuses(t, `column "a" has "cat" in row 0`, func() error { return errorOf(Import(table, c)) })
	}
}
