package repl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cogpad/repl/internal/native"
)

// CanCompile reports whether hot functions are compiled to machine code on this system, with this version of Go.
func CanCompile() bool { return native.Supported() }

// Interpreted says, in a line each, which hot functions the latest entry ran without machine code, and why.
func (s *Session) Interpreted() (lines []string) {
	var reasons []string
	names := map[string][]string{}
	for _, f := range s.library.Machine.Interpreted() {
		reason, name := f.Reason.Error(), cmp.Or(f.Function, "the entry's loop")
		if names[reason] == nil {
			reasons = append(reasons, reason)
		}
		if !slices.Contains(names[reason], name) {
			names[reason] = append(names[reason], name)
		}
	}
	for _, reason := range reasons {
		const most = 4
		listed := names[reason]
		if len(listed) > most {
			listed = append(listed[:most-1], fmt.Sprintf("%d more", len(listed)-most+1))
		}
		lines = append(lines, fmt.Sprintf("%s stayed interpreted: %s", strings.Join(listed, ", "), reason))
	}
	return lines
}
