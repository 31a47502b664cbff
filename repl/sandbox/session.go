package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"cogpad/repl"
	"cogpad/repl/journal"
	"cogpad/repl/script"
	"cogpad/stdlib/host"
)

// Config describes a Session.
type Config struct {
	Dir        string   // the current folder, as host.RealFolder gives it
	Allow      []string // further folders, likewise
	WriteTo    string   // if set, an existing folder that takes all writes
	Args       []string
	Params     map[string]string
	Seed       int
	Memory     uint64        // in bytes
	Timeout    time.Duration // for each entry; 0 is none
	NoWarnings bool

	Stdin          io.Reader // nil is empty
	Stdout, Stderr io.Writer // these must be safe for concurrent use
	Display        func() host.Display
	Interrupts     chan os.Signal

	Record   bool             // whether to keep Records
	Restore  bool             // whether to run the Records again when a worker dies
	Patience time.Duration    // if set, a restoration that would take longer waits for a call of Restore
	Journal  *journal.Journal // may be nil
}

// A Session is a repl.Session in a worker process. It is not safe for concurrent use.
type Session struct {
	config  Config
	client  *client // nil when no worker runs
	records []journal.Record
	dormant map[int]bool // the IDs of records whose effects the worker lacks
	named   map[int]bool // the IDs of left-out records that the user has been told of
	lastID  int
	notes   string // comments that wait for the next record
	marred  bool   // whether the last restoration made a sound entry fail
}

// New starts a worker, and returns without waiting for it. Close ends it.
func New(config Config) (*Session, error) {
	s := &Session{config: config, dormant: map[int]bool{}, named: map[int]bool{}}
	config.Journal.Set(s.Settings())
	return s, s.restart("")
}

// Close ends the worker.
func (s *Session) Close() {
	if s.client != nil {
		s.client.close()
		s.client = nil
	}
}

func (s *Session) restart(scratch string) (err error) {
	s.Close()
	s.client, err = newClient(&s.config, scratch)
	return err
}

// Settings are the session's seed and allowed folders.
func (s *Session) Settings() journal.Settings {
	return journal.Settings{Seed: s.config.Seed, Allow: slices.Clone(s.config.Allow)}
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

// Notes are the comments that no entry has followed yet.
func (s *Session) Notes() string { return s.notes }

// Eval runs an entry, above which the user wrote comments. It fails with a
// *repl.Error, or with a *Death, after which the next call restores the session.
func (s *Session) Eval(entry repl.Entry, comments string) (journal.Record, error) {
	s.Note(comments)
	return s.run(opEval, entry)
}

// RunProgram runs a package main file.
func (s *Session) RunProgram(entry repl.Entry) (journal.Record, error) {
	return s.run(opRunProgram, entry)
}

func (s *Session) run(op op, entry repl.Entry) (journal.Record, error) {
	s.lastID++
	record := journal.Record{ID: s.lastID, Entry: entry, Comments: s.notes, Folders: len(s.config.Allow), LeftOut: "it never finished"}
	s.config.Journal.Put(record)
	result, took, err := s.send(s.requestFor(op, record))
	if err != nil || result.Failure != nil && result.Failure.Cause == repl.Rejected {
		s.config.Journal.Drop(record.ID)
		return record, cmp.Or[error](err, result.Failure)
	}
	s.notes, record.Draws = "", result.Draws
	record.Took, record.Reads, record.Result, record.LeftOut = took, result.Reads, result.recorded(), ""
	switch {
	case result.death != nil:
		err = s.blame(result.death, record)
		record.LeftOut = result.death.Reason
	case result.stopped == byTimeout:
		err, record.LeftOut = interruption(result.Failure, timedOut(s.config.Timeout)), "it timed out"
	case result.stopped == byUser:
		err, record.LeftOut = interruption(result.Failure, "interrupted"), "it was interrupted"
	case result.Failure != nil:
		err = result.Failure
	}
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

func (s *Session) requestFor(op op, record journal.Record) request {
	r := request{Op: op, ID: record.ID, Entries: []repl.Entry{record.Entry}, Folders: record.Folders, Warnings: s.Warnings()}
	if s.config.Display != nil {
		r.Display = s.config.Display()
	}
	return r
}

func (r reply) recorded() script.Result {
	result := script.Result{Output: r.Text}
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
		if r.Op != opEval && r.Op != opRunProgram {
			timeout = 0
		}
		start := time.Now()
		result = s.client.call(r, timeout)
		if result.death == nil {
			if result.Problem != "" {
				err = errors.New(result.Problem)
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

// forgetInterrupts drops a Ctrl-C that came too late for the previous entry.
func (s *Session) forgetInterrupts() {
	for s.config.Restore && len(s.config.Interrupts) > 0 {
		<-s.config.Interrupts
	}
}

func (s *Session) ask(r request) (answer, error) {
	result, _, err := s.send(r)
	switch {
	case result.death != nil:
		err = s.blame(result.death, journal.Record{})
	case result.stopped != notStopped:
		err = interruption(nil, "interrupted")
	case result.Failure != nil:
		err = result.Failure
	}
	return result.answer, err
}

// Check type-checks entries in a throwaway session, and returns their calls of Param.
func (s *Session) Check(entries []repl.Entry) ([]repl.Parameter, error) {
	a, err := s.ask(request{Op: opCheck, Entries: entries})
	return a.Parameters, err
}

// CheckProgram is Check for a package main file.
func (s *Session) CheckProgram(entry repl.Entry) ([]repl.Parameter, error) {
	a, err := s.ask(request{Op: opCheckProgram, Entries: []repl.Entry{entry}})
	return a.Parameters, err
}

// Complete returns the words that could replace source[start:cursor]. It leaves
// a dead worker alone, since a restoration would write over the line being edited.
func (s *Session) Complete(source string, cursor int) (start int, candidates []string) {
	if s.client == nil {
		return cursor, nil
	}
	result := s.client.call(request{Op: opComplete, Text: source, Cursor: cursor}, 0)
	return result.Start, result.Words
}

// Doc returns a name's signature and doc comment.
func (s *Session) Doc(name string) (string, error) {
	a, err := s.ask(request{Op: opDoc, Text: name})
	return a.Text, err
}

// Find searches names and doc comments.
func (s *Session) Find(word string) ([]string, error) {
	a, err := s.ask(request{Op: opFind, Text: word})
	return a.Words, err
}

// TypeOf returns an expression's type, without running it.
func (s *Session) TypeOf(expression string) (string, error) {
	a, err := s.ask(request{Op: opType, Text: expression})
	return a.Text, err
}

// Names lists what the entries have declared.
func (s *Session) Names() ([]repl.Name, error) {
	a, err := s.ask(request{Op: opNames})
	return a.Names, err
}

// UnusedParams lists the given parameters that no call of Param has asked for.
func (s *Session) UnusedParams() ([]string, error) {
	a, err := s.ask(request{Op: opUnusedParams})
	return a.Words, err
}
