package trial

import (
	"fmt"
	"unique"

	"cogpad/models/internal/bulk"
)

// A Window says which responses could have been among some trials, so that a fit can allow for those that could not.
// Times are in milliseconds, and the limits are inclusive.
type Window struct {
	MinRT       float64 // faster responses were left out
	MaxRT       float64 // slower responses were left out, and so were time-outs; 0 for no limit
	Deadline    float64 // trials with no response by then are kept, as time-outs; 0 for none
	CorrectOnly bool    // errors and time-outs were left out
}

// Window is what Import, Trim or a design's Deadline did to the trials that this is one of.
func (t Trial) Window() Window {
	if t.window == (unique.Handle[Window]{}) {
		return Window{}
	}
	return t.window.Value()
}

// WithWindow returns the trial marked as having passed through w. Trim applies a window as well as marking it.
func (t Trial) WithWindow(w Window) Trial {
	if t.window = (unique.Handle[Window]{}); w != (Window{}) {
		t.window = unique.Make(w)
	}
	return t
}

func (w Window) check() error {
	switch {
	case !(w.MinRT >= 0 && finite(w.MinRT) && (w.MaxRT == 0 || w.MaxRT > w.MinRT)):
		return fmt.Errorf("the MinRT is %v and the MaxRT %v; expected 0 ≤ MinRT < MaxRT, in milliseconds",
			w.MinRT, w.MaxRT)
	case w.Deadline != 0 && !(w.Deadline > w.MinRT && finite(w.Deadline)):
		return fmt.Errorf("the Deadline is %v; expected 0 for none, or a time above %v ms", w.Deadline, w.MinRT)
	}
	return nil
}

// and is the window of passing through both. Of an upper limit and a deadline, only the earlier has any effect.
func (w Window) and(v Window) Window {
	both := Window{
		max(w.MinRT, v.MinRT), earlier(w.MaxRT, v.MaxRT), earlier(w.Deadline, v.Deadline),
		w.CorrectOnly || v.CorrectOnly,
	}
	switch {
	case both.MaxRT == 0 || both.Deadline == 0:
	case w.MaxRT > 0 && w.Deadline == 0 || both.MaxRT < both.Deadline: // time-outs are gone, or are to go
		both.MaxRT, both.Deadline = min(both.MaxRT, both.Deadline), 0
	default:
		both.MaxRT = 0
	}
	return both
}

// earlier takes 0 for no limit.
func earlier(a, b float64) float64 {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// censor makes a time-out of a response that misses a deadline.
func (r Response) censor(deadline float64) Response {
	if deadline > 0 && (r.Choice == "" || r.RT > deadline) {
		return Response{RT: deadline}
	}
	return r
}

func (w Window) keeps(t *Trial) bool {
	if t.Choice == "" {
		return w.MaxRT == 0 && !w.CorrectOnly
	}
	return t.RT >= w.MinRT && (w.MaxRT == 0 || t.RT <= w.MaxRT) && (!w.CorrectOnly || t.Correct())
}

// Trim returns the trials that are within a window, with those that miss its deadline as time-outs. They remember
// the window, so that a fit allows for it, which it cannot do for trials that you filter yourself.
func Trim(trials []Trial, w Window) ([]Trial, error) {
	if err := w.check(); err != nil {
		return nil, err
	}
	return trim(trials, w), nil
}

func trim(trials []Trial, w Window) []Trial {
	var kept []Trial
	var mark Trial // holds the new window for trials whose old one is last
	var last unique.Handle[Window]
	left := leftOut{}
	for i, t := range trials {
		bulk.Heed(i)
		if i == 0 || t.window != last {
			last, mark = t.window, mark.WithWindow(t.Window().and(w))
		}
		t.window = mark.window
		t.Response = t.censor(t.Window().Deadline)
		if t.Window().keeps(&t) {
			kept = append(kept, left.before(t))
		} else {
			left.add(t)
		}
	}
	return kept
}

// leftOut holds each participant's trials that were left out since the last that was kept.
type leftOut map[string][]Trial

func (l leftOut) add(t Trial) {
	list := append(l[t.Participant], t.leftOutBefore()...)
	t.trimmed = nil
	l[t.Participant] = append(list, t)
}

// before returns a trial that is kept, with those that were left out before it.
func (l leftOut) before(t Trial) Trial {
	if list, ok := l[t.Participant]; ok {
		all := append(list, t.leftOutBefore()...)
		t.trimmed = &all
		delete(l, t.Participant)
	}
	return t
}

func (t Trial) leftOutBefore() []Trial {
	if t.trimmed == nil {
		return nil
	}
	return *t.trimmed
}
