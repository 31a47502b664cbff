package batch

import (
	"errors"
	"fmt"

	"cogpad/repl"
	"cogpad/repl/journal"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
	"cogpad/stdlib/event"
)

// mostChanges bounds the warnings of a load, since one changed result changes those that follow from it.
const mostChanges = 3

// Run runs the script up to its first error, and ends the session. It returns the given parameters that the script
// never asked for.
func (s Script) Run(session *sandbox.Session) (unused []string, err error) {
	err = s.play(session, func(script.Step, journal.Record) {})
	unused, endErr := session.Finish()
	exit, _ := errors.AsType[*repl.Error](err)
	if err == nil || exit != nil && exit.Cause == repl.Exited && endErr != nil {
		err = endErr
	} else if endErr != nil {
		session.Tell(event.Error, "%v", endErr)
	}
	return unused, err
}

// Load runs the script in a session that goes on, and warns of results that are not the recorded ones.
func (s Script) Load(session *sandbox.Session) error {
	changes := 0
	err := s.play(session, func(step script.Step, record journal.Record) {
		recorded := s.Saved() && !s.Notebook || step.Result != script.Result{}
		if change, changed := s.change(step, record); changed && recorded {
			if changes++; changes <= mostChanges {
				session.Tell(event.Warning, "%v", change)
			}
		}
	})
	if changes > mostChanges {
		session.Tell(event.Warning, "and %d more results are not the recorded ones", changes-mostChanges)
	}
	return err
}

// play runs the script up to its first error. An entry that is recorded as failing must fail again.
func (s Script) play(session *sandbox.Session, ran func(script.Step, journal.Record)) error {
	if s.Program {
		_, err := session.Run(s.whole())
		return err
	}
	protect := ""
	if gap, found := s.Gap(); found {
		session.Tell(event.Warning, "%s lacks the work of an entry that did not finish, "+
			"so its results may not be the session's", s.Path)
		protect = fmt.Sprintf("the file may hold work that this run lacks; to replace it, move it away, "+
			"or delete the line %q from %s", gap, s.Path)
	}
	for _, step := range s.Steps {
		job := s.job(step)
		job.Protect = protect
		record, err := session.Run(job)
		switch expected := step.Result.Error != ""; {
		case expected && err == nil:
			return fmt.Errorf("%s:%d: %s is recorded as failing, but did not fail; if that is right, "+
				"delete the \"// Error:\" comment below it",
				s.Path, step.Line, sandbox.Quote(step.Source))
		case expected && recordable(err):
			session.Tell(event.Message, "%s:%d: failed, as recorded: %s", s.Path, step.Line, record.Result.Error)
		case err != nil:
			return err
		}
		ran(step, record)
	}
	return nil
}

// recordable reports whether an entry's outcome is of a kind that saved files hold.
func recordable(err error) bool {
	failure, ok := errors.AsType[*repl.Error](err)
	return err == nil || ok && (failure.Cause == repl.Failed || failure.Cause == repl.Exited)
}
