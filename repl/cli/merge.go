package cli

import (
	"bytes"
	"io"
	"os"

	"github.com/spf13/cobra"

	"cogpad/internal/escape"
	"cogpad/repl/sweep"
)

func mergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "merge DIR",
		Short: "Print a sweep's rows as one CSV",
		Long: `Merge prints the rows that a sweep recorded in DIR, each led by its parameters.

If any points are missing or failed, it prints the others, names those, and exits 1.`,
		Example: "  cogpad merge results > results.csv",
		Args:    arguments(1, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(_ *cobra.Command, args []string) error {
			var rows io.Writer = &stdout
			if isTerminal(os.Stdout) {
				rows = &escapedLines{w: rows}
			}
			return incomplete(sweep.Merge(args[0], rows, os.Stderr))
		},
	}
}

// escapedLines keeps recorded text from acting on the terminal. It waits for each line's end, so as not to split a
// character.
type escapedLines struct {
	w    io.Writer
	rest []byte
}

func (e *escapedLines) Write(p []byte) (int, error) {
	e.rest = append(e.rest, p...)
	end := bytes.LastIndexByte(e.rest, '\n') + 1
	_, err := io.WriteString(e.w, escape.Text(string(e.rest[:end])))
	e.rest = e.rest[end:]
	return len(p), err
}
