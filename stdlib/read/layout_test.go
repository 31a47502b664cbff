package read

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestLabelsSurvive(t *testing.T) {
	const remark = "item,rt\nx,5\n# 2,6\ny,7\n"
	checkTables(t, []tableCase{
		{content: "cue,rt\nNone,5\nLeft,None\n", expected: `cue=["None" "Left"] rt=[5 NaN]`},
		{content: "resp.keys,resp.rt\nNone,\nleft,0.5\n", expected: `resp.keys=["" "left"] resp.rt=[NaN 0.5]`},
		{content: "Subject\tType\tGo.RT\tNo.RT\n1\tNULL\tNULL\tNULL\n1\tgo\t5\tNULL\n",
			expected: `Subject=[1 1] Type=["" "go"] Go.RT=[NaN 5] No.RT=[NaN NaN]`},
		{content: "STRING\tSTRING\nVARIABLE\tVARIABLE\n1\t2\nTask\tType\na\tNULL\nb\tgo\n",
			expected: `Task=["a" "b"] Type=["" "go"]`},
		{content: "id,rt\n1,５１２．５\n", expected: "id=[1] rt=[512.5]"},
		{content: "resp.keys,n\n\"None\",1\nNone,2\n", expected: `resp.keys=["None" ""] n=[1 2]`},
		{content: "event,rt\nNULL,NULL\nface,5\n", expected: `event=["NULL" "face"] rt=[NaN 5]`},
		{content: "a,b,c,d\n05,007,+5,00\n5,012,5,0\n", expected: `a=["05" "5"] b=[7 12] c=["+5" "5"] d=["00" "0"]`},
		{content: "prime,rt\n1,5\n####,6\n2,7\n# # #,8\n", expected: `prime=["1" "####" "2" "# # #"] rt=[5 6 7 8]`},
		{content: "mask,rt\n# # #,5\n# # #,6\n", expected: `mask=["# # #" "# # #"] rt=[5 6]`},
		{content: "mask rt\n%%% 5\nxxx 6\n## 7 blocks\nxxx 8\n", expected: `mask=["%%%" "xxx" "xxx"] rt=[5 6 8]`},
		{content: "#FF0000,5\nred,6\nred,7\n", expected: `V1=["#FF0000" "red" "red"] V2=[5 6 7]`},
		{content: "id,rt\np1,5\n# p1,6\n# paused, briefly\np1,7\n", expected: `id=["p1" "p1"] rt=[5 7]`},
		{content: remark, expected: "error: a.txt:3: this line starts like a comment"},
		{content: remark, options: Options{Comment: "#"}, expected: `item=["x" "y"] rt=[5 7]`},
		{content: remark, options: Options{NoComments: true}, expected: `item=["x" "# 2" "y"] rt=[5 6 7]`},
		{content: "id,rt\n1,5id,rt\n2,6\n3,7id,rt\r\n4,8", expected: "id=[1 2 3 4] rt=[5 6 7 8]"},
	})
}

func TestStackedFilesKeepLeadingZeros(t *testing.T) {
	f := newFolder(t)
	f.write("a.csv", "shown\n05\n")
	f.write("b.csv", "shown\n5\n")
	if got := must(must(Tables(f.Host, "*.csv")).Levels("shown")); len(got) != 2 {
		t.Errorf("got the levels %q, expected 05 and 5", got)
	}
}

func TestTwoLayoutsAreNeverGuessedBetween(t *testing.T) {
	both := "a,b;c\n" + strings.Repeat("x,y;z\n", 400)
	checkTables(t, []tableCase{
		{content: both, expected: "error: both commas and semicolons"},
		{content: "0,512\n1,025\n", expected: "error: one column with decimal commas, or two"},
		{content: "0,512\n1,025\n", options: Options{Decimal: ","}, expected: "V1=[0.512 1.025]"},
		{content: "ticked\trt\n1,3\t1.512\n2\t2.048\n", expected: `ticked=["1,3" "2"] rt=[1.512 2.048]`},
		{content: "ticked\trt\n1,3\t1.512\n2\t987\n", expected: `ticked=["1,3" "2"] rt=["1.512" "987"]`},
		{content: "ticked\trt\n3,1\t1.512\n2\t2.048\n", expected: `ticked=["3,1" "2"] rt=["1.512" "2.048"]`},
		{content: "age;rt\n31,5;1.512\n2;987\n", expected: "age=[31.5 2] rt=[1512 987]"},
		{content: "ticked;rt\n1,3;1.512\n2;2.048\n", expected: `ticked=["1,3" "2"] rt=["1.512" "2.048"]`},
		{content: "ticked;rt\n1,3;0.5\n2;2.048\n", expected: `ticked=["1,3" "2"] rt=[0.5 2.048]`},
		{content: "p;rt\n0,5;1.512\n0,25;2.048\n", expected: `p=[0.5 0.25] rt=["1.512" "2.048"]`},
		{content: "ticked\trt\n1,3\t512\n2,4\t604\n", expected: `ticked=["1,3" "2,4"] rt=[512 604]`},
	})
	f := newFolder(t)
	for last, expected := range map[string]string{"x,y\n": ",", "x;y\n": ";"} {
		if got := must(LayoutOf(f.Host, f.write("a.txt", both+last))).Separator; got != expected {
			t.Errorf("with a last row of %q, got the separator %q", last, got)
		}
	}
}

func TestLateRowsDecideTheLayout(t *testing.T) {
	numbered := func(format string) string {
		var text strings.Builder
		for i := range 400 {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	f := newFolder(t)
	for content, expected := range map[string]string{
		numbered("setting%d: on\n") + "id;rt\n" + numbered("%d;0,5\n") + "1;2\n": "; 401",
		numbered("a%[1]d,b%[1]d\n") + "a0,b7\na7,b0\n":                           ", 0",
		"p0,512\n" + numbered("p1%d,NA\n") + "p2,604\n":                          ", 0",
		"rt\n" + numbered("%d\n") + numbered("%d,5\n"):                           " 1",
		"item,rt\n" + numbered("x%d,5\n") + "# z,6\nz,7\n":                       ", 1",
	} {
		l := must(LayoutOf(f.Host, f.write("a.txt", content)))
		if got := fmt.Sprintf("%s %d", l.Separator, l.Header); got != expected {
			t.Errorf("%.30q: got the separator and header %q, expected %q", content, got, expected)
		}
	}
	checkTables(t, []tableCase{
		{content: numbered("%d,5\n") + "1,05\n", expected: "error: one column with decimal commas, or two"},
		{content: "a;b;c,d\nx;y;z,w\n", expected: "error: both commas and semicolons"},
	})
}

func TestLayoutOf(t *testing.T) {
	f := newFolder(t)
	for name, expected := range map[string]Layout{
		f.write("a.csv", "Study 1\n\nid;rt\n;(s)\n1;0,5\n# paused\n2;NA\n3;None\n"): {Format: "text", Separator: ";",
			Decimal: ",", Header: 3, FirstRow: 5, LastRow: 8, Skipped: []int{1, 4, 6}, Missing: []string{"NA", "None"}},
		f.write("a.rda", fixture("three-tables.rda")): {Format: "R",
			Sheets: []string{"trials", "study$people", "study$cube"}},
	} {
		if got := must(LayoutOf(f.Host, name)); !reflect.DeepEqual(got, expected) {
			t.Errorf("%s:\ngot      %+v\nexpected %+v", name, got, expected)
		}
	}
}
