package trial

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// outcomes gives each trial as choice/answer@time.
func outcomes(trials []Trial) (list []string) {
	for _, t := range trials {
		list = append(list, fmt.Sprintf("%s/%s@%v", t.Choice, t.Answer(), t.RT))
	}
	return list
}

func TestEveryLayoutGivesTheSameTrials(t *testing.T) {
	table := textTable{
		"kind;said;key;right;ok;bad;a;b;rt",
		"word;word;F;f;1;no;word;non;500",
		"word;Non;j;f;0;yes;word;non;600",
		"non;non ;j;j;1;no;word;non;700",
	}
	keys := map[string]string{"f": "word", "j": "non"}
	for _, c := range []Columns{
		{Answer: "kind", Choice: "said"},
		{Answer: "kind", Choice: "key", Keys: keys},
		{Answer: "right", Choice: "key", Keys: keys, Correct: "ok"},
		{Choice: "key", Keys: keys, Error: "bad"},
		{Answer: "kind", Correct: "ok"},
		{Answer: "kind", Choice: "said", OptionColumns: []string{"b", "a"}},
	} {
		c.RT = "rt"
		trials := must(Import(table, c)).Trials
		prints(t, outcomes(trials), "[word/word@500 non/word@600 non/non@700]")
		prints(t, trials[0].Options(), "[non word]")
	}
	prints(t, outcomes(must(Import(table, Columns{Correct: "ok"})).Trials),
		"[correct/correct@0 error/correct@0 correct/correct@0]")
	prints(t, outcomes(must(Import(table, Columns{RT: "rt"})).Trials), "[response/@500 response/@600 response/@700]")
}

func TestCovariatesAreNumbersOrText(t *testing.T) {
	im := must(Import(textTable{"x;code;font;cue;ok", "1.50;05;bold;left;1", ";05;bold;left;1", "1.50;05;bold;left;0"},
		Columns{Covariates: []string{"x", "code", "font"}, Condition: "cue", Correct: "ok"}))
	first := im.Trials[0]
	prints(t, im, "kept 2 of 3 rows\n  dropped 1: x is missing")
	prints(t, []any{first.Stimulus, first.Number("code"), first.IsNumber("font"),
		first.Stimulus == im.Trials[1].Stimulus},
		"[x 1.5, code 05, font bold, cue left 5 false true]")
}

func TestTheUsualCodesMeanNoResponse(t *testing.T) {
	answered := textTable{"kind;key;ok;rt", "f;f;1;500", "j;f;0;620", "j;j;1;580"}
	byKey := Columns{Answer: "kind", Choice: "key", RT: "rt"}
	declared := Columns{Answer: "kind", Choice: "key", Options: []string{"f", "j"}, RT: "rt"}
	byScore := Columns{Correct: "ok", RT: "rt"}
	for _, line := range []string{
		"f;;0;0", "f;-1;0;-1", "f;None;0;None", "f;0;2;", "f;NA;-1;-999", "f;timeout;timeout;2000", "f;[];2;2000",
		"f;99;9;9999", "f;No Response;0;NaN", "f;miss;0;2000", "f;f;0;99999",
	} {
		for _, c := range []Columns{byKey, declared, byScore} {
			im, err := Import(answered.With(3, line), c)
			if err != nil || im.String() != "kept 3 of 6 rows\n  dropped 3: no response" {
				t.Errorf("%q with %+v gave %v, %v", line, c, im, err)
			}
		}
	}
	byKey.NoResponse = []string{"Space"}
	prints(t, must(Import(answered.With(1, "f;space;0;300"), byKey)).Dropped, "[{no response 1 3}]")
}

func TestCodesThatAreRealResponsesStay(t *testing.T) {
	for _, c := range []Columns{{Choice: "side", RT: "rt"}, {Choice: "side"}, {Choice: "word", RT: "rt"}} {
		if im := must(Import(textTable{"side;word;rt", "1;some;700", "-1;none;500",
			"-1;none;900"}, c)); len(im.Trials) != 3 {
			t.Errorf("%+v gave %v", c, im)
		}
	}
	for _, c := range []Columns{{Correct: "ok", RT: "rt"}, {Correct: "ok"}} {
		refuses(t, `has "-1" in row 1`, func() error {
			return errorOf(Import(textTable{"ok;rt", "1;700", "-1;500"}, c))
		})
	}
	im := must(Import(textTable{"ok;rt", "1;700", "0;999", "0;999"}, Columns{Correct: "ok", RT: "rt"}))
	prints(t, im, "kept 3 of 3 rows")
}

func TestImportedTrialsRememberTheirWindow(t *testing.T) {
	table := textTable{"key;rt", "a;150", "b;500", "a;800", ";1000"}
	for _, c := range []struct {
		columns Columns
		window  Window
		kept    string
	}{
		{Columns{}, Window{MaxRT: 1000}, "[a/@150 b/@500 a/@800]"},
		{Columns{MinRT: 200, MaxRT: 700}, Window{MinRT: 200, MaxRT: 700}, "[b/@500]"},
		{Columns{MinRT: 200, Deadline: 1000, MaxRT: 3000}, Window{MinRT: 200, Deadline: 1000},
			"[b/@500 a/@800 /@1000]"},
		{Columns{Deadline: 700}, Window{Deadline: 700}, "[a/@150 b/@500 /@700 /@700]"},
		{Columns{Deadline: 1000, MaxRT: 600}, Window{MaxRT: 600}, "[a/@150 b/@500]"},
	} {
		c.columns.Choice, c.columns.RT = "key", "rt"
		trials := must(Import(table, c.columns)).Trials
		prints(t, outcomes(trials), c.kept)
		prints(t, trials[0].Window(), fmt.Sprint(c.window))
	}
	prints(t, must(Import(table[:4], Columns{Choice: "key", RT: "rt"})).Trials[0].Window(), "{0 0 0 false}")
}

func TestDoubtfulDataAreNamed(t *testing.T) {
	sound := textTable{"file;who;hand;kind;key;rt"}.With(30, "a.csv;ann;L;f;f;500").With(3, "a.csv;ann;L;j;f;600")
	c := Columns{Participant: "who", Condition: "hand", Answer: "kind", Choice: "key", RT: "rt"}
	for expected, table := range map[string]textTable{
		`participant "bob" (100%)`:             sound.With(15, "b.csv;bob;L;f;j;500"),
		`"ann" in condition "R" (100%)`:        sound.With(15, "a.csv;ann;R;f;j;500"),
		`participant, "ann", as "a.csv" and`:   sound.With(1, "b.csv;ann;L;f;f;500"),
		"dropped 1: an impossible time":        sound.With(1, "a.csv;ann;L;f;f;3600000"),
		"such as 12 ms in row 33":              sound.With(1, "a.csv;ann;L;f;f;12"),
		"check the keys and the instruction":   sound.With(300, "a.csv;ann;L;j;f;500"),
		`participant "bob" has a median time `: sound.With(5, "b.csv;bob;L;f;f;0.5"),
	} {
		if im, err := Import(table, c); !strings.Contains(fmt.Sprint(im, err), expected) {
			t.Errorf("got %v and %v, expected %q", im, err, expected)
		}
	}
	// One who guesses, and one whose sessions are in files named after them, are no cause for doubt.
	fine := sound.With(8, "sub-07_run1.csv;7;L;f;j;500").With(6, "sub-07_run2.csv;7;L;f;f;4000")
	prints(t, must(Import(fine, c)), "kept 47 of 47 rows")
	c.NumberedWithin = "file"
	im := must(Import(sound.With(1, "b.csv;ann;L;f;f;500"), c))
	prints(t, []any{im.Notes, im.Trials[33].Participant}, "[[] b.csv/ann]")
}

func TestWhichFilesShareAnID(t *testing.T) {
	for files, shared := range map[string]bool{
		"north/s01.csv south/s01.csv":         true,
		"lab1.csv lab2.csv":                   true,
		"s01_day1.csv s01_day2.csv":           false,
		"sub-s1/a/rt.tsv sub-s1/b/rt.tsv":     false,
		"cat.png dog.png cat.png giraffe.png": false,
	} {
		table := textTable{"file;who;ok"}
		for file := range strings.FieldsSeq(files) {
			table = table.With(1, file+";s01;1")
		}
		if notes := must(Import(table, Columns{Participant: "who", Correct: "ok"})).Notes; (notes != nil) != shared {
			t.Errorf("%s gave %q", files, notes)
		}
	}
}

func TestAHardTaskIsNoReversal(t *testing.T) {
	ann, c := textTable{"who;ok"}.With(40, "ann;0").With(8, "ann;1"), Columns{Participant: "who", Correct: "ok"}
	prints(t, len(must(Import(ann.With(9, "bob;0").With(9, "bob;1"), c)).Notes), "0")
	prints(t, len(must(Import(ann.With(20, "bob;1"), c)).Notes), "1")
}

func TestBadImports(t *testing.T) {
	table := textTable{"kind;key;said;ok;x;rt", "a;f;a;1;1;500", "b;j;c;0;inf;600", "c;j;c;0;1;600"}
	for expected, c := range map[string]Columns{
		"name a column for the outcome": {},
		"say in Keys":                   {Answer: "kind", Choice: "key"},
		"disagree in row 2":             {Answer: "kind", Choice: "said", Correct: "ok"},
		"without just two options":      {Answer: "kind", Correct: "ok"},
		"list it in NoResponse":         {Choice: "said", Options: []string{"a", "b"}},
		"a finite number":               {Correct: "ok", Covariates: []string{"x"}},
		"no right answer for Drop":      {Choice: "key", DropErrors: true},
		"looks like seconds":            {Choice: "key", RT: "rt", Deadline: 2},
		"no column says which":          {Answer: "kind", RT: "rt"},
		`two options are named "a"`:     {Choice: "said", Options: []string{"a", "a"}},
	} {
		refuses(t, expected, func() error { return errorOf(Import(table, c)) })
	}
}

func TestALearnerAlsoMeetsTheTrialsThatWereLeftOut(t *testing.T) {
	table := textTable{"who;key;rt", "ann;a;100", "bob;a;500", "ann;;", "ann;b;700", "bob;b;900"}
	trials := must(Import(table, Columns{Participant: "who", Choice: "key", RT: "rt", MinRT: 200})).Trials
	var seen []float64
	Follow(must(Trim(trials, Window{MinRT: 600})),
		func(_ int, t Trial) { seen = append(seen, t.Memory("count", 1)[0]) },
		func(_ int, t Trial) { t.Memory("count", 1)[0]++ })
	prints(t, seen, "[2 1]")
}

func TestStimuliFromATable(t *testing.T) {
	table := textTable{"list;word;kind", "1;cat;word", "1;tac;non", "2;;non"}
	c := Columns{Covariates: []string{"word"}, Answer: "kind"}
	refuses(t, "row 2 (counting from 0) makes no stimulus", func() error { return errorOf(Stimuli(table, c)) })
	c.Where = map[string]string{"list": "1"}
	got := must(Stimuli(table, c))
	if len(got) != 2 || got[1].Answer() != "non" || !slices.Equal(got[1].Options(), []string{"non", "word"}) {
		t.Errorf("got %v", got)
	}
}
