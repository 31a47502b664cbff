package read

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

// The texts are as pandas 3.0 writes them.
func TestLayoutsOfPandas(t *testing.T) {
	const people = `V1=["ann" "bob" "cy"] rt=[812.5 NaN 540] errors=[7 2 3]`
	const floats = `{"ann":{"a":1.5,"b":2.5},"bob":{"a":3.5,"b":4.5}}`
	checkJSON(t, []tableCase{
		{content: `{"rt":{"ann":812.5,"bob":null,"cy":540.0},"errors":{"ann":7,"bob":2,"cy":3}}`, expected: people},
		{content: `{"ann":{"rt":812.5,"errors":7},"bob":{"rt":null,"errors":2},"cy":{"rt":540.0,"errors":3}}`,
			expected: people},
		{content: `{"columns":["rt","errors"],"index":["ann","bob","cy"],"data":[[812.5,7],[null,2],[540.0,3]]}`,
			expected: people},
		{content: `{"index":["ann","bob","cy"],"data":[[812.5,7],[null,2],[540.0,3]],"columns":["rt","errors"]}`,
			expected: people},
		{content: `{"schema":{"fields":[{"name":"id","type":"string"}],"primaryKey":["id"]},` +
			`"data":[{"id":"ann","rt":1.5}]}`,
			expected: `id=["ann"] rt=[1.5]`},
		{content: `[[812.5,7],[null,2]]`, expected: "V1=[812.5 NaN] V2=[7 2]"},
		{content: `{"columns":[["rt","mean"],["rt","sd"]],"index":[[1,"a"],[1,"b"]],"data":[[5,6],[7,8]]}`,
			expected: `V1=[1 1] V2=["a" "b"] rt.mean=[5 7] rt.sd=[6 8]`},
		{content: `{"name":"rt","index":["a","b"],"data":[5,6]}`, expected: `V1=["a" "b"] rt=[5 6]`},
		{content: `{"101":5,"102":6}`, expected: "V1=[101 102] Value=[5 6]"},
		{content: `{"p1":{"rt":1.5,"sd":2.5},"p2":{"rt":3.5,"sd":4.5}}`,
			expected: `V1=["p1" "p2"] rt=[1.5 3.5] sd=[2.5 4.5]`},
		{content: `{"q1":{"3":1,"7":2},"q2":{"3":4,"7":5}}`, expected: "V1=[3 7] q1=[1 2] q2=[4 5]"},
		{content: `{"ann":{"rt":1.5,"sd":2.5},"bob":{"rt":3.5,"sd":4.5}}`,
			expected: `V1=["ann" "bob"] rt=[1.5 3.5] sd=[2.5 4.5]`},
		{content: `{"1":{"p01":5,"p02":6},"2":{"p01":7,"p02":8}}`, expected: `V1=["p01" "p02"] 1=[5 6] 2=[7 8]`},
		{content: `{"101":{"near":5,"far":6},"102":{"near":7,"far":8}}`, expected: `V1=[101 102] near=[5 7] far=[6 8]`},
		{content: `{"ann":{"a":812.5,"b":0.9},"bob":{"a":540.5,"b":0.8}}`,
			expected: `V1=["ann" "bob"] a=[812.5 540.5] b=[0.9 0.8]`},
		{content: `{"a":{"a":1.0,"b":0.5},"b":{"a":0.5,"b":1.0}}`, expected: `V1=["a" "b"] a=[1 0.5] b=[0.5 1]`},
		{content: `{"a":{"a":9,"b":2},"b":{"a":3,"b":8}}`, expected: "error: columns or rows"},
		{content: `{"q1":{"ann":1,"bob":2},"q2":{"ann":3,"bob":4}}`, expected: "error: columns or rows"},
		{content: `{"100":{"ann":5,"bob":6},"200":{"ann":7,"bob":8}}`, expected: "error: columns or rows"},
		{content: `{"100":{"1":5,"2":6},"200":{"1":7,"2":8}}`, expected: `V1=[1 2] 100=[5 6] 200=[7 8]`},
		{content: `{"rt":{"count":4,"50%":6},"age":{"count":4,"50%":8}}`,
			expected: `V1=["count" "50%"] rt=[4 6] age=[4 8]`},
		{content: floats, expected: "error: columns or rows"},
		{content: floats, options: Options{Orient: "index"}, expected: `V1=["ann" "bob"] a=[1.5 3.5] b=[2.5 4.5]`},
		{content: floats, options: Options{Orient: "columns"}, expected: `V1=["a" "b"] ann=[1.5 2.5] bob=[3.5 4.5]`},
		{content: `{"columns":["a","b"],"data":[[1]]}`, expected: "error: row 1 has 1 cell"},
	})
}

func checkJSON(t *testing.T, cases []tableCase) {
	t.Helper()
	for i := range cases {
		cases[i].file = cmp.Or(cases[i].file, "a.json")
	}
	checkTables(t, cases)
}

func TestNestedJSON(t *testing.T) {
	const two = `{"id":"a","practice":[{"rt":9}],"main":[{"rt":5},{"rt":6}]}`
	const people = `[{"id":"a","trials":[{"rt":5},{"rt":6}]},{"id":"b","trials":[]},{"id":"c","trials":[{"rt":7}]}]`
	const path = `[{"rt":5,"path":[{"x":1},{"x":2}]}]`
	checkJSON(t, []tableCase{
		{content: people, expected: `id=["a" "a" "b" "c"] rt=[5 6 NaN 7]`},
		{content: `{"id":"a","trials":[{"rt":5}]}`, options: Options{Sheet: "trails"},
			expected: `error: did you mean "trials"`},
		{content: `[{"id":"a","trials":[{"rt":5}]}]`, options: Options{Text: []string{"trials"}},
			expected: `id=["a"] trials=["[{\"rt\":5}]"]`},
		{content: `{"people":[{"id":"a","info":{"age":20},"blocks":[{"id":1,"trials":[{"rt":5},{"rt":6}]}]}]}`,
			expected: `id[people]=["a" "a"] info.age=[20 20] id=[1 1] rt=[5 6]`},
		{content: `{"id":"a","trials":[{"rt":5}]}` + "\n" + `{"id":"b","trials":[{"rt":6}]}`,
			expected: `id=["a" "b"] rt=[5 6]`},
		{content: `{"p1":[{"rt":5},{"rt":6}],"p2":[{"rt":7}]}`, expected: `V1=["p1" "p1" "p2"] rt=[5 6 7]`},
		{content: `{"ann":{"age":20,"trials":[{"rt":5}]},"bob":{"age":21,"trials":[{"rt":7}]}}`,
			expected: `V1=["ann" "bob"] age=[20 21] rt=[5 7]`},
		{content: `{"info":{"id":"a"},"data":{"trials":[{"rt":5}]}}`, expected: `info.id=["a"] rt=[5]`},
		{content: `{"id":"a","rt":[5,6],"key":["f","j"]}`, expected: `id=["a" "a"] rt=[5 6] key=["f" "j"]`},
		{content: `[[{"rt":5},{"rt":6}],[{"rt":7}]]`, expected: "rt=[5 6 7] list=[1 1 2]"},
		{file: "a.txt", content: "[\n [\n  {\n   \"id\": 1}], [], [{\"id\": 2}]]", expected: "id=[1 2]"},
		{content: two, expected: `error: 2 tables, "practice", "main"`},
		{content: two, options: Options{Sheet: "main"}, expected: `id=["a" "a"] rt=[5 6]`},
		{content: path, expected: `rt=[5] path=["[{\"x\":1},{\"x\":2}]"]`},
		{content: path, options: Options{Sheet: "path"}, expected: "rt=[5 5] x=[1 2]"},
		{content: `"id,rt\r\n1,5\r\n"` + "\n" + `"id,rt\r\n2,6"`, expected: "id=[1 2] rt=[5 6]"},
		{file: "a.txt", content: `"[{\"rt\":5}]"`, expected: "rt=[5]"},
		{file: "a.txt", content: "\"word\"\n\"cat\"\n", expected: `word=["cat"]`},
	})
}

func TestMemoryStaysInProportionToTheFile(t *testing.T) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, `{"id":%d,"item%d":1}`, i, i)
	}
	checkJSON(t, []tableCase{{content: text.String(), expected: "error: expected rows that share their columns"}})
}
