package read

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"cogpad/stdlib/read/internal/grid"
)

const (
	cleanFile  = "id,cond,rt\n1,near,0.51\n2,far,NA\n3,near,1.25\n"
	cleanTable = `id=[1 2 3] cond=["near" "far" "near"] rt=[0.51 NaN 1.25]`
)

func swap(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanFile) }

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := must(unicode.UTF16(unicode.LittleEndian,
		unicode.UseBOM).NewEncoder().String(swap(",", "\t", "\n", "\r\n")))
	f := newFolder(t)
	for name, content := range map[string]string{
		"clean":                   cleanFile,
		"byte-order mark":         "\ufeff" + cleanFile,
		"UTF-16":                  utf16,
		"CRLF":                    swap("\n", "\r\n"),
		"CR":                      swap("\n", "\r"),
		"Python's doubled CR":     swap("\n", "\r\r\n"),
		"no last line end":        strings.TrimSpace(cleanFile),
		"tabs":                    swap(",", "\t"),
		"bars":                    swap(",", "|"),
		"spaces":                  swap(",", "   ", "\n", " \n  "),
		"aligned with tabs":       "id\tcond\t\trt\n1\tnear\t0.51\n2\t\tfar\t\t\tNA\n3\tnear\t1.25\n",
		"space after comma":       swap(",", ", "),
		"semicolons":              swap(",", ";"),
		"German Excel":            swap(",", ";", ".", ",", "NA", "#NV"),
		"decimal commas and tabs": swap(",", "\t", ".", ","),
		"decimal commas, spaces":  swap(",", " ", ".", ","),
		"quoted decimal commas":   swap("0.51", `"0,51"`, "1.25", `"1,25"`),
		"Excel's sep line":        "sep=;\n" + swap(",", ";"),
		"all quoted":              strings.TrimSuffix(`"`+swap(",", `","`, "\n", "\"\n\""), `"`),
		"trailing separators":     swap("\n", ",\n"),
		"trailing on data only":   "id,cond,rt\n1,near,0.51,\n2,far,NA,\n3,near,1.25,\n",
		"empty first column":      "," + swap("\n", "\n,"),
		"empty rows":              swap("51\n", "51\n\n,,\n  \n") + ",,\n\n",
		"comments": "# an \"odd, comment\n#id,x,y\n" +
			swap("51\n", "51\n# paused, then, resumed\n#9,far,0.1\n"),
		"MATLAB's comments": "% made by run.m\n% " + swap(",", " ", "51\n", "51\n% paused 2\n"),
		"slashed comments":  "// day 1\n" + swap("51\n", "51\n// paused\n"),
		"underlined":        swap(",", "  ", "rt\n", "rt\n--  ----  ====\n"),
		"Markdown": "| id | cond | rt |\n|---:|:---|---|\n| 1 | near | 0.51 |\n| 2 | far | NA |\n" +
			"| 3 | near | 1.25 |\n",
		"NumPy's header":        "# " + swap(",", " "),
		"title":                 "Experiment 1\n" + cleanFile,
		"title with a comma":    "Experiment 1, day 2\n\n" + cleanFile,
		"title padded by Excel": "Experiment 1,,\n,,\n" + cleanFile,
		"details above":         "Date,2024\nRoom,B\n" + cleanFile,
		"padded details above":  "Date,2024,\nRoom,B,\n" + cleanFile,
		"wider table above":     "a,b,c,d,e\nx,y,1,2,3\n\n" + cleanFile,
		"narrower table above":  "age,sex\n20,f\n\n" + cleanFile,
		"group names above":     "Design,,Result\n" + cleanFile,
		"repeated group names":  "Design,Design,Result\n" + cleanFile,
		"units":                 swap("rt\n", "rt\n,,(s)\n"),
		"no units":              swap("rt\n", "rt\n-,-,-\n"),
		"code fence":            "```csv\n" + cleanFile + "```\n",
		"files appended":        swap("NA\n", "NA\n\ufeffid,cond,rt\n"),
		"None":                  swap("NA", "None"),
		"NaN":                   swap("NA", "NaN"),
		"empty":                 swap("NA", ""),
		"exponents":             swap("0.51", "5.1E-01"),
		"SPSS":                  swap("NA", " ", "0.51", ".51"),
		"SPSS, German":          swap(",", ";", "NA", " ", "0.51", ",51", "1.25", "1,25"),
		"SPSS through Excel":    swap("NA", "#NULL!"),
		"Stata and SAS":         swap("NA", "."),
		"jsPsych":               swap("NA", `"null"`),
		"OpenSesame":            swap("NA", "undefined"),
		"PsychoPy's lists":      swap("0.51", "[0.51]", "NA", "[]"),
		"PsychoPy's notes":      cleanFile + "\nextraInfo\nparticipant,7\n",
		"Gorilla":               cleanFile + "END OF FILE,,\n",
		"types above the names": "INTEGER\tSTRING\tSTRING\n" + swap(",", "\t"),
		"E-DataAid":             "C:\\lab\\run 1.emrg2\n" + swap(",", "\t", "NA", "NULL"),
		"Qualtrics": swap("rt\n", "rt\nResponse ID,\"Which,\nif any?\",Time\n"+
			`"{""ImportId"":""a""}","{""ImportId"":""b""}","{""ImportId"":""c""}"`+"\n"),
		"JSON records": `[{"id":1,"cond":"near","rt":0.51},{"id":2,"cond":"far","rt":null},` +
			`{"rt":1.25,"id":3,"cond":"near"}]`,
		"JSON lines": `{"id":1,"cond":"near","rt":0.51}` + "\n" + `{"id":2,"cond":"far"}` + "\n" +
			`{"id":3,"cond":"near","rt":"1.25"}`,
		"JSON in a wrapper": `{"trials":[{"id":1,"cond":"near","rt":0.51},{"id":2,"cond":"far"},` +
			`{"id":3,"cond":"near","rt":1.25}]}`,
		"JSON with Python's NaN": `{"id":[1,2,3],"cond":["near","far","near"],"rt":[0.51,NaN,1.25]}`,
		"pandas's split JSON": `{"columns":["id","cond","rt"],"index":[0,1,2],` +
			`"data":[[1,"near",0.51],[2,"far",null],[3,"near",1.25]]}`,
		"pandas's JSON by index": `{"0":{"id":1,"cond":"near","rt":0.51},` +
			`"1":{"id":2,"cond":"far","rt":null},"2":{"id":3,"cond":"near","rt":1.25}}`,
		"JSON columns": `{"id":[1,2,3],"cond":["near","far","near"],"rt":[0.51,null,1.25]}`,
		"JSON as pandas writes it": `{"id":{"0":1,"1":2,"2":3},"cond":{"0":"near","1":"far","2":"near"},` +
			`"rt":{"0":0.51,"1":null,"2":1.25}}`,
	} {
		for _, file := range []string{"data.csv", "data.txt"} {
			if got, err := Table(f.Host, f.write(file, content)); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if dump(got) != cleanTable || len(f.warnings) > 0 {
				t.Errorf("%s in %s: got %s, with warnings %q", name, file, dump(got), f.warnings)
			}
		}
	}
}

func TestLayouts(t *testing.T) {
	f := newFolder(t)
	for _, test := range []struct {
		name, content string
		options       Options
		want, warning string
	}{
		{name: "no header", content: "1 04282\n2 00542\n", want: "V1=[1 2] V2=[4282 542]"},
		{
			name: "no header, with words", content: "p1,510,620\np2,480,600\n",
			want: `V1=["p1" "p2"] V2=[510 480] V3=[620 600]`,
		},
		{
			name: "no header, first value missing", content: "p1,NA\np2,480\np3,500\n",
			want: `V1=["p1" "p2" "p3"] V2=[NaN 480 500]`,
		},
		{name: "no header, decimal commas", content: "1,5;2,5\n3,5;4\n", want: "V1=[1.5 3.5] V2=[2.5 4]"},
		{
			name: "no header, sparse first row", content: "1,,,\n2,5,6,7\n3,5,6,8\n",
			want: "V1=[1 2 3] V2=[NaN 5 5] V3=[NaN 6 6] V4=[NaN 7 8]",
		},
		{name: "no rows", content: "id,rt\n", want: "id=[] rt=[]"},
		{name: "one row", content: "id,rt\n1,2\n", want: "id=[1] rt=[2]"},
		{name: "one column", content: "rt\n1.5\n\"\"\n2\n", want: "rt=[1.5 NaN 2]"},
		{name: "one column of decimal commas", content: "rt\n0,5\n0,25\n", want: "rt=[0.5 0.25]"},
		{
			name: "one column with spaces", content: "name\nAda Byron\nAlan Turing\n",
			want: `name=["Ada Byron" "Alan Turing"]`,
		},
		{name: "one column of pairs", content: "problem\n2 | 1\n8 | 6\n", want: `problem=["2 | 1" "8 | 6"]`},
		{
			name: "only words", content: "prime,target\ncat,dog\nsun,moon\n",
			want: `prime=["cat" "sun"] target=["dog" "moon"]`,
		},
		{
			name: "numbered columns", content: "subject,100,200\na,510,520\nb,480,470\n",
			want: `subject=["a" "b"] 100=[510 480] 200=[520 470]`,
		},
		{name: "# as a name", content: "#,word\n1,cat\n2,dog\n", want: `#=[1 2] word=["cat" "dog"]`},
		{
			name: "colours are no comments", content: "ink,rt\n#FF0000,5\nred,6\n#00FF00,7\n",
			want: `ink=["#FF0000" "red" "#00FF00"] rt=[5 6 7]`,
		},
		{name: "#N/A is no comment", content: "a,b\n1,2\n#N/A,3\n4,5\n", want: "a=[1 NaN 4] b=[2 3 5]"},
		{
			name: "R's write.csv", content: "\"\",\"x\",\"y\"\n\"1\",\"NA\",TRUE\n\"2\",NA,FALSE\n\"3\",\"b\",NA\n",
			want: `V1=[1 2 3] x=["NA" "" "b"] y=bool[1 0 NaN]`,
		},
		{
			name: "R's write.table", content: "\"x\" \"y\"\n\"1\" \"say \\\"hi\\\"\" 1.5\n\"2\" \"b c\" NA\n",
			want: `V1=[1 2] x=["say \"hi\"" "b c"] y=[1.5 NaN]`,
		},
		{
			name: "R's write.table, unquoted", content: "x\ty\n1\ta\t1.5\n2\tb\t3\n",
			want: `V1=[1 2] x=["a" "b"] y=[1.5 3]`,
		},
		{name: "pandas", content: ",rt,ok\n0,inf,True\n1,,False\n", want: "V1=[0 1] rt=[+Inf NaN] ok=bool[1 0]"},
		{
			name: "pandas's two levels", content: ",,rt,rt\n,,mean,count\nid,cond,,\n1,a,512.5,1\n1,b,,0\n",
			want: `id=[1 1] cond=["a" "b"] rt.mean=[512.5 NaN] rt.count=[1 0]`,
		},
		{
			name: "pandas's pivot", content: ",rt,rt,ok,ok\nsoa,50,200,50,200\nid,,,,\np1,510,480,1,0\n",
			want: `id=["p1"] rt.50=[510] rt.200=[480] ok.50=[1] ok.200=[0]`,
		},
		{
			name: "an empty row is no index", content: ",a,b\nx,1,2\ny,,\nz,3,4\n",
			want: `V1=["x" "y" "z"] a=[1 NaN 3] b=[2 NaN 4]`,
		},
		{name: "R's matrix", content: "\"V1\" \"V2\"\n\"1\" 5 7\n\"2\" 6 8\n", want: "V1.2=[1 2] V1=[5 6] V2=[7 8]"},
		{
			name: "BIDS", content: "onset\ttype\trt\n1.2\tgo\tn/a\n5.6\tn/a\tn/a\n",
			want: `onset=[1.2 5.6] type=["go" ""] rt=[NaN NaN]`,
		},
		{name: "French Excel", content: "rt;ok\n1\u202f234,5;VRAI\n−2,5;FAUX\n", want: "rt=[1234.5 -2.5] ok=bool[1 0]"},
		{name: "German thousands", content: "rt;p\n1.234;0,5\n987;0,25\n", want: "rt=[1234 987] p=[0.5 0.25]"},
		{name: "Swiss thousands", content: "rt;p\n1'234.5;0.5\n987;0.25\n", want: "rt=[1234.5 987] p=[0.5 0.25]"},
		{name: "English thousands", content: "rt,p\n\"1,234\",0.5\n987,0.25\n", want: "rt=[1234 987] p=[0.5 0.25]"},
		{name: "lists of choices", content: "id,q\n1,\"1,3\"\n2,\"2,4\"\n", want: `id=[1 2] q=["1,3" "2,4"]`},
		{
			name: "labels that Go would parse", content: "a,b,c,n\n1_2,0x10,2 100,1\n3_4,0x11,3 100,2\n",
			want: `a=["1_2" "3_4"] b=["0x10" "0x11"] c=["2 100" "3 100"] n=[1 2]`,
		},
		{
			name: "long identifiers", content: "id,n\n9007199254740993,1\n9007199254740992,2\n",
			want: `id=["9007199254740993" "9007199254740992"] n=[1 2]`,
		},
		{
			name: "none is a condition", content: "cue,n\nnone,1\nnull,2\nvalid,3\n",
			want: `cue=["none" "null" "valid"] n=[1 2 3]`,
		},
		{
			name: "quotes within cells", content: "a,n\n5\" disk,1\n\"yes\" or no,2\n\"x\r\n\"\"y\"\"\",3\n",
			want: `a=["5\" disk" "\"yes\" or no" "x\n\"y\""] n=[1 2 3]`,
		},
		{name: "accents", content: "a,n\ne\u0301,1\né,2\n", want: `a=["é" "é"] n=[1 2]`},
		{
			name: "a bad first row is no header", content: "id,rt\np1,slow\np2,500\np3,510\n",
			want: `id=["p1" "p2" "p3"] rt=["slow" "500" "510"]`,
		},
		{
			name: "short rows", content: "a,b,c\n1,2,3\n4,5\n6,7,8\n", want: "a=[1 4 6] b=[2 5 7] c=[3 NaN 8]",
			warning: "data.txt:3: this row has fewer than 3 cells",
		},
		{
			name: "same name twice", content: "rt,rt,rt.2\n1,2,3\n", want: "rt=[1] rt.3=[2] rt.2=[3]",
			warning: `the later one is "rt.3"`,
		},
		{
			name: "totals", content: "id,rt\na,1\nb,2\nTotal,3\n",
			want: `id=["a" "b" "Total"] rt=[1 2 3]`, warning: `data.txt:4: this row is labelled "Total"`,
		},
		{
			name: "several summaries", content: "id,c,rt\n1,a,1\n2,b,3\n,Mean:,2\n,N,2\n",
			want: `id=[1 2 NaN NaN] c=["a" "b" "Mean:" "N"] rt=[1 3 2 2]`, warning: "LastRow: 3",
		},
		{
			name: "a bare mean", content: "id,rt\n1,1\n2,3\n\n,2\n", want: "id=[1 2 NaN] rt=[1 3 2]",
			warning: "data.txt:5: this row has numbers but no first cell",
		},
		{
			name: "a note", content: "id,rt\n1,1\n2,3\nRT in s,\n",
			want: `id=["1" "2" "RT in s"] rt=[1 3 NaN]`, warning: "LastRow: 3",
		},
		{
			name: "sum is a condition", content: "op,rt\nsum,1\nproduct,3\nsum,2\n",
			want: `op=["sum" "product" "sum"] rt=[1 3 2]`,
		},
		{
			name: "LastRow", content: "id,rt\n1,1\n2,3\n\nc,n,mean\n\"a,1,2\n",
			options: Options{LastRow: 4}, want: "id=[1 2] rt=[1 3]",
		},
		{
			name: "SoSci's labels", content: "CASE\tA1\nInterview\tAge: years\n1\t23\n2\t31\n",
			want: "CASE=[1 2] A1=[23 31]", warning: "data.txt:2: this row has words over every column",
		},
		{
			name:    "padded cells with spaces",
			content: "Trial no  cond       rt\n1         very near  5\n2         far        6\n",
			want:    `Trial no=[1 2] cond=["very near" "far"] rt=[5 6]`,
		},
		{name: "% starts a name", content: "% correct,n\n85,1\n90,2\n", want: "% correct=[85 90] n=[1 2]"},
		{
			name: "stray quotes", content: "key\trt\n\"\t1\n\"\t2\nb\t3\n",
			want: `key=["\t1\n" "b"] rt=[2 3]`, warning: "data.txt:2: a quoted cell runs over",
		},
		{name: "Decimal", content: "a;b\n1,234;1\n", options: Options{Decimal: ","}, want: "a=[1.234] b=[1]"},
		{
			name: "Decimal point", content: "a;b\n1,234;1.234\n",
			options: Options{Decimal: "."}, want: "a=[1234] b=[1.234]",
		},
		{name: "Separator", content: "a:b\n1:2\n", options: Options{Separator: ":"}, want: "a=[1] b=[2]"},
		{
			name: "Header and FirstRow", content: "\"odd\n1,2\nx,y\n3,4\n",
			options: Options{Header: 2, FirstRow: 4}, want: "1=[3] 2=[4]",
		},
		{
			name: "NoHeader and Names", content: "a,b\nc,d\n",
			options: Options{NoHeader: true, Names: []string{"x", "y"}}, want: `x=["a" "c"] y=["b" "d"]`,
		},
		{
			name: "Missing", content: "a,b\n-999,?\n-999.00,2\n1,3\n",
			options: Options{Missing: []string{"-999", "?"}}, want: "a=[NaN NaN 1] b=[NaN 2 3]",
		},
		{
			name: "Text", content: "v,cue\n1.10,None\n1.1,Left\n",
			options: Options{Text: []string{"V", "cue"}}, want: `v=["1.10" "1.1"] cue=["None" "Left"]`,
		},
		{
			name: "Encoding", content: "a,n\ngr\xf6\xdfer,1\n",
			options: Options{Encoding: "windows-1252"}, want: `a=["größer"] n=[1]`,
		},
		{
			name:    "E-Prime's log",
			content: ePrimeLog,
			want: `Procedure=["Trial" "Trial" "Trial"] Stim.RT=[512 NaN 498] ` +
				`Procedure[Block]=["Practice" "Practice" ""] Subject=[7 7 7]`,
			warning: "data.txt:27: the log ends inside",
		},
	} {
		got, err := test.options.Table(f.Host, f.write("data.txt", test.content))
		if err != nil {
			t.Errorf("%s: %v", test.name, err)
			continue
		}
		if warned := strings.Join(f.warnings, "\n"); dump(got) != test.want ||
			!strings.Contains(warned, test.warning) || test.warning == "" && warned != "" {
			t.Errorf("%s:\n got %s, warning %q\nexpected %s, warning %q",
				test.name, dump(got), warned, test.want, test.warning)
		}
	}
}

// The session ended early: its last block was never logged.
const ePrimeLog = `*** Header Start ***
LevelName: Session
LevelName: Block
LevelName: Trial
Subject: 7
*** Header End ***
		Level: 3
		*** LogFrame Start ***
		Procedure: Trial
		Stim.RT: 512
		*** LogFrame End ***
		Level: 3
		*** LogFrame Start ***
		Procedure: Trial
		Stim.RT:
		*** LogFrame End ***
	Level: 2
	*** LogFrame Start ***
	Procedure: Practice
	*** LogFrame End ***
		Level: 3
		*** LogFrame Start ***
		Procedure: Trial
		Stim.RT: 498
		*** LogFrame End ***
		Level: 3
		*** LogFrame Start ***
		Procedure: Tr`

func TestMessagesNameTheCause(t *testing.T) {
	f := newFolder(t)
	for _, test := range []struct {
		file, content string
		options       Options
		want          []string
	}{
		{"a.csv", "", Options{}, []string{"a.csv", "no rows"}},
		{"a.csv", "id,rt\n1,500\n2,5OO\n3,510\n",
			Options{}, []string{`a.csv:3: column "rt" holds "5OO", expected a number`}},
		{"a.csv", "id;rt\n1;0,5\n2;#DIV/0!\n3;0,7\n", Options{}, []string{`a.csv:3: column "rt" holds "#DIV/0!"`}},
		{"a.csv", "id,rt\n\"a\nb\",1\nc,-\nd,2\n", Options{}, []string{"a.csv:4", "Options{Missing"}},
		{"a.csv", "id;rt\n1;1,234\n2;987\n", Options{}, []string{"a.csv:2", "thousands", "Options{Decimal"}},
		{"a.csv", "id;rt\n1;1.234\n2;987\n", Options{}, []string{"a.csv:2", "thousands", "Options{Decimal"}},
		{"a.csv", "id,rt\n1,\"1,234\"\n2,987\n", Options{}, []string{"a.csv:2", "thousands"}},
		{"a.csv", "id;rt\n1;0,5\n2;0.6\n3;0,7\n", Options{}, []string{"a.csv:3", `"0.6"`}},
		{"a.csv", "id,rt\n1,0,53\n2,0,61\n", Options{}, []string{"a.csv:2", "3 cells", "2 columns", "decimal"}},
		{"a.csv", "id,rt\n1,5\n2,6,7,8,9,10,11\n", Options{}, []string{"a.csv:3", "7 cells"}},
		{"a.csv", "who,rt\nann,fast,very\nbob,slow\ncy,slow\n", Options{}, []string{"a.csv:2", "3 cells"}},
		{"a.txt", "id x rt\n1 2 3\n4 5\n6 7 8\n", Options{}, []string{"a.txt:3", "write NA"}},
		{"a.csv", "id,rt\n1,5\n\"2,6\n3,7\n", Options{}, []string{"a.csv:3", "not closed"}},
		{"a.csv", "1,31,slow\n2,54,500\n3,56,510\n", Options{}, []string{"a.csv:1", "Header: 1", "NoHeader"}},
		{"a.csv", "0,1,2\n0.5,0.6,0.7\n0.1,0.2,0.3\n", Options{}, []string{"a.csv:1", "Header: 1"}},
		{"a.csv", "age,iq\n20,100\n\nid,rt\n1,500\n2,510\n3,520\n",
			Options{}, []string{"a.csv:4", "second table", "Header: 4"}},
		{"a.csv", "id,rt\n1,5\n2,6\n3,7\n4,8\n5,9\n6,9\n\ncond,n,mean\na,3,7\n",
			Options{}, []string{"a.csv:9", "second table", "LastRow: 8", "Header: 9"}},
		{"a.csv", "id,rt\n1,500\n2,510\nrt,id\n520,3\n530,4\n540,5\n", Options{}, []string{"a.csv:4", "second table"}},
		{"a.csv", "who,age,sex,hand\na,20,f,r\nb,21,m,r\nc,22,m,l\nd,23,f,r\ne,23,m,r\n\nid,cond,rt\n1,a,500\n" +
			"2,b,510\n", Options{}, []string{"a.csv:8", "second table"}},
		{"a.csv", ",2,4,8\n1,500,510,520\n2,480,470,460\n", Options{}, []string{"a.csv:1", "Header: 1", "NoHeader"}},
		{"a.csv", "p;rt\n0.5;1.250\n0.25;980\n", Options{}, []string{"a.csv:2", "thousands"}},
		{"a.csv", "p;rt\n0.5;1.250\n0.25;98\n", Options{}, []string{"a.csv:2", "thousands"}},
		{"a.txt", "Trial\tRT\nName\tTime\nt1\t512\nt2\t612\n", Options{}, []string{"a.txt:2", "FirstRow"}},
		{"a.csv", "id,rt\n1,fast\n2,slow\n", Options{}, []string{"a.csv:2", "the column is text"}},
		{"a.csv", "PK\x03\x04\x14\x00\x00\x00", Options{}, []string{"zip", ".xlsx"}},
		{"a.txt", "id x  rt\n1 2  3\n4  5\n6 7  8\n", Options{}, []string{"a.txt:3", "write NA"}},
		{"a.csv", cleanFile, Options{Header: 3, LastRow: 2}, []string{"LastRow is 2"}},
		{"a.csv", "id,rt\n1,5\ngr\xf6\xdfer,1\n", Options{}, []string{"a.csv:3", "UTF-8", "windows-1252"}},
		{"a.csv", "i\x00d\x00,\x00r\x00t\x00\n\x00", Options{}, []string{"utf-16le"}},
		{"a.csv", "id,time\n1,2\n", Options{}, []string{`no column "rt"; the table has "id", "time"`}},
		{"a.sav", "$FL2", Options{}, []string{"SPSS"}},
		{"a.xls", "\xd0\xcf\x11\xe0", Options{}, []string{".xlsx"}},
		{"a.xlsx", cleanFile, Options{}, []string{"a.xlsx", "workbook"}},
		{"a.csv.gz", "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x4b", Options{}, []string{"a.csv.gz", "cut short"}},
		{"a.json", "[{\"rt\":1},\n{\"rt\":}]", Options{}, []string{"a.json:2", "JSON"}},
		{"a.json", "[{\"rt\":1},\n{\"rt\":\"x\"}]", Options{}, []string{"a.json:2", `"x"`}},
		{"a.json", `[{"rt":1}`, Options{}, []string{"cut short"}},
		{"a.json", `[{"rt":1,"rt":2}]`, Options{}, []string{"twice"}},
		{"a.csv", cleanFile, Options{Header: 9}, []string{"a.csv:9", "empty"}},
		{"a.csv", cleanFile, Options{Decimal: ";"}, []string{"Decimal"}},
		{"a.csv", cleanFile, Options{Separator: "tab"}, []string{"one character"}},
		{"a.csv", cleanFile, Options{Encoding: "ansi"}, []string{"unknown Encoding"}},
		{"a.csv", cleanFile, Options{Names: []string{"a"}}, []string{"Names has 1", "3 columns"}},
		{"a.csv", cleanFile, Options{Text: []string{"cnod"}}, []string{`did you mean "cond"`}},
		{"a.csv", strings.Repeat("1,", grid.MostColumns+1), Options{Separator: ","}, []string{"limit"}},
	} {
		tab, err := test.options.Table(f.Host, f.write(test.file, test.content))
		if err == nil {
			_, err = tab.Floats("rt")
		}
		wantError(t, err, test.want...)
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	f := newFolder(t)
	f.write("trials.csv", cleanFile)
	_, err := Table(f.Host, "trails.csv")
	if wantError(t, err, `did you mean "trials.csv"`); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v is not ErrNotExist", err)
	}
	_, err = Table(f.Host, ".")
	wantError(t, err, "folder", "read.Tables")

	if err := os.Truncate(filepath.Join(f.dir, f.write("big.facts", "")), factsLimit+1); err != nil {
		t.Fatal(err)
	}
	_, err = Facts(f.Host, "big.facts")
	wantError(t, err, "too large", "64 MB")

	interrupted, cancel := context.WithCancel(context.Background())
	cancel()
	f.SetContext(interrupted)
	if _, err := Table(f.Host, "trials.csv"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after an interrupt", err)
	}
}

func TestCompressedFiles(t *testing.T) {
	f := newFolder(t)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	must(w.Write([]byte(cleanFile + strings.Repeat("\n", 1000))))
	w.Close()
	if got := dump(must(Table(f.Host, f.write("a.CSV.gz", zipped.String())))); got != cleanTable {
		t.Errorf("got %s", got)
	}
	_, err := inputOf(f.Host, "a.CSV.gz", Options{}).ReadText(500)
	wantError(t, err, "too large")
}

func TestTablesRememberTheirFiles(t *testing.T) {
	f := newFolder(t)
	f.write("p1.csv", "id,rt\n007,500\n")
	f.write("p2.csv", "RT;ID\n0,5;8\nslow;8\n0,7;8\n")
	f.write(".p3.csv", "hidden")
	tab := must(Tables(f.Host, "*.csv"))
	if got := must(tab.Strings("id")); !slices.Equal(got, []string{"007", "8", "8", "8"}) ||
		!slices.Equal(tab.Columns(), []string{"file", "id", "rt"}) {
		t.Errorf("got %s", dump(tab))
	}
	_, err := must(tab.Sort("-file")).Floats("rt")
	wantError(t, err, `p2.csv:3: column "rt" holds "slow"`)
	_, err = Tables(f.Host, "*.tsv")
	wantError(t, err, "no file matches")
}

func TestTablesFromAFolderForEachPerson(t *testing.T) {
	f := newFolder(t)
	for _, folder := range []string{"data/p1", "data/p2", "data/.backup"} {
		if err := os.MkdirAll(filepath.Join(f.dir, folder), 0o700); err != nil {
			t.Fatal(err)
		}
		f.write(folder+"/rt.csv", "rt\n500\n")
	}
	f.write("data/notes.txt", "no folder")
	if got := dump(must(Tables(f.Host, "./data/*/rt.csv"))); got != `file=["p1/rt.csv" "p2/rt.csv"] rt=[500 500]` {
		t.Errorf("got %s", got)
	}
}
