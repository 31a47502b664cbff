package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"cogpad/repl/batch"
	"cogpad/repl/sandbox"
	"cogpad/stdlib/screen"
)

func replayCommand(o *options) *cobra.Command {
	var update bool
	command := &cobra.Command{
		Use:   "replay FILE",
		Short: "Run a saved file or a notebook, and check its recorded results",
		Long: `Replay runs FILE and compares what each entry shows, reads and writes with the
comment below it.
At the first difference it prints a diff and exits with status 1.

Files that the script writes go to a temporary folder.`,
		Args: arguments(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			s, err := batch.Load(args[0])
			if err != nil {
				return err
			}
			if err := s.Replayable(update); err != nil {
				return err
			}
			config, err := o.configFor(command, s)
			if err != nil {
				return err
			}
			if config.Output, err = os.MkdirTemp("", "cogpad-replay-"); err != nil {
				return err
			}
			defer os.RemoveAll(config.Output)
			transcript := &batch.Transcript{Front: screen.New(nil, os.Stderr, plainDisplay)}
			config.WriteTo, config.Record, config.Front = config.Output, true, transcript
			if !update {
				config.Rewind = s.Rewind()
			}
			session, err := sandbox.New(config)
			if err != nil {
				return err
			}
			defer session.Close()
			if update {
				return record(s, session)
			}
			return verify(s, session, transcript)
		},
	}
	command.Flags().BoolVar(&update, "update", false, "record the results afresh in FILE")
	return command
}

func verify(s batch.Script, session *sandbox.Session, transcript *batch.Transcript) error {
	switch change, err := s.Replay(session, transcript); {
	case err != nil:
		return err
	case change != nil:
		fmt.Fprint(&stdout, change)
		if s.Notebook {
			fmt.Fprintln(os.Stderr,
				"If the new result is right, restart the kernel and run all cells in Jupyter, and save the notebook.")
		} else {
			fmt.Fprintln(os.Stderr, "If the new result is right, record it with cogpad replay --update.")
		}
		return exitStatus(1)
	}
	fmt.Fprintf(&stdout, "%s: %s replayed, with the recorded results\n", s.Path, sandbox.Entries(len(s.Steps)))
	return nil
}

func record(s batch.Script, session *sandbox.Session) error {
	changes, err := s.Update(session)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if change.Now.Error != "" && change.Step.Result.Error == "" {
			fmt.Fprintf(os.Stderr, "warning: %s is now recorded as failing: %s\n",
				sandbox.Quote(change.Step.Source), change.Now.Error)
		}
	}
	fmt.Fprintf(&stdout, "%s: %s recorded, %d with a new result\n", s.Path, sandbox.Entries(len(s.Steps)), len(changes))
	return nil
}
