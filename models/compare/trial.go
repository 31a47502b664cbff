package compare

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"unique"

	"cogpad/models/trial"
)

// A Pair is the two numbers of a trial.
type Pair struct {
	Left  float64 // the number on the left
	Right float64 // the number on the right
}

func (p Pair) larger() float64  { return max(p.Left, p.Right) }
func (p Pair) smaller() float64 { return min(p.Left, p.Right) }
func (p Pair) ascending() Pair  { return Pair{p.smaller(), p.larger()} }
func (p Pair) words() string    { return fmt.Sprintf("%v against %v", p.Left, p.Right) }

// welford is ln(L/(L−S)).
func (p Pair) welford() float64 { return math.Log(p.larger() / (p.larger() - p.smaller())) }

func (p Pair) compare(q Pair) int {
	return cmp.Or(cmp.Compare(p.Left, q.Left), cmp.Compare(p.Right, q.Right))
}

func (p Pair) check() error {
	if !finite(p.Left) || !finite(p.Right) {
		return fmt.Errorf("the pair %s is not two finite numbers", p.words())
	}
	return nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// A Choice is the side that was chosen.
type Choice int

// The choices.
const (
	None  Choice = iota // no response in time: a time-out
	Left                // the number on the left
	Right               // the number on the right
)

// String gives "none", "left" or "right".
func (c Choice) String() string { return nameOf(c, "none", "left", "right") }

func (c Choice) opposite() Choice {
	if c == None {
		return None
	}
	return Left + Right - c
}

// A Goal is what the instruction asks for.
type Goal int

// The goals.
const (
	Larger  Goal = iota // choose the larger number; the default
	Smaller             // choose the smaller number
)

// String gives "larger" or "smaller".
func (g Goal) String() string { return nameOf(g, "larger", "smaller") }

// Answer is the correct choice for a pair, or None if its numbers are equal.
func (g Goal) Answer(pair Pair) Choice {
	switch {
	case pair.Left == pair.Right:
		return None
	case (pair.Left > pair.Right) == (g == Larger):
		return Left
	}
	return Right
}

func (g Goal) check() error {
	if g != Larger && g != Smaller {
		return fmt.Errorf("the Goal is %d; expected compare.Larger or compare.Smaller", int(g))
	}
	return nil
}

func nameOf[T ~int](value T, names ...string) string {
	if value < 0 || int(value) >= len(names) {
		return fmt.Sprint(int(value))
	}
	return names[value]
}

// A Response is how a trial ended.
type Response struct {
	Choice Choice  // Left, Right, or None for a time-out
	RT     float64 // the response time: cycles for the network, milliseconds for people
}

func (r Response) check() error {
	if r.Choice < None || r.Choice > Right {
		return fmt.Errorf("the Choice is %d; expected compare.Left, compare.Right or compare.None", int(r.Choice))
	}
	if r.Choice != None && !(r.RT >= 0 && finite(r.RT)) {
		return fmt.Errorf("the RT is %v; expected a finite time of 0 or more, "+
			"or the Choice compare.None for a time-out", r.RT)
	}
	return nil
}

// A Model answers one trial. It must draw random numbers only from rng, which
// is that trial's own stream, and must not keep rng.
type Model interface {
	// Respond chooses a side of pair, and says how long that took.
	Respond(pair Pair, rng *rand.Rand) Response
}

// A Trial is one response, a person's or a model's.
type Trial struct {
	Participant string // who responded; may be empty
	Condition   string // the condition's name; may be empty
	Goal        Goal   // the instruction, by which the choice is scored
	Pair               // the numbers shown
	Response           // the choice and its time

	window unique.Handle[trial.Window] `table:"-"`
}

// Window is the trimming that Import or Correct applied to the trials that this is one of, which a fit allows for.
func (t Trial) Window() trial.Window {
	if t.window == mark(trial.Window{}) {
		return trial.Window{}
	}
	return t.window.Value()
}

func mark(w trial.Window) (handle unique.Handle[trial.Window]) {
	if w != (trial.Window{}) {
		handle = unique.Make(w)
	}
	return handle
}

// Correct reports whether the trial has a response and it is the right one.
func (t Trial) Correct() bool { return t.Choice != None && t.Choice == t.Goal.Answer(t.Pair) }

func (t Trial) check() error { return cmp.Or(t.Pair.check(), t.Response.check(), t.Goal.check()) }

// Correct returns the correct trials, to which studies of people usually
// confine their mean times.
func Correct(trials []Trial) []Trial {
	var kept []Trial
	for _, t := range trials {
		if t.Correct() {
			w := t.Window()
			w.CorrectOnly = true
			t.window = mark(w)
			kept = append(kept, t)
		}
	}
	return kept
}
