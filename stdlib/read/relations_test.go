package read

import (
	"fmt"
	"strings"
	"testing"
)

// A reading is a file, and how its result prints or a part of its error.
type reading struct{ content, want string }

func checkReadings[T any](t *testing.T, file string, read func(*folder, string) (T, error), readings []reading) {
	t.Helper()
	f := newFolder(t)
	for _, r := range readings {
		value, err := read(f, f.write(file, r.content))
		if got := fmt.Sprint(value) + strings.Join(f.warnings, ""); err == nil && got != r.want || err != nil && !(strings.HasPrefix(r.want, file) && strings.HasPrefix(err.Error(), r.want)) {
			t.Errorf("%q:\n got %s, error %v\nwant %s", r.content, got, err, r.want)
		}
	}
}

func TestFacts(t *testing.T) {
	doubling := "(defdescription d expressions (((a x) :name n0)"
	for i := range 60 {
		doubling += fmt.Sprintf("((and n%d n%d) :name n%d)", i, i, i+1)
	}
	checkReadings(t, "f", func(f *folder, name string) (any, error) { return Facts(f.Host, name) }, []reading{
		{"\ufeffloves(John, Mary)\r\n", "[loves(John, Mary)]"},
		{"```\nloves(John, Mary)\n```\n", "[loves(John, Mary)]"},
		{"a(b)\nloves(John Mary)", "f:2:12"},
		{"John\tloves\tMary", "f:1:6"},
		{"# nothing\n", "f: the file has no facts"},
		{"# cogpad facts 2\na(b)", "f: these facts are in format 2"},
		{"(sme:defDescription D entities (Sun) expressions (((Big m) :name b) ((mass SUN) :name M)))", "[big(mass(sun)) mass(sun)]"},
		{"; c\n#|| (x #| y |# ||#\n(sme::defdescription \"d\" :documentation \"a (b\" :expressions ((f |Sun| \"a b\")))", `[f(Sun, "a b")]`},
		{"(in-package :x)\n(defdescription d (cause (a x) (b 0.5)) (c x))", "[cause(a(x), b(0.5)) c(x)]"},
		{"(defdescription d expressions (((pipe p) :name pipe) (open pipe)) entities (pipe))", "[pipe(p) open(pipe)]"},
		{"(defdescription d expressions (((a x) :name n) ((NOT n) :name m) (b x)))", "[not(a(x)) b(x)]"},
		{"(defdescription d expressions (((a x) :name n) (not n) (cause n (b x))))", "[not(a(x)) cause(a(x), b(x))]"},
		{"(defdescription d expressions (((a x) :name n) ((and n n) :name m) (or m (b x))))", "[or(and(a(x), a(x)), b(x))]"},
		{"(defdescription d expressions (((a x) :name n) (desire x n) (happen n)))", "[a(x) desire(x, a(x)) happen(a(x))]"},
		{"(defdescription d expressions (((a x) :name n) ((b x) :name n)))", "[a(x) b(x)]"},
		{"(greater a b)\n(less b a)", "[greater(a, b) less(b, a)]"},
		{"(defdescription d expressions (((a x) :name n) ((b x) :name n) (c n)))", `f:1:67: "n" names more than one`},
		{"(defdescription d expressions (((a n) :name n)))", `f:1:36: the expression named "n" contains itself`},
		{"(defdescription d expressions ((a x :name n)))", "f:1:37: :name goes after"},
		{"(defdescription d expresions ((a x)))", `f:1:19: expected "entities" or "expressions"`},
		{"(defdescription d (a x))\n(defdescription e (a y))", "f:2:1: this is a second description"},
		{"\n(defdescription d (a x)", `f:2:1: this "(" is not closed`},
		{"(a x))", `f:1:6: this ")" closes nothing`},
		{strings.Repeat("(", 2000), "f:1:1001: lists are nested"},
		{doubling + "))", "f:1:"},
	})
}

func TestTriples(t *testing.T) {
	const facts = "[in(Paris, France) in(None, 007)]"
	checkReadings(t, "f", func(f *folder, name string) (any, error) { return Triples(f.Host, name) }, []reading{
		{"Paris\tin\tFrance\nNone\tin\t007\n", facts},
		{"# places\nParis in France\nNone in 007\n", facts},
		{"My places\n\nSubject,Predicate,Object\nParis,in,France\nNone,in,007\n", facts},
		{"note;tail;head;relation\nx;France;Paris;in\ny;007;None;in\n", facts},
		{"Paris in France .\nNone in 007 .\n", facts},
		{"New York\tin\tUSA\t0.5\nParis\tin\tFrance\t1\n", `[in("New York", USA) = 0.5 in(Paris, France)]`},
		{"a;r;b;0,5\n", "[r(a, b) = 0.5]"},
		{"a,r,b\nc,r,\nd,r,e\n", `f:2: column "V3" has a missing value, expected the object's symbol`},
		{"a,r,b,1\nc,r,d,heavy\n", `f:2: column "V4" holds "heavy"`},
		{"a r b\nNew York r c\nd r e\n", "f:2: this row has 4 cells"},
		{"a r b\nx\nd r e\n", "f:2: this row has 1 cell"},
		{"a,b\nc,d\n", "f: the columns are"},
		{"wer,was,wen\na,r,b\nb,r,c\n", `[was(wer, wen) r(a, b) r(b, c)]f: the first row is read as the fact was(wer, wen), though it shares no symbol with the rest; say what it is with read.Options{Header: 1} or {NoHeader: true}`},
	})
	f := newFolder(t)
	got := must(Options{Names: []string{"subject", "object", "relation"}}.Triples(f.Host, f.write("f", "a b r\n")))
	if fmt.Sprint(got) != "[r(a, b)]" {
		t.Errorf("with Names, got %v", got)
	}
}

func TestQuestions(t *testing.T) {
	checkReadings(t, "f", func(f *folder, name string) (any, error) { return Questions(f.Host, name) }, []reading{
		{"w x y z\r\n: one\r\n\r\n# note\r\ne  f g\th\r\n", "[{ w x y z} {one e f g h}]"},
		{"a,b,c,d\nNew York,USA,\"Oslo\",Norway\n", "[{ New York USA Oslo Norway}]"},
		{"man : king :: woman : queen\nman:king::woman:queen", "[{ man king woman queen} { man king woman queen}]"},
		{"w x y z\nw x y\n", "f:2: expected four terms"},
		{"New York USA Oslo Norway", "f:1: expected four terms"},
		{": empty\n", "f: the file has no questions"},
	})
}

func TestVectors(t *testing.T) {
	read := func(o Options) func(*folder, string) (any, error) {
		return func(f *folder, name string) (any, error) {
			vectors, err := o.Vectors(f.Host, name)
			return map[string][]float64(vectors), err
		}
	}
	const vectors = "map[cat:[1 -0.5] dog:[0 0.2]]"
	checkReadings(t, "f", read(Options{}), []reading{
		{"2 2\ncat 1 -0.5 \ndog 0 2e-1 \n", vectors},
		{"\ufeff# made by hand\rcat\t1\t-0.5\r\rdog 0 0.2", vectors},
		{"# 1 2\n. . . 3 4\n7 5 6\n", "map[#:[1 2] . . .:[3 4] 7:[5 6]]"},
		{"New York 1 2\ncat 3 4\n", "map[New York:[1 2] cat:[3 4]]"},
		{"3 2\ncat 1 -0.5\ndog 0 0.2\n", vectors + "f: the first line counts 3 words, but the file has 2"},
		{"cat 1 -0.5\ndog 0 0.2\ncat 9 9\n", vectors + "f:3: this word came before; a word keeps its first vector (1 left out in all)"},
		{"cat 1 2\ndog 1\n", `f:2: "dog" has 1 number`},
		{"cat 1 2\ndog 1 2 3\n", `f:2: "dog" has 3 numbers`},
		{"cat 1 2\ndog 1 nan\n", `f:2: number 2 of "dog" is "nan"`},
		{"cat 1 x 3\ndog 1 2 3\n", `f:1: number 2 of "cat" is "x"`},
		{"cat,1,2\n", "f:1: expected a word and its numbers"},
		{"0.1 0.2 0.3\n0.4 0.5 0.6\n", "f:1: expected a word and its numbers"},
		{"3000000 300\n", "f: the vectors have more than 250 million numbers"},
		{"", "f: the file has no vectors"},
	})
	checkReadings(t, "f", read(Options{Words: 2}), []reading{{"3000000000 2\ncat 1 -0.5\ndog 0 0.2\nbroken", vectors}})
}

func npyFile(descr, fortran, shape, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, fortran, shape)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + data
}

func TestNpy(t *testing.T) {
	checkReadings(t, "f.npy", func(f *folder, name string) (Array, error) { return Npy(f.Host, name) }, []reading{
		{npyFile("|u1", "False", "(2, 3)", "\x01\x02\x03\x04\x05\x06"), "{[2 3] [1 2 3 4 5 6]}"},
		{npyFile("|u1", "True", "(2, 3)", "\x01\x04\x02\x05\x03\x06"), "{[2 3] [1 2 3 4 5 6]}"},
		{npyFile(">i2", "False", "(2,)", "\x01\x00\xff\xff"), "{[2] [256 -1]}"},
		{npyFile("<f4", "False", "()", "\x00\x00\xc0\x3f"), "{[] [1.5]}"},
		{npyFile("<i8", "False", "(1,)", "\x01\x00\x00\x00\x00\x00\x20\x00"), "f.npy: the array has integers beyond"},
		{npyFile("<f8", "False", "(99999999999, 99999999999)", ""), "f.npy: this NumPy file is damaged"},
		{npyFile("|O", "False", "(1,)", "pickled"), `f.npy: the array's dtype is "|O"`},
		{"\x93NUMPY\x02\x00\xff\xff\xff\xff", "f.npy: this NumPy file is damaged"},
		{"\x93NUMPY\x01\x00\x04\x00abcd", "f.npy: this NumPy file is damaged"},
		{"PK\x03\x04 an npz archive", "f.npy: this is not a NumPy"},
	})
}
