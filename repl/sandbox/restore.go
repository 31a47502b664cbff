package sandbox

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize/english"

	"cogpad/internal/escape"
	"cogpad/repl"
	"cogpad/repl/journal"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
)

// Quote returns the start of an entry, to name it in a message.
func Quote(source string) string {
	return "`" + ansi.Truncate(escape.Line(strings.Join(strings.Fields(source), " ")), 50, "…") + "`"
}

// Entries returns a count with its noun, as in "1 entry".
func Entries(n int) string { return english.Plural(n, "entry", "entries") }

// Recover replaces a worker that has died, and says so.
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
		s.config.say("%v", death)
	}
	if !s.config.Restore {
		return errEnded
	}
	live, cost := s.live()
	if s.config.Patience == 0 || cost <= s.config.Patience {
		return s.rebuild()
	}
	for _, id := range live {
		s.dormant[id] = true
	}
	s.config.say("Your variables went with it. Type :restore to run %s again, which takes about %v. "+
		":save also has them.",
		Entries(len(live)), cost.Round(time.Second))
	return s.restart("", nil)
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
		stakes = append(stakes, fmt.Sprintf("Running %s again takes about %v.", Entries(len(live)),
			cost.Round(time.Second)))
	}
	for _, record := range s.records {
		if record.LeftOut != "" && !record.NoEffect && !s.named[record.ID] {
			stakes = append(stakes, "The variables that "+
				Quote(record.Entry.Source)+" changed before it was stopped will be lost.")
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
		if _, err := disk.RealFolder(folder); err != nil {
			s.config.say("The allowed folder %s has gone.", escape.Line(folder))
		} else {
			s.config.say("Allowed again: %s", escape.Line(folder))
			allow = append(allow, folder)
		}
		reach = append(reach, len(allow))
	}
	for _, folder := range past.Settings.Sources {
		if _, err := disk.RealFolder(folder); err == nil && !slices.Contains(s.config.Sources, folder) {
			s.config.Sources = append(slices.Clip(s.config.Sources), folder)
		}
	}
	if past.Damaged > 0 {
		s.config.say("warning: the journal %s is damaged in %s. Any entry that was only there is lost, "+
			"with whatever it assigned.",
			past.Path(), english.Plural(past.Damaged, "place", ""))
	}
	if past.Settings.Build != s.Settings().Build {
		for _, record := range past.Records {
			for name := range record.States {
				record.States[name] = repl.State{}
			}
		}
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
		if i > 0 && i >= len(past.Records) && records[i].Draws == 0 {
			records[i].Random = records[i-1].RandomAfter()
		}
		records[i].ID = i + 1
		s.config.Journal.Put(records[i])
	}
	s.records, s.lastID = records, len(records)
	clear(s.named)
	if past.Damaged > 0 {
		past.Dismiss() // a person may still make out what was there
	} else if s.config.Journal.Err() == nil {
		past.Delete()
	}
	return s.Restore()
}

// Allow adds a folder, as disk.RealFolder gives it. Landlock only tightens, so this takes a new worker.
func (s *Session) Allow(folder string) error {
	s.config.Allow = append(slices.Clip(s.config.Allow), folder)
	s.config.Journal.Set(s.Settings())
	return s.rebuild()
}

// AllowSource lets scripts import Go source from a folder, and likewise takes a new worker.
func (s *Session) AllowSource(folder string) error {
	s.config.Sources = append(slices.Clip(s.config.Sources), folder)
	s.config.Journal.Set(s.Settings())
	return s.rebuild()
}

// Reset forgets every entry, and starts again from a seed.
func (s *Session) Reset(seed int) error {
	if _, err := s.Finish(); err != nil {
		s.Tell(event.Error, "%v", err)
	}
	s.config.Seed, s.records, s.marred = seed, nil, false
	clear(s.dormant)
	clear(s.named)
	s.config.Journal.Finish()
	s.config.Journal.Set(s.Settings())
	return s.restart("", nil)
}
