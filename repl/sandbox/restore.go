package sandbox

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize/english"

	"cogpad/internal/escape"
	"cogpad/repl/journal"
	"cogpad/stdlib/host"
)

// mostNotes bounds each list in the report of a restoration.
const mostNotes = 5

// Quote returns the start of an entry, to name it in a message.
func Quote(source string) string {
	return "`" + ansi.Truncate(escape.Line(strings.Join(strings.Fields(source), " ")), 50, "…") + "`"
}

// Entries returns a count with its noun, as in "1 entry".
func Entries(n int) string { return english.Plural(n, "entry", "entries") }

func (s *Session) say(format string, args ...any) { fmt.Fprintf(s.config.Stderr, format+"\n", args...) }

// Recover replaces a worker that has died, and says so on standard error.
func (s *Session) Recover() error {
	if s.client != nil {
		select {
		case <-s.client.dead:
		default:
			return nil
		}
		death := s.blame(s.client.death, journal.Record{})
		if s.client = nil; !s.config.Restore {
			return death
		}
		s.say("%v", death)
	}
	if !s.config.Restore {
		return errors.New("the worker process has ended")
	}
	live, cost := s.live()
	if s.config.Patience == 0 || cost <= s.config.Patience {
		return s.rebuild()
	}
	for _, id := range live {
		s.dormant[id] = true
	}
	s.say("Your variables went with it. Type :restore to run %s again, which takes about %v. :save also has them.", Entries(len(live)), cost.Round(time.Second))
	return s.restart("")
}

// live returns the IDs of the records whose effects the worker has, and how long they took.
func (s *Session) live() (ids []int, cost time.Duration) {
	for _, record := range s.records {
		if record.LeftOut == "" && !s.dormant[record.ID] {
			ids, cost = append(ids, record.ID), cost+record.Took
		}
	}
	return ids, cost
}

// Stakes says in sentences what a new worker would cost the user, if anything of note.
func (s *Session) Stakes() []string {
	var stakes []string
	if live, cost := s.live(); cost > s.config.Patience {
		stakes = append(stakes, fmt.Sprintf("Running %s again takes about %v.", Entries(len(live)), cost.Round(time.Second)))
	}
	for _, record := range s.records {
		if record.LeftOut != "" && !s.named[record.ID] {
			stakes = append(stakes, fmt.Sprintf("What %s assigned before it was stopped will be undone.", Quote(record.Entry.Source)))
		}
	}
	return stakes
}

// Incomplete reports whether Restore could bring back something that the worker lacks.
func (s *Session) Incomplete() bool { return len(s.dormant) > 0 || s.marred }

// Restore runs every entry again in a new worker, the dormant ones too.
func (s *Session) Restore() error {
	clear(s.dormant)
	return s.rebuild()
}

// Adopt puts an earlier session's entries before this one's, takes its seed and folders, and restores.
func (s *Session) Adopt(past journal.Past) error {
	// A record's Folders counts from the start of the list, so the earlier session's come first.
	var allow []string
	reach := []int{0} // how many of allow stand for the first i folders of the earlier session
	for _, folder := range past.Settings.Allow {
		if _, err := host.RealFolder(folder); err != nil {
			s.say("The allowed folder %s has gone.", escape.Line(folder))
		} else {
			s.say("Allowed again: %s", escape.Line(folder))
			allow = append(allow, folder)
		}
		reach = append(reach, len(allow))
	}
	records := slices.Concat(past.Records, s.records)
	s.config.Journal.Discard()
	s.config.Seed, s.config.Allow = past.Settings.Seed, append(allow, s.config.Allow...)
	s.config.Journal.Set(s.Settings())
	for i := range records {
		if i < len(past.Records) {
			records[i].Folders = reach[max(min(records[i].Folders, len(reach)-1), 0)]
		} else {
			records[i].Folders += len(allow)
		}
		records[i].ID = i + 1
		s.config.Journal.Put(records[i])
	}
	s.records, s.lastID = records, len(records)
	clear(s.named)
	if s.config.Journal.Err() == nil {
		past.Delete()
	}
	return s.Restore()
}

// Allow adds a folder, as host.RealFolder gives it. Landlock only tightens, so this takes a new worker.
func (s *Session) Allow(folder string) error {
	s.config.Allow = append(slices.Clip(s.config.Allow), folder)
	s.config.Journal.Set(s.Settings())
	return s.rebuild()
}

// Reset forgets every entry, and starts again from a seed.
func (s *Session) Reset(seed int) error {
	s.config.Seed, s.records, s.marred = seed, nil, false
	clear(s.dormant)
	clear(s.named)
	s.config.Journal.Finish()
	s.config.Journal.Set(s.Settings())
	return s.restart("")
}

// rebuild gives a new worker the effects of the records, and reports how it went.
func (s *Session) rebuild() error {
	for {
		outcome, err := s.rehearse()
		if err != nil {
			s.Close()
			return err
		}
		if outcome.again {
			continue
		}
		if len(s.records) == 0 {
			return nil
		}
		s.say("Restored %s.", Entries(outcome.restored))
		var leftOut []string
		for _, record := range s.records {
			if record.LeftOut != "" && !s.named[record.ID] {
				leftOut, s.named[record.ID] = append(leftOut, "Left out "+Quote(record.Entry.Source)+", and whatever it had assigned."), true
			}
		}
		if extra := len(leftOut) - mostNotes; extra > 0 {
			leftOut = append(leftOut[extra:], fmt.Sprintf("Left out %d more before those; :history marks them.", extra))
		}
		if extra := len(outcome.differences) - mostNotes; extra > 0 {
			outcome.differences = append(outcome.differences[:mostNotes], fmt.Sprintf("warning: and %d more", extra))
		}
		if s.marred = outcome.marred; s.marred {
			outcome.differences = append(outcome.differences, "If you can put that right, :restore tries again.")
		}
		for _, note := range slices.Concat(leftOut, outcome.differences) {
			s.say("  %s", note)
		}
		return nil
	}
}

type rehearsal struct {
	restored    int
	differences []string
	marred      bool // an entry that had succeeded now fails
	again       bool // an entry had to be set aside after it had begun, so the worker's state is no good
}

// rehearse runs the records in a new worker, with output muted and writes sent to a scratch folder.
func (s *Session) rehearse() (outcome rehearsal, err error) {
	scratch, err := os.MkdirTemp("", "cogpad-restore-")
	if err != nil {
		return outcome, fmt.Errorf("cannot restore the session: %w", err)
	}
	defer os.RemoveAll(scratch)
	if err := s.restart(scratch); err != nil {
		return outcome, err
	}
	s.client.muted.Store(true)
	defer s.client.muted.Store(false)
	s.forgetInterrupts()
	slow := time.AfterFunc(time.Second, func() { s.say("Running your entries again. Ctrl-C puts that off.") })
	defer slow.Stop()

	for i, record := range s.records {
		// Later entries must get the random numbers that they had.
		if record.LeftOut != "" && record.Draws > 0 && len(s.dormant) == 0 {
			if result := s.client.call(request{Op: opSkipDraws, Draws: record.Draws}, 0); result.stopped == byUser {
				s.setAside(i, result)
				return rehearsal{again: true}, nil
			}
		}
		if record.LeftOut != "" || s.dormant[record.ID] {
			continue
		}
		// An entry may now wait for something that a left-out one provided.
		result := s.client.call(s.requestFor(opEval, record), 10*(record.Took+time.Second))
		if result.Problem != "" {
			return outcome, errors.New(result.Problem)
		}
		if result.death != nil || result.stopped != notStopped {
			s.setAside(i, result)
			return rehearsal{again: true}, nil
		}
		outcome.restored++
		outcome.marred = outcome.marred || result.Failure != nil && record.Result.Error == ""
		for _, difference := range differences(record, result) {
			if !slices.Contains(outcome.differences, difference) {
				outcome.differences = append(outcome.differences, difference)
			}
		}
	}
	if result := s.client.call(request{Op: opEndRehearsal}, 0); result.Problem != "" {
		outcome.differences = append(outcome.differences, "warning: "+escape.Text(result.Problem))
	}
	return outcome, nil
}

// setAside deals with a record that did not get through its rehearsal.
func (s *Session) setAside(i int, result reply) {
	switch result.stopped {
	case byUser:
		for _, record := range s.records {
			if record.LeftOut == "" {
				s.dormant[record.ID] = true
			}
		}
		s.say("Stopped. Type :restore to run %s again.", Entries(len(s.dormant)))
	case byTimeout:
		s.leaveOut(i, "it did not finish when run again")
	default:
		if culprit, found := journal.Find(s.records, result.death.entry); found && s.records[culprit].LeftOut == "" {
			i = culprit
		}
		s.say("Running %s again: %s", Quote(s.records[i].Entry.Source), result.death.Reason)
		s.leaveOut(i, result.death.Reason)
	}
}

func differences(record journal.Record, now reply) []string {
	var notes []string
	note := func(format string, args ...any) { notes = append(notes, "warning: "+fmt.Sprintf(format, args...)) }
	entry, result := Quote(record.Entry.Source), now.recorded()
	for _, before := range record.Reads {
		reread := slices.ContainsFunc(now.Reads, func(r host.Read) bool { return r.Path == before.Path })
		if reread && !slices.Contains(now.Reads, before) {
			note("%s has changed since %s read it", escape.Line(before.Path), entry)
		}
	}
	switch {
	case result.Error != "" && result.Error != record.Result.Error:
		note("%s now fails: %s", entry, strings.SplitN(result.Error, "\n", 2)[0])
	case result.Error != record.Result.Error:
		note("%s failed before, and now does not", entry)
	case result.Output != record.Result.Output:
		note("the output of %s differs from before", entry)
	}
	return notes
}
