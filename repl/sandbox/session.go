package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"cogpad/repl"
	"cogpad/repl/journal"
	"cogpad/repl/script"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
	"cogpad/stdlib/host"
)

// A Session is a repl.Session in a worker process. It is not safe for concurrent use.
type Session struct {
	config  Config
	client  *client // nil when no worker runs
	records []journal.Record
	dormant map[int]bool // the IDs of records whose effects the worker lacks
	named   map[int]bool // the IDs of left-out records that the user has been told of
	lastID  int
	random  host.Position // where the worker's stream stands
	notes   string        // comments that wait for the next record
	marred  bool          // whether the last restoration lost something that another might bring back
}

// New starts a worker, and returns without waiting for it. Close ends it.
func New(config Config) (*Session, error) {
	s := &Session{config: config, dormant: map[int]bool{}, named: map[int]bool{}}
	config.Journal.Set(s.Settings())
	return s, s.restart("", config.Rewind)
}

// Close ends the worker.
func (s *Session) Close() {
	if s.client != nil {
		s.client.close()
		s.client = nil
	}
}

// restart starts an empty session in a new worker. If scratch is set, it takes the writes until the rehearsal ends.
func (s *Session) restart(scratch string, rewind []disk.Touch) (err error) {
	s.Close()
	if s.client, err = newClient(&s.config, scratch); err == nil {
		s.open(scratch, rewind)
	}
	return err
}

func (s *Session) open(scratch string, rewind []disk.Touch) {
	c := s.config
	s.random = host.Position{Seed: c.Seed}
	s.client.process.send(request{Op: opOpen, Opening: &opening{
		Dir: c.Dir, Allow: c.Allow, Sources: c.Sources, WriteTo: c.WriteTo, Scratch: scratch, Rewind: rewind,
		Args: c.Args, Params: c.Params, Seed: c.Seed, ReportFiles: c.ReportFiles || c.Record, TrackVariables: c.Restore,
		NoCompile: c.NoCompile, Output: c.Output,
	}})
}

// Renew starts an empty session, in the same worker if that is still fit for one.
func (s *Session) Renew(start Start) error {
	s.config.Start, s.records = start, nil
	if s.client == nil {
		return s.restart("", start.Rewind)
	}
	s.open("", start.Rewind)
	return nil
}

// Settings are the session's seed and folders.
func (s *Session) Settings() journal.Settings {
	c := s.config
	settings := journal.Settings{Seed: c.Seed, Allow: slices.Clone(c.Allow), Sources: slices.Clone(c.Sources)}
	if info, ok := debug.ReadBuildInfo(); ok {
		settings.Build = info.Main.Version + " " + info.GoVersion
	}
	return settings
}

// Records are the entries that compiled, in order. The caller must not change them.
func (s *Session) Records() []journal.Record { return s.records }

// SetWarnings turns warnings about likely mistakes on or off.
func (s *Session) SetWarnings(on bool) { s.config.NoWarnings = !on }

// Warnings reports whether warnings are on.
func (s *Session) Warnings() bool { return !s.config.NoWarnings }

// Note keeps the user's comments for the next entry that compiles.
func (s *Session) Note(comments string) {
	// An entry that is pasted again after a typo brings its comments again.
	s.notes = strings.TrimSuffix(s.notes, comments) + comments
}

// Tell gives the front end an event.
func (s *Session) Tell(kind event.Kind, format string, args ...any) {
	s.config.Front.Take(event.Event{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

// Notes are the comments that no entry has followed yet.
func (s *Session) Notes() string { return s.notes }

// A Job is an entry or a program to run.
type Job struct {
	repl.Entry
	Program  bool         // whether it is a whole file of package main
	Comments string       // that the user wrote above it
	Expected []disk.Touch // what it learnt from the files when it ran before
	Protect  string       // if set, why it may not change files that the session did not make
}

// Run runs a job. It fails with a *repl.Error, or with a *Death, after which the next call restores the session.
func (s *Session) Run(job Job) (journal.Record, error) {
	s.Note(job.Comments)
	if err := s.Recover(); err != nil {
		return journal.Record{}, err
	}
	s.lastID++
	record := journal.Record{
		ID: s.lastID, Entry: job.Entry, Comments: s.notes, Folders: len(s.config.Allow), Random: s.random,
		LeftOut: "it never finished",
	}
	s.config.Journal.Put(record)
	r := s.requestFor(record)
	if r.Expected, r.Protect = job.Expected, job.Protect; job.Program {
		r.Op = opRunProgram
	}
	result, took, err := s.send(r)
	if err != nil || result.Failure != nil && result.Failure.Cause == repl.Rejected {
		s.config.Journal.Drop(record.ID)
		return record, cmp.Or[error](err, result.Failure)
	}
	s.notes, record.LeftOut, record.Interpreted = "", "", result.Interpreted
	record.Took, record.Touches, record.Result, record.States = took, result.touches, result.recorded(), result.States
	if result.death == nil {
		record.Draws = result.Random.Drawn - min(record.Random.Drawn, result.Random.Drawn)
		s.random = result.Random
	}
	switch {
	case result.death != nil:
		err, record.LeftOut = s.blame(result.death, record), result.death.Reason
	case result.stopped == byTimeout:
		err, record.LeftOut = interruption(result.Failure, timedOut(s.config.Timeout)), "it timed out"
	case result.stopped == byUser:
		err, record.LeftOut = interruption(result.Failure, "interrupted"), "it was interrupted"
	case result.Failure != nil:
		err = result.Failure
	}
	// What a worker held dies with it, so the session goes on as if the entry had never been.
	wrote := slices.ContainsFunc(record.Touches, func(t disk.Touch) bool { return !t.IsInput() })
	record.NoEffect = record.LeftOut != "" && !wrote && record.Draws == 0 && !result.Changed
	if s.config.Record {
		s.records = append(s.records, record)
		s.config.Journal.Put(record)
	}
	return record, err
}

// interruption is the error of an entry that was told to stop. That holds even
// if it then ended by itself, since it may have seen ctx and cut its work short.
func interruption(failure *repl.Error, message string) *repl.Error {
	report := message
	if failure != nil && failure.Cause == repl.Interrupted {
		report = strings.Replace(failure.Report, failure.Message, message, 1)
	}
	return &repl.Error{Cause: repl.Interrupted, Message: message, Report: report}
}

func (s *Session) requestFor(record journal.Record) request {
	wants := s.config.Front.Wants()
	wants.Canonical = s.config.Record
	return request{
		Op: opEval, ID: record.ID, Entries: []repl.Entry{record.Entry}, Folders: record.Folders,
		Warnings: s.Warnings(), Wants: wants,
	}
}

func (r reply) recorded() script.Result {
	result := script.Result{Output: r.output}
	if r.Failure != nil {
		result.Error = script.Failure(r.Failure.Message)
	}
	return result
}

// blame returns the error for a death during current, and leaves out any earlier entry that caused it.
func (s *Session) blame(death *Death, current journal.Record) error {
	worded := *death
	if i, found := journal.Find(s.records, death.entry); found && death.entry != current.ID {
		s.leaveOut(i, "a goroutine that it started ended the worker")
		worded.Reason += ", in a goroutine started by " + Quote(s.records[i].Entry.Source)
	} else if current.Entry.File != "" {
		worded.Reason = fmt.Sprintf("%s:%d: %s", current.Entry.File, max(current.Entry.Line, 1), death.Reason)
	}
	return &worded
}

func (s *Session) leaveOut(i int, why string) {
	s.records[i].LeftOut = why
	s.config.Journal.Put(s.records[i])
}

// send gives a request to a worker that holds the session's state.
func (s *Session) send(r request) (result reply, took time.Duration, err error) {
	for attempt := 0; ; attempt++ {
		if err := s.Recover(); err != nil {
			return reply{}, 0, err
		}
		s.forgetInterrupts()
		timeout := s.config.Timeout
		if r.Op != opEval && r.Op != opRunProgram && r.Op != opFinish {
			timeout = 0
		}
		start := time.Now()
		result = s.client.call(r, timeout)
		if result.death == nil {
			if result.Problem != "" {
				err = Problem(result.Problem)
			}
			return result, time.Since(start), err
		}
		// A worker that died before the request arrived is Recover's to report.
		if s.client.started.Load() || result.stopped != notStopped || !s.config.Restore || attempt > 0 {
			s.client = nil
			return result, time.Since(start), nil
		}
	}
}

// A Problem is a worker's trouble that is no fault of the script, such as a folder that it cannot open.
type Problem string

func (p Problem) Error() string { return string(p) }

// forgetInterrupts drops a Ctrl-C that came too late for the previous entry.
func (s *Session) forgetInterrupts() {
	for s.config.Restore && len(s.config.Interrupts) > 0 {
		<-s.config.Interrupts
	}
}

var errEnded = errors.New("the worker process has ended")
