package repl

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cogpad/repl/internal/advice"
	"cogpad/repl/internal/check"
	"cogpad/repl/internal/machine"
	"cogpad/stdlib/host"
	"cogpad/stdlib/show"
)

// position is the start of a message about pos. The caller holds the lock.
func (s *Session) position(pos token.Pos) string {
	place, ok := s.front.Locate(pos)
	switch {
	case !ok:
		return ""
	case place.File == "":
		return fmt.Sprintf("line %d, column %d: ", place.Line, place.Column)
	}
	return fmt.Sprintf("%s:%d:%d: ", show.Escape(place.File), place.Line, place.Column)
}

// quote returns the line of pos with a caret under it. A long line is cut around the caret.
func (s *Session) quote(pos token.Pos) string {
	const before, after = 70, 40
	place, ok := s.front.Locate(pos)
	if !ok {
		return ""
	}
	line := []rune(strings.ReplaceAll(place.Text, "\t", " "))
	caret := min(place.Column-1, len(line))
	left := strings.TrimLeft(string(line[max(0, caret-before):caret]), " ")
	right := string(line[caret:min(len(line), caret+after)])
	if caret > before {
		left = "…" + left
	}
	if len(line) > caret+after {
		right += "…"
	}
	left = show.Escape(left)
	return "\n    " + left + show.Escape(right) + "\n    " + strings.Repeat(" ", ansi.StringWidth(left)) + "^"
}

// escapeLines keeps line breaks and indentation, and shows other control characters as text.
func escapeLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = show.Escape(line)
	}
	return strings.Join(lines, "\n")
}

func newError(cause Cause, position, message, detail string) *Error {
	message = escapeLines(message)
	first, _, _ := strings.Cut(message, "\n")
	return &Error{Cause: cause, Message: first, Report: position + message + detail}
}

// rejection words a compile error. The caller holds the lock.
func (s *Session) rejection(problem *check.Problem) *Error {
	message, hint := advice.Explain(s.front, problem)
	detail := s.quote(problem.Pos)
	if hint != "" {
		detail += "\nhint: " + escapeLines(hint)
	}
	return newError(Rejected, s.position(problem.Pos), message, detail)
}

// failure words a panic.
func (s *Session) failure(p *machine.Panic) *Error {
	cause, code, message := Failed, 0, ""
	switch value := p.Value.(type) {
	case machine.Interrupt:
		cause, message = Interrupted, value.Error()
	case host.Exit:
		cause, code, message = Exited, value.Code, fmt.Sprintf("the script called os.Exit(%d)", value.Code)
	case host.Failure:
		message = describe(value.Error)
		if stopped := s.host.Context().Err(); stopped != nil &&
			(errors.Is(value, stopped) || errors.Is(value, context.Canceled)) {
			cause, message = Interrupted, machine.Interrupt{}.Error()
		}
	default:
		message = "panic: " + describe(p.Error)
	}
	if p.Goroutine && cause == Failed {
		message += " (in a goroutine)"
	}

	s.linker.Lock()
	defer s.linker.Unlock()
	position, detail := "", ""
	if len(p.Trace) > 0 {
		position, detail = s.position(p.Trace[0].Pos), s.quote(p.Trace[0].Pos)+s.backtrace(p.Trace)
	}
	if hint := advice.ExplainPanic(message); hint != "" {
		detail += "\nhint: " + hint
	}
	failure := newError(cause, position, message, detail)
	failure.Code = code
	return failure
}

// describe calls a method of the script's, which may itself fail.
func describe(text func() string) (described string) {
	if machine.Catch(func() { described = text() }) != nil {
		return "a value that panics when it is printed"
	}
	return described
}

// backtrace lists the script's calls, innermost first. Repeats are counted, and the middle of a deep one is cut.
func (s *Session) backtrace(trace []machine.Site) string {
	const innermost, outermost = 6, 3
	if len(trace) == 1 && trace[0].Function == "" {
		return ""
	}
	var lines []string
	for i := 0; i < len(trace); {
		site, count := trace[i], 0
		for ; i < len(trace) && trace[i] == site; i++ {
			count++
		}
		if len(lines) >= innermost && len(trace)-i > outermost {
			lines = append(lines, fmt.Sprintf("… %d more calls", len(trace)-outermost-i+count))
			i = len(trace) - outermost
			continue
		}
		line := "in " + site.Function
		if site.Function == "" {
			line = "at the top level"
		}
		if place, ok := s.front.Locate(site.Pos); ok && place.File != "" {
			line += fmt.Sprintf(", %s:%d", show.Escape(place.File), place.Line)
		} else if ok {
			line += fmt.Sprintf(", line %d: %s",
				place.Line, ansi.Truncate(show.Escape(strings.TrimSpace(place.Text)), 60, "…"))
		}
		if count > 1 {
			line += fmt.Sprintf(" (%d times)", count)
		}
		lines = append(lines, line)
	}
	return "\n  " + strings.Join(lines, "\n  ")
}
