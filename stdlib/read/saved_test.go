package read

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A tableCase is a file with the table that it must give, as dump spells it, or else a part of the error.
type tableCase struct {
	file, content string // with no content, the file is in testdata
	options       Options
	expected      string
	warning       string
}

func checkTables(t *testing.T, cases []tableCase) {
	t.Helper()
	f := newFolder(t)
	for _, c := range cases {
		content := c.content
		if content == "" {
			content = fixture(c.file)
		}
		got, err := c.options.Table(f.Host, f.write(cmp.Or(c.file, "a.txt"), content))
		warned := strings.Join(f.warnings, "\n")
		switch cause, fails := strings.CutPrefix(c.expected, "error: "); {
		case fails && (err == nil || !strings.Contains(err.Error(), cause)), !fails && err != nil:
			t.Errorf("%s %.200q:\ngot the error %v\nexpected %s", c.file, c.content, err, c.expected)
		case !fails &&
			(dump(got) != c.expected || !strings.Contains(warned, c.warning) || c.warning == "" && warned != ""):
			t.Errorf("%s %.200q:\ngot      %s, warning %q\nexpected %s, warning %q",
				c.file, c.content, dump(got), warned, c.expected, c.warning)
		}
	}
}

func fixture(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

func TestFactorsKeepTheirOrder(t *testing.T) {
	f := newFolder(t)
	got := must(Table(f.Host, f.write("kinds.rds", fixture("kinds.rds"))))
	if levels := fmt.Sprint(must(got.Levels("cue"))); levels != "[None NA]" || got.IsOrdered("word") {
		t.Errorf("got the levels %s, expected R's, [None NA], and no order for plain text", levels)
	}
	got = must(Table(f.Host, f.write("a.json", `{"schema":{"fields":[{"name":"load","type":"any",`+
		`"constraints":{"enum":["low","high"]},"ordered":true}]},"data":[{"load":"high"},{"load":"low"}]}`)))
	if levels := fmt.Sprint(must(got.Levels("load"))); levels != "[low high]" {
		t.Errorf("got the levels %s, expected pandas's, [low high]", levels)
	}
}

// R wrote these files: see testdata/make.R.
func TestFilesOfR(t *testing.T) {
	const kinds = `trial=[1 2 3] n=[7 NaN -9] rt=[512.5 NaN +Inf] ok=bool[1 NaN 0] cue=["None" "" "NA"] ` +
		`word=["größer" "café" ""] day=["2024-03-05" "" "1969-12-31"] at=["2024-07-05 14:07:09.25" "2024-01-05 ` +
		`09:00:00" ""]`
	const trials = `V1=["a" "b" "c"] x=[1 2 4] y=[2 3 9]`
	plain := fixture("kinds-version-2.rds")
	const header, list = "X\n\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00", "\x00\x00\x00\x13"
	checkTables(t, []tableCase{
		{file: "kinds.rds", expected: kinds},
		{file: "kinds-bzip2.rds", expected: kinds},
		{file: "kinds-version-2.rds", expected: kinds},
		{file: "kinds-native.rds", expected: kinds},
		{file: "kinds-xz.RData", expected: kinds},
		{file: "misnamed.rda", content: plain, expected: kinds},
		{file: "altrep.rds",
			expected: `up=[5 6 7] down=[3 2 1] label=["8" "9" "10"] big=["1e+05" "0.3" ""] sorted=[1 2 3.5]`},
		{file: "tibble.rds", warning: `left out, for not holding one number or text in each row: "many"`,
			expected: `id=["9007199254740993" ""] pos.1=[1 2] pos.2=[3 4] inner.a=["x" "y"] one=[1.5 NaN] ` +
				`spss=[1 NaN]`},
		{file: "data-table.rds", expected: `id=["05" "5"] rt=[1 2]`},
		{file: "matrix.rds", expected: `V1=["p1" "p2"] near=[1 2] far=[3 4]`},
		{file: "aggregate.rds", expected: `id=[1 2] rt.1=[2 9] rt.2=[4 9]`},
		{file: "list.rds", expected: `id=["p1" "p1"] rt=[5 6] ok=bool[1 0]`},
		{file: "list.rds",
			options:  Options{Names: []string{"a", "b", "c"}, Missing: []string{"6"}, Text: []string{"c"}},
			expected: `a=["p1" "p1"] b=[5 NaN] c=["true" "false"]`},
		{file: "list.rds", options: Options{LastRow: 1}, expected: "error: Slice"},
		{file: "one-table.RData", expected: trials},
		{file: "three-tables.rda",
			expected: `error: 3 tables, "trials", "study$people", "study$cube"; ` +
				`choose one, as in read.Options{Sheet: "trials"}`},
		{file: "three-tables.rda", options: Options{Sheet: "Trials"}, expected: trials},
		{file: "three-tables.rda", options: Options{Sheet: "study$people"}, expected: "age=[20 31]"},
		{file: "three-tables.rda", options: Options{Sheet: "study$cube"}, expected: "error: 3 dimensions"},
		{file: "three-tables.rda", options: Options{Sheet: "trails"}, expected: `error: did you mean "trials"`},
		{file: "ascii.rds", expected: "error: ascii = TRUE"},
		{file: "a.rds", content: cleanFile, expected: "error: not a file that R"},
		{file: "a.rds", content: plain[:300], expected: "error: damaged"},
		{file: "a.rds", content: fixture("kinds.rds")[:200], expected: "error: cut short"},
		{file: "a.rds", content: header + list + "\x7f\xff\xff\xff", expected: "error: longer than the file"},
		{file: "a.rds", content: header + strings.Repeat(list+"\x00\x00\x00\x01", 5000),
			expected: "error: nested 2000 deep"},
	})
}

// SciPy wrote these files: see testdata/make.py.
func TestFilesOfMATLAB(t *testing.T) {
	const columns = `subject=["Zoë" "Zoë" "Zoë"] n=[7 -3 9] rt=[0.5 NaN 1.25] ok=bool[1 0 1] key=["f" "" "NA"] ` +
		`word=["near" "far" "x"] pos.1=[1 3 5] pos.2=[2 4 6] code=["9007199254740993" "1" "2"]`
	banner := strings.Repeat(" ", 124)
	// MATLAB itself stores small whole doubles as bytes, and text as 16-bit units.
	// This is ab = [1 3; 2 255], big-endian.
	narrow := "\x00\x00\x00\x0e\x00\x00\x00\x30" + "\x00\x00\x00\x06\x00\x00\x00\x08\x00\x00\x00\x06\x00\x00\x00\x00" +
		"\x00\x00\x00\x05\x00\x00\x00\x08\x00\x00\x00\x02\x00\x00\x00\x02" + "\x00\x02\x00\x01ab\x00\x00" +
		"\x00\x04\x00\x02\x01\x02\x03\xff"
	letters := strings.NewReplacer("\x08\x00\x00\x00\x06", "\x08\x00\x00\x00\x04", "\x02\x00\x02\x00\x01",
		"\x01\x00\x02\x00\x01",
		"\x02\x01\x02\x03\xff", "\x04\x00f\x00\xe9").Replace(narrow)
	// An object has its flags, and then the names of itself, its type system and its class.
	const object = "\x00\x00\x00\x0e\x00\x00\x00\x30\x00\x00\x00\x06\x00\x00\x00\x08\x00\x00\x00\x11\x00\x00\x00\x00" +
		"\x00\x01\x00\x01T\x00\x00\x00\x00\x04\x00\x01MCOS\x00\x00\x00\x01\x00\x00\x00\x05table\x00\x00\x00"
	checkTables(t, []tableCase{
		{file: "a.mat", content: banner + "\x01\x00MI" + object, expected: `error: "T" is a MATLAB table`},
		{file: "struct.mat", expected: columns},
		{file: "variables.mat", expected: columns},
		{file: "variables.mat", options: Options{Sheet: "pos"}, expected: "V1=[1 3 5] V2=[2 4 6]"},
		{file: "struct-array.mat", expected: `rt=[0.5 NaN] key=["f" "j"] pos.1=[1 NaN] pos.2=[2 NaN] ok=bool[1 0]`},
		{file: "cells.mat", expected: `id=["p1" "p2" "p3"] rt=[512.5 NaN 498]`},
		{file: "people.mat", expected: `error: 2 tables, "person(:)", "person"`},
		{file: "people.mat", options: Options{Sheet: "person(:)"},
			expected: `person=[1 1 2 2] id=["a" "a" "b" "b"] rt=[5 6 7 8]`},
		{file: "people.mat", options: Options{Sheet: "person"}, expected: `id=["a" "b"]`, warning: `"trials"`},
		{file: "several.mat", expected: `error: "study.results", "study.cube", "links"`},
		{file: "several.mat", options: Options{Sheet: "study.results"}, expected: "V1=[1 0] V2=[0 1]"},
		{file: "several.mat", options: Options{Sheet: "soa"}, expected: "soa=[50 100]"},
		{file: "several.mat", options: Options{Sheet: "links"}, expected: "error: sparse"},
		{file: "a.mat", content: banner + "\x01\x00MI" + narrow, expected: "V1=[1 2] V2=[3 255]"},
		{file: "a.mat", content: banner + "\x01\x00MI" + letters, expected: `ab=["f" "é"]`},
		{file: "a.mat", content: banner + "\x00\x02IM", expected: "error: version 7.3"},
		{file: "a.mat", content: banner + "\x00\x01IM", expected: "error: there is no table"},
		{file: "a.mat", content: cleanFile, expected: "error: not a MATLAB file"},
		{file: "a.mat", content: fixture("struct.mat")[:500], expected: "error: damaged"},
		{file: "a.mat", content: regexp.MustCompile(`(?s).$`).ReplaceAllString(fixture("cells.mat"), "?"),
			expected: "error: checksum"},
	})
}

func TestNpyHeaders(t *testing.T) {
	file := func(version byte, header string) string {
		length := []byte{byte(len(header)), 0, 0, 0}[:min(2*version, 4)]
		return "\x93NUMPY" + string([]byte{version, 0}) + string(length) + header + "\x01\x00\x02\x00"
	}
	cases := []tableCase{
		{file: "records.npy", expected: `id=["é1" "p22"] rt=[512.5 NaN] ok=bool[1 0] key=["f" "j"]`},
		{file: "half.npy", expected: "V1=[1.5 65504] V2=[-2 -Inf] V3=[5.960464477539063e-08 NaN]"},
		{file: "a.npy", content: fixture("half.npy") + fixture("half.npy"), expected: "error: several arrays"},
		{file: "a.npy", content: file(4, "{}"), expected: "error: version 4"},
		{file: "a.npy", content: file(1, strings.Repeat("(", 200)), expected: "error: damaged"},
	}
	for _, header := range []string{
		"{'descr':'<i2','fortran_order':False,'shape':(1,2)}",
		`{"shape": (1L, 2L,), "descr": "<u2", "fortran_order": True}`,
		"{u'descr': u'int16', u'fortran_order': False, u'shape': ( 1 , 2 ) , }  \n",
		" {\n'fortran_order' : False,\t'shape' : (1, 2), 'descr' : '=h'}",
	} {
		for version := byte(1); version <= 3; version++ {
			cases = append(cases, tableCase{file: "a.npy", content: file(version, header), expected: "V1=[1] V2=[2]"})
		}
	}
	checkTables(t, cases)
}
