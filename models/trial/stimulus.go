package trial

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"cogpad/internal/mirror"
	"cogpad/internal/suggest"
	"cogpad/models/internal/stream"
)

// A Stimulus is all that a model sees of a trial: named covariates, the options to choose from, and perhaps the right
// answer. It never changes; the With methods return a copy. Compare two by their Keys.
//
//	trial.Choose("word", "nonword").With("frequency", 12.5).With("font", "bold").WithAnswer("word")
type Stimulus struct {
	content *content // nil if it is empty
	memory  *memory  // set only while a learner has the stimulus
}

type content struct {
	covariates []covariate
	options    []string
	answer     string
}

// A covariate is text, a number, or both, as true is.
type covariate struct {
	name    string
	text    string
	number  float64
	numeric bool
}

var empty content

func (s Stimulus) read() *content {
	if s.content == nil {
		return &empty
	}
	return s.content
}

// Choose returns a stimulus with these options and no covariates. With no options, any choice is allowed.
func Choose(options ...string) Stimulus { return Stimulus{}.WithOptions(options...) }

// WithOptions returns a copy with these options. It panics if one is empty or is listed twice.
func (s Stimulus) WithOptions(options ...string) Stimulus {
	if err := checkOptions(options); err != nil {
		panic(err)
	}
	c := *s.read()
	c.options = slices.Clip(slices.Clone(options))
	return Stimulus{&c, s.memory}
}

func checkOptions(options []string) error {
	if slices.Contains(options, "") {
		return fmt.Errorf(`the options are %q; expected a name for each, since "" means no response`, options)
	}
	return distinct("options", options)
}

// WithAnswer returns a copy whose right answer is this option, or that has none for "".
func (s Stimulus) WithAnswer(option string) Stimulus {
	c := *s.read()
	c.answer = option
	return Stimulus{&c, s.memory}
}

// With returns a copy in which a covariate has this value: a number, a string or a bool. It panics on any other.
func (s Stimulus) With(name string, value any) Stimulus {
	c := covariate{name: name, numeric: true}
	switch v := mirror.Of(value).Data; {
	case v.CanFloat():
		c.number = v.Float()
	case v.CanInt():
		c.number = float64(v.Int())
	case v.CanUint():
		c.number = float64(v.Uint())
	case v.Kind() == reflect.String:
		c.text, c.numeric = v.String(), false
	case v.Kind() == reflect.Bool:
		if c.text = strconv.FormatBool(v.Bool()); v.Bool() {
			c.number = 1
		}
	default:
		panic(fmt.Errorf("covariate %q was given %v; expected one number, string or bool", name, value))
	}
	return s.with(c)
}

func (s Stimulus) with(added covariate) Stimulus {
	c := *s.read()
	c.covariates = append(make([]covariate, 0, len(c.covariates)+1), c.covariates...)
	changed := Stimulus{&c, s.memory}
	if old := changed.find(added.name); old != nil {
		*old = added
	} else {
		c.covariates = append(c.covariates, added)
	}
	return changed
}

func (s Stimulus) find(name string) *covariate {
	list := s.read().covariates
	for i := range list {
		if list[i].name == name {
			return &list[i]
		}
	}
	return nil
}

// Number is a covariate's value, with 1 for true and 0 for false. It panics if there is no such number.
func (s Stimulus) Number(name string) float64 {
	c := s.find(name)
	if c == nil {
		panic(s.unknown(name))
	}
	if !c.numeric {
		panic(fmt.Errorf("covariate %q is the text %q; expected a number, or a call of Text", name, c.text))
	}
	return c.number
}

// Text is a covariate's value as text, even if it is a number. It panics if there is no such covariate.
func (s Stimulus) Text(name string) string {
	c := s.find(name)
	if c == nil {
		panic(s.unknown(name))
	}
	return c.words()
}

func (c *covariate) isPlainNumber() bool { return c.numeric && c.text == "" }

func (c *covariate) words() string {
	if !c.isPlainNumber() {
		return c.text
	}
	if c.number == math.Trunc(c.number) && math.Abs(c.number) < 1e15 {
		return strconv.FormatInt(int64(c.number), 10)
	}
	return strconv.FormatFloat(c.number, 'g', -1, 64)
}

func (c *covariate) value() any {
	switch {
	case c.isPlainNumber():
		return c.number
	case c.numeric && (c.text == "true" || c.text == "false"):
		return c.number == 1
	}
	return c.text
}

func (s Stimulus) unknown(name string) error {
	return fmt.Errorf("the stimulus has no covariate %q among %q%s", name, s.Names(),
		cmp.Or(suggest.Clause(name, s.Names()), "; name it in Columns.Covariates, or add it with With"))
}

// Has reports whether there is a covariate of this name.
func (s Stimulus) Has(name string) bool { return s.find(name) != nil }

// IsNumber reports whether there is a covariate of this name that Number can give.
func (s Stimulus) IsNumber(name string) bool {
	c := s.find(name)
	return c != nil && c.numeric
}

// Names lists the covariates, in the order in which they were added.
func (s Stimulus) Names() []string {
	names := make([]string, len(s.read().covariates))
	for i, c := range s.read().covariates {
		names[i] = c.name
	}
	return names
}

// Options lists what may be chosen, and is empty if anything may. Stimuli share the list, so do not change it.
func (s Stimulus) Options() []string { return s.read().options }

// Answer is the right choice, or "" if there is none.
func (s Stimulus) Answer() string { return s.read().answer }

// Key is the same for two stimuli just when they have the same covariates in the same order, and the same options and
// answer. It is for maps, and not for reading.
func (s Stimulus) Key() string {
	key := make([]byte, 0, 128)
	add := func(text string) { key = append(binary.AppendUvarint(key, uint64(len(text))), text...) }
	c := s.read()
	add(c.answer)
	for _, option := range c.options {
		add(option)
	}
	add("")
	for _, v := range c.covariates {
		add(v.name)
		add(v.text)
		key = strconv.AppendBool(key, v.numeric)
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(v.number+0)) // −0 + 0 is 0
	}
	return string(key)
}

// streams derives the stimulus's random streams from a participant's.
func (s Stimulus) streams(key stream.Key) stream.Key {
	for _, c := range s.read().covariates {
		if c.numeric {
			key = key.WithNumber(c.number)
		} else {
			key = key.WithText(c.text)
		}
	}
	return key
}

// String lists the covariates, as in "frequency 12.5, font bold".
func (s Stimulus) String() string {
	var parts []string
	for _, c := range s.read().covariates {
		parts = append(parts, c.name+" "+c.words())
	}
	return cmp.Or(strings.Join(parts, ", "), "a stimulus with no covariates")
}

// Columns gives tables and files a column for each covariate, and one for the answer if there is one.
func (s Stimulus) Columns(yield func(name string, value any) bool) {
	s.columnsBetween(nil, nil, yield)
}

type column struct {
	name  string
	value any
}

// columnsBetween yields the stimulus's columns amid those of its row. A covariate that has the name of one of those
// is left out if it says the same, and otherwise is renamed.
func (s Stimulus) columnsBetween(before, after []column, yield func(string, any) bool) {
	if s.Answer() != "" {
		after = append([]column{{"Answer", s.Answer()}}, after...)
	}
	fixed, row := slices.Concat(before, after), before
	for _, c := range s.read().covariates {
		if i := slices.IndexFunc(fixed, func(f column) bool { return f.name == c.name }); i < 0 {
			row = append(row, column{c.name, c.value()})
		} else if fixed[i].value != c.words() {
			row = append(row, column{"Stimulus." + c.name, c.value()})
		}
	}
	for _, c := range append(row, after...) {
		if !yield(c.name, c.value) {
			return
		}
	}
}

func (s Stimulus) allows(choice string) bool {
	return choice == "" || len(s.Options()) == 0 || slices.Contains(s.Options(), choice)
}

func (s Stimulus) check() error {
	if !s.allows(s.Answer()) {
		return fmt.Errorf("the answer to %v is %q; expected one of its options, %q", s, s.Answer(), s.Options())
	}
	return nil
}

// An interner gives stimuli that are equal one pointer, so that == compares them.
type interner struct {
	byPointer map[*content]Stimulus
	byKey     map[string]Stimulus
}

func newInterner() interner { return interner{map[*content]Stimulus{}, map[string]Stimulus{}} }

func (in interner) of(s Stimulus) Stimulus {
	first, ok := in.byPointer[s.content]
	if !ok {
		key := s.Key()
		if first, ok = in.byKey[key]; !ok {
			first = Stimulus{content: s.content}
			in.byKey[key] = first
		}
		in.byPointer[s.content] = first
	}
	return first
}
