package trial

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"cogpad/models/internal/cells"
	"cogpad/models/internal/tally"
)

// No task has a median time outside these milliseconds, so one that does is in another unit.
const shortestMedian, longestMedian = 15, 60_000

// A time is impossible if it is above both so many medians and so many milliseconds: the session was interrupted,
// or the cell holds a clock's reading.
const impossibleMedians, impossibleTime = 50, 30_000

func (s *sieve) impossible(ms float64) bool {
	return ms > max(impossibleMedians*s.median, impossibleTime)
}

// readTimes gives each trial its time in milliseconds, or NaN if the cell says that there was no response.
func (s *sieve) readTimes() error {
	if s.RT == "" {
		return nil
	}
	column, err := s.outcomes(s.RT)
	if err != nil {
		return err
	}
	times, notNumbers := s.table.Floats(s.RT)
	worded := slices.ContainsFunc(s.rows, func(row int) bool {
		return column[row] != "" && isNoResponseWord(column[row])
	})
	if notNumbers != nil && len(s.dropped) == 0 && !worded && len(s.NoResponse) == 0 {
		return notNumbers
	}
	for _, row := range s.rows {
		time := math.NaN()
		if notNumbers == nil && column[row] != "" {
			time = times[row]
		} else if !isNoResponseWord(column[row]) {
			if time, err = cells.Number(s.RT, row, column[row]); err != nil {
				return err
			}
		}
		if time == 0 || time == -1 || time <= -9 && allNines(-time) {
			time = math.NaN()
		}
		s.trials[row].RT = time
	}
	s.blankNines()
	for _, row := range s.rows {
		if t := &s.trials[row]; s.Unit == Seconds {
			// Rounded, so that 1.001 s is not below a limit of 1001 ms.
			t.RT = math.Round(t.RT*1e12) / 1e9
		}
	}
	return s.checkUnit()
}

func allNines(x float64) bool { return strings.Trim(strconv.FormatFloat(x, 'f', -1, 64), "9") == "" }

// blankNines takes 999, 9999 or the like for no response if it is more than twice any other time.
func (s *sieve) blankNines() {
	var largest, next float64
	for _, row := range s.rows {
		if time := s.trials[row].RT; time > largest {
			largest, next = time, largest
		} else if time > next && time < largest {
			next = time
		}
	}
	for _, row := range s.rows {
		if t := &s.trials[row]; t.RT == largest && next > 0 && largest > 2*next && largest >= 99 && allNines(largest) {
			t.RT = math.NaN()
		}
	}
}

func median(times []float64) float64 {
	slices.Sort(times)
	return times[len(times)/2]
}

// checkUnit refuses times that are plainly in another unit, everyone's or one participant's.
func (s *sieve) checkUnit() error {
	var all []float64
	var people tally.Groups[string, []float64]
	for _, row := range s.rows {
		if t := &s.trials[row]; t.RT > 0 && finite(t.RT) {
			own := people.Of(t.Participant)
			*own, all = append(*own, t.RT), append(all, t.RT)
		}
	}
	if len(all) == 0 {
		return nil
	}
	if s.median = median(all); s.median < shortestMedian || s.median > longestMedian {
		return fmt.Errorf("read as %v, most times in column %q are outside %d ms to %d s, with a median of %.6g ms; "+
			"set Unit to Seconds or Milliseconds, whichever the column holds",
			s.Unit, s.RT, shortestMedian, longestMedian/1000, s.median)
	}
	for i, name := range people.Keys {
		const apart = 200
		if own := median(people.Values[i]); len(people.Values[i]) >= 5 && max(own/s.median, s.median/own) > apart {
			return fmt.Errorf("read as %v, participant %q has a median time of %.6g ms, and everyone of %.6g ms; "+
				"expected one unit throughout column %q", s.Unit, name, own, s.median, s.RT)
		}
	}
	return nil
}

// blankPileUp finds time-outs that were logged as errors at the deadline: the slowest time is shared by several
// errors and by no correct response, and is far commoner than the time before it.
func (s *sieve) blankPileUp() {
	var slowest, next float64
	counts := map[float64]int{}
	for _, row := range s.rows {
		if t := &s.trials[row]; t.Choice != "" && t.RT > 0 && !s.impossible(t.RT) {
			if counts[t.RT]++; t.RT > slowest {
				slowest, next = t.RT, slowest
			} else if t.RT > next && t.RT < slowest {
				next = t.RT
			}
		}
	}
	if next == 0 || counts[slowest] < 3 || counts[slowest] <= 2*counts[next] || slices.ContainsFunc(s.rows,
		func(row int) bool {
			return s.trials[row].RT == slowest && s.trials[row].Correct()
		}) {
		return
	}
	for _, row := range s.rows {
		if t := &s.trials[row]; t.RT == slowest {
			t.Choice = ""
		}
	}
}

// applyWindow drops the rows that the window does not keep.
func (s *sieve) applyWindow() error {
	s.done, s.kept = slices.Clone(s.rows), Window{}.and(s.window())
	if s.RT != "" && s.Choice == "" {
		s.blankPileUp()
	}
	for _, row := range s.rows {
		t := &s.trials[row]
		if s.DropErrors && t.Answer() == "" && t.Choice != "" {
			return fmt.Errorf("row %d (counting from 0) has no right answer for DropErrors to go by; "+
				"name an Answer, Correct or Error column", row)
		}
		if math.IsNaN(t.RT) {
			t.Choice = ""
		}
		t.Response = t.censor(s.Deadline)
	}
	dropTrials := func(reason string, applies func(t *Trial) bool) {
		s.drop(reason, func(row int) bool { return applies(&s.trials[row]) })
	}
	if s.kept.Deadline == 0 {
		s.kept.MaxRT = earlier(s.kept.MaxRT, s.apparentDeadline())
		dropTrials("no response", func(t *Trial) bool { return t.Choice == "" })
	}
	dropTrials("the time is negative or infinite", func(t *Trial) bool { return t.RT < 0 || !finite(t.RT) })
	if i := slices.IndexFunc(s.rows, func(row int) bool { return s.impossible(s.trials[row].RT) }); i >= 0 &&
		s.MaxRT == 0 && s.Deadline == 0 {
		reason := fmt.Sprintf("an impossible time, over %d times the median, such as %.0f ms; set MaxRT to keep it",
			impossibleMedians, s.trials[s.rows[i]].RT)
		dropTrials(reason, func(t *Trial) bool { return s.impossible(t.RT) })
	}
	dropTrials(fmt.Sprintf("faster than %v ms", s.MinRT), func(t *Trial) bool { return t.RT < s.MinRT })
	dropTrials(fmt.Sprintf("slower than %v ms", s.MaxRT), func(t *Trial) bool { return s.MaxRT > 0 && t.RT > s.MaxRT })
	s.noteAnticipations()
	s.noteReversals()
	if s.DropErrors {
		dropTrials("no response", func(t *Trial) bool { return t.Choice == "" })
		dropTrials("a wrong response", func(t *Trial) bool { return !t.Correct() })
	}
	return nil
}

// apparentDeadline is the time by which responses were cut off, or 0 if every trial has one. That is the earliest
// time logged for a time-out if no response came later, and otherwise the slowest response.
func (s *sieve) apparentDeadline() float64 {
	slowest, logged, timeouts := 0.0, math.Inf(1), false
	for _, row := range s.rows {
		switch t := &s.trials[row]; {
		case t.Choice == "":
			if timeouts = true; t.RT > 0 {
				logged = min(logged, t.RT)
			}
		case finite(t.RT) && (!s.impossible(t.RT) || s.MaxRT > 0):
			slowest = max(slowest, t.RT)
		}
	}
	switch {
	case !timeouts:
		return 0
	case logged >= slowest && finite(logged):
		return logged
	}
	return slowest
}
