package sandbox

import (
	"cogpad/repl"
	"cogpad/repl/journal"
)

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

// Check type-checks jobs in a throwaway session, and returns their calls of Param. It warns only if asked to, since
// running them warns again.
func (s *Session) Check(jobs []Job, warn bool) ([]repl.Parameter, error) {
	r := request{Op: opCheck, Warnings: warn}
	for _, job := range jobs {
		if r.Entries = append(r.Entries, job.Entry); job.Program {
			r.Op = opCheckProgram
		}
	}
	a, err := s.ask(r)
	return a.Parameters, err
}

// Finish ends a run of a script or a session: it makes the calls that were deferred to the end, and lists the given
// parameters that no call of Param has asked for. It ends the worker too if the script has left goroutines behind,
// which could slow or crash a later run.
func (s *Session) Finish() (unused []string, err error) {
	if s.client == nil {
		return nil, nil
	}
	a, err := s.ask(request{Op: opFinish})
	if a.Busy {
		s.Close()
	}
	return a.Words, err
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
