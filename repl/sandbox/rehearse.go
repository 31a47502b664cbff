package sandbox

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"cogpad/internal/escape"
	"cogpad/repl"
	"cogpad/repl/journal"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
)

// A rehearsal runs the records again in a new worker, with output muted, the files shown as they first were, and writes
// sent to a scratch folder. After each record it compares the variables with the states that the record holds. Those
// that differ at the end are left undeclared, so that no variable comes back with another value.
type rehearsal struct {
	*Session
	restored    int
	suspects    map[string]bool // variables that do not have their old values
	undone      []string        // files written by entries that were left out
	differences []string
	noted       map[string]bool // the same, as a set
	forgotten   []string        // the suspects' users
	failed      bool            // whether an entry that had succeeded now fails
	again       bool            // an entry had to be set aside after it had begun, so the worker's state is no good
}

// mostNotes bounds each list in the report of a restoration.
const mostNotes = 5

// rebuild gives a new worker the effects of the records, and reports how it went.
func (s *Session) rebuild() error {
	for {
		r := &rehearsal{Session: s, suspects: map[string]bool{}, noted: map[string]bool{}}
		if err := r.run(); err != nil {
			s.Close()
			return err
		}
		if !r.again {
			return nil
		}
	}
}

func (r *rehearsal) run() error {
	scratch, err := os.MkdirTemp("", "cogpad-restore-")
	if err != nil {
		return fmt.Errorf("cannot restore the session: %w", err)
	}
	defer os.RemoveAll(scratch)
	records := slices.DeleteFunc(slices.Clone(r.records),
		func(record journal.Record) bool { return r.dormant[record.ID] })
	if err := r.restart(scratch, changesOf(records)); err != nil {
		return err
	}
	worker := r.client
	worker.muted.Store(true)
	r.forgetInterrupts()
	slow := time.AfterFunc(time.Second, func() { r.config.say("Running your entries again. Ctrl-C puts that off.") })
	defer slow.Stop()

	end := request{Op: opEndRehearsal, Random: new(r.random)}
	for _, record := range records {
		if err := r.rehearse(record); err != nil || r.again {
			return err
		}
		// No later entry may be given numbers that an earlier one has had.
		if after := record.RandomAfter(); after.Seed == end.Random.Seed && after.Drawn > end.Random.Drawn {
			end.Random = &after
		}
	}
	slow.Stop()
	worker.muted.Store(false)
	end.Names, end.Undone = slices.Sorted(maps.Keys(r.suspects)), r.undone
	result := worker.call(end, 0)
	if result.Problem != "" {
		return Problem(result.Problem)
	}
	r.random, r.forgotten = result.Random, result.Words
	r.report()
	return nil
}

// changesOf returns what the records did to files. What a left-out one removed stays away.
func changesOf(records []journal.Record) (changes []disk.Touch) {
	for _, record := range records {
		for _, t := range record.Touches {
			if t.Kind == disk.Kept || t.Kind == disk.Made || t.Kind == disk.Removed && record.LeftOut == "" {
				changes = append(changes, t)
			}
		}
	}
	return changes
}

func (r *rehearsal) rehearse(record journal.Record) error {
	ask := r.requestFor(record)
	ask.Random, ask.Expected, ask.Wants = &record.Random, record.Touches, event.Wants{Canonical: true}
	for name, state := range record.States {
		if state.Sum != "" {
			ask.Names = append(ask.Names, name)
		}
	}
	if record.LeftOut != "" {
		ask = request{Op: opPassOver, Names: ask.Names, Expected: record.Touches}
		for _, t := range record.Touches {
			if t.Kind == disk.Writing {
				r.undone = append(r.undone, t.Path)
			}
		}
	}
	// An entry may now wait for something that a left-out one provided.
	result := r.client.call(ask, 10*(record.Took+time.Second))
	switch {
	case result.Problem != "":
		return Problem(result.Problem)
	case result.death != nil || result.stopped != notStopped:
		r.setAside(record, result)
		r.again = true
		return nil
	}
	how := otherInputs
	if record.LeftOut == "" {
		if how = r.compare(record, result); result.Failure == nil || record.Result.Error != "" {
			r.restored++
		}
	}
	r.judge(record.States, result.States, how)
	return nil
}

// An agreement says how far an entry did the same as before.
type agreement int

const (
	otherInputs agreement = iota // or it was not run at all
	otherOutput
	alike
)

// judge decides on the variables that an entry reached. Where a state is not known, or not wholly, it is trusted only
// if the entry did the same as before, with the same variables.
func (r *rehearsal) judge(before, now repl.Fingerprints, how agreement) {
	names := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(now)))
	if slices.ContainsFunc(names, func(name string) bool { return r.suspects[name] && !now[name].Fresh }) {
		how = otherInputs
	}
	for _, name := range names {
		was := before[name]
		is, declared := now[name]
		switch known := was.Sum != "" && is.Sum != ""; {
		case !declared, known && was.Sum != is.Sum, !known && how != alike,
			how == otherInputs && (was.Renewed || is.Renewed):
			r.suspects[name] = true
		case known && !is.Partial, is.Fresh:
			delete(r.suspects, name)
		}
	}
}

// compare notes how an entry differs from before.
func (r *rehearsal) compare(record journal.Record, now reply) agreement {
	note := func(format string, args ...any) {
		if text := "warning: " + fmt.Sprintf(format, args...); !r.noted[text] {
			r.noted[text], r.differences = true, append(r.differences, text)
		}
	}
	how, entry, result := alike, Quote(record.Entry.Source), now.recorded()
	var inputs disk.Inputs
	repeated := map[disk.Touch]bool{}
	for _, t := range now.touches {
		inputs.Add(t)
		repeated[t] = true
	}
	for _, t := range record.Touches {
		if t.IsInput() && !repeated[t] && inputs.Contradicts(t) {
			how = otherInputs
			note("%s since %s ran", escape.Line(t.Change()), entry)
		}
	}
	switch {
	case now.Failure != nil && now.Failure.Cause == repl.Rejected && len(r.suspects) > 0:
		return otherInputs // it uses a variable that has been lost, as the report will say
	case result.Error != "" && result.Error != record.Result.Error:
		r.failed = true
		note("%s now fails: %s", entry, strings.SplitN(result.Error, "\n", 2)[0])
	case result.Error != record.Result.Error:
		note("%s failed before, and now does not", entry)
	case result.Output != record.Result.Output && len(r.suspects) == 0:
		note("the output of %s differs from before", entry)
	}
	if result != record.Result {
		return min(how, otherOutput)
	}
	return how
}

// setAside deals with a record that did not get through its rehearsal.
func (r *rehearsal) setAside(record journal.Record, result reply) {
	i, _ := journal.Find(r.records, record.ID)
	switch {
	case result.stopped == byUser || record.LeftOut != "":
		for _, record := range r.records {
			r.dormant[record.ID] = true
		}
		r.config.say("Stopped. Type :restore to run %s again.", Entries(len(r.dormant)))
	case result.stopped == byTimeout:
		r.leaveOut(i, "it did not finish when run again")
	default:
		if culprit, found := journal.Find(r.records, result.death.entry); found && r.records[culprit].LeftOut == "" {
			i = culprit
		}
		r.config.say("Running %s again: %s", Quote(r.records[i].Entry.Source), result.death.Reason)
		r.leaveOut(i, result.death.Reason)
	}
}

func (r *rehearsal) report() {
	r.marred = r.failed || len(r.differences) > 0 && len(r.suspects) > 0
	if len(r.records) == 0 {
		return
	}
	var leftOut []string
	for _, record := range r.records {
		if record.LeftOut != "" && !r.named[record.ID] {
			leftOut = append(leftOut, "Left out "+Quote(record.Entry.Source)+", and whatever it had assigned.")
			r.named[record.ID] = true
		}
	}
	if extra := len(leftOut) - mostNotes; extra > 0 {
		leftOut = append(leftOut[extra:], fmt.Sprintf("Left out %d more before those; :history marks them.", extra))
	}
	notes := r.differences
	if extra := len(notes) - mostNotes; extra > 0 {
		notes = append(notes[:mostNotes], fmt.Sprintf("warning: and %d more", extra))
	}
	notes = append(leftOut, notes...)
	if lost := slices.Sorted(maps.Keys(r.suspects)); len(lost) > 0 {
		notes = append(notes, "Left undeclared, since the old value cannot be had again: "+
			english.WordSeries(lost, "and")+".")
	}
	if len(r.forgotten) > 0 {
		notes = append(notes, "Left undeclared too, for using that: "+english.WordSeries(r.forgotten, "and")+".")
	}
	if r.marred {
		notes = append(notes, "If you can put that right, :restore tries again.")
	}
	r.config.say("%s", strings.Join(append([]string{"Restored " + Entries(r.restored) + "."}, notes...), "\n  "))
}
