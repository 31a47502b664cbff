package formula

import (
	"fmt"
	"strings"
	"testing"
)

type columns map[string]Column

func (c columns) Len() int { return len(c["x"].Numbers) }

func (c columns) Column(name string) (Column, error) {
	if found, ok := c[name]; ok {
		return found, nil
	}
	return Column{}, fmt.Errorf("no column %q", name)
}

var sample = columns{
	"x": {Numbers: []float64{1, 2, 4, 1}},
	"a": {Levels: []string{"p", "unused", "q", "r"}, Codes: []int32{0, 2, 3, 2}},
	"b": {Levels: []string{"u", "v"}, Codes: []int32{0, 0, 1, 1}},
}

// The expansions are those of R's terms().
func TestExpansion(t *testing.T) {
	for text, expected := range map[string]string{
		"y~a*b*c":                     "y ~ a + b + c + a:b + a:c + b:c + a:b:c",
		"y ~ (a+b+c)^2 - b:a":         "y ~ a + b + c + a:c + b:c",
		"y ~ (a+b)/c":                 "y ~ a + b + a:b:c",
		"y ~ a + b %in% a":            "y ~ a + b:a",
		"y ~ a:(b+c) + a + a:a":       "y ~ a + a:b + a:c",
		"-1 + a":                      "~ 0 + a",
		"~ 0 + a + 1":                 "~ a",
		"log(y) ~ 1":                  "log(y) ~ 1",
		"`r t` ~ I(-x^2+1) + größe.1": "`r t` ~ I(-x^2 + 1) + größe.1",
		"y ~ (x|g) - 1 + (0+x||h)":    "y ~ 0 + (1 + x | g) + (0 + x || h)",
		"y ~ (1|school/class)":        "y ~ 1 + (1 | school) + (1 | school:class)",
	} {
		if f, err := Parse(text); err != nil || f.String() != expected {
			t.Errorf("%s gave %v, %v; expected %s", text, f, err, expected)
		}
	}
}

func designOf(text string, data Data) (Design, error) {
	f, err := Parse(text)
	if err != nil {
		return Design{}, err
	}
	return f.Fixed.Design(data)
}

// The columns are those of R's model.matrix().
func TestDesign(t *testing.T) {
	for text, expected := range map[string]string{
		"x*b":                          "[Intercept x b=v x:b=v] [[1 1 1 1] [1 2 4 1] [0 0 1 1] [0 0 4 1]]",
		"0 + b + a":                    "[b=u b=v a=q a=r] [[1 1 0 0] [0 0 1 1] [0 1 0 1] [0 0 1 0]]",
		"b/x - 1":                      "[b=u b=v b=u:x b=v:x] [[1 1 0 0] [0 0 1 1] [1 2 0 0] [0 0 4 1]]",
		"factor(x)":                    "[Intercept factor(x)=2 factor(x)=4] [[1 1 1 1] [0 1 0 0] [0 0 1 0]]",
		"C(a, sum)":                    "[Intercept C(a, sum)=p C(a, sum)=q] [[1 1 1 1] [1 0 -1 0] [0 1 -1 1]]",
		"relevel(b, 'v')":              `[Intercept relevel(b, "v")=u] [[1 1 1 1] [1 1 0 0]]`,
		"0 + log2(x) + I(-x^2/2)":      "[log2(x) I(-x^2/2)] [[0 1 2 0] [-0.5 -2 -8 -0.5]]",
		"0 + I(a == 'q' & x > 1)":      `[I(a == "q" & x > 1)] [[0 1 0 0]]`,
		"0 + scale(x, scale = FALSE) ": "[scale(x, scale = FALSE)] [[-1 0 2 -1]]",
	} {
		if d, err := designOf(text, sample); err != nil || fmt.Sprint(d.Names, d.Columns) != expected {
			t.Errorf("%s gave %v %v, %v; expected %s", text, d.Names, d.Columns, err, expected)
		}
	}
}

func TestLaterDataAreCodedAlike(t *testing.T) {
	d, _ := designOf("a + scale(x, scale = FALSE)", sample)
	later := columns{"x": {Numbers: []float64{10}}, "a": {Levels: []string{"r"}, Codes: []int32{0}}}
	if d, err := d.For(later); err != nil || fmt.Sprint(d.Columns) != "[[1] [0] [1] [8]]" {
		t.Error(d.Columns, err)
	}
	later["a"].Levels[0] = "z"
	if _, err := d.For(later); err == nil {
		t.Error("a new level passed")
	}
}

func TestGroups(t *testing.T) {
	f, _ := Parse("(1 | b:x)")
	g, err := f.Random[0].Group.Groups(sample)
	if got := fmt.Sprint(g.Levels, g.Codes, err); got != "[u:1 u:2 v:1 v:4] [0 1 3 2] <nil>" {
		t.Error(got)
	}
}

func TestRefusals(t *testing.T) {
	for text, expected := range map[string]string{
		"y ~":                     "ends too soon",
		"reaction time":           "backquotes",
		"x^2":                     "write I(x^2)",
		"x + 1 | b":               "go in brackets",
		"x * (1 | b)":             "beside random effects",
		"y ~ x ~ b":               "second ~",
		"x - b":                   "write I(x - b)",
		"2*x":                     "inside I()",
		"lgo(x)":                  "no function",
		"log(x, 2)":               "expected log(x)",
		"log(x - 1)":              "is -Inf in row 0",
		"log(a)":                  "a is text",
		"relevel(a, 'z')":         `no level "z"`,
		"a*b*c*d*e*f*g*h*i*j":     "too many terms",
		strings.Repeat("(", 9999): "too long",
	} {
		if _, err := designOf(text, sample); !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("%.40s gave %v; expected %q", text, err, expected)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("log(x) ~ (a + b)^2 / I(x %% 2) - 1 + (x || `a`:b) + relevel(a, ref = 'q')")
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := Parse(text); err == nil {
			parsed.Fixed.Design(sample)
			if again, err := Parse(parsed.String()); err == nil && len(again.Fixed.List) != len(parsed.Fixed.List) {
				t.Errorf("%v reads back as %v", parsed, again)
			}
		}
	})
}

func TestAnyNameCanBeQuoted(t *testing.T) {
	for _, name := range []string{"rt", "a b", "a`b", `a\`, "1st", ".5x", "a:b"} {
		if f, err := Parse(Quote(name)); err != nil || f.Columns()[0] != name {
			t.Errorf("%s gave %v, %v", name, f, err)
		}
	}
}
