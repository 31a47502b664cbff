// Package cli is cogpad's command line.
package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"cogpad/internal/escape"
	"cogpad/internal/suggest"
	"cogpad/repl"
	"cogpad/repl/prompt"
	"cogpad/repl/sandbox"
)

// A usageError is a wrong command line.
type usageError struct{ error }

// An exitStatus ends the program, with nothing more to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs the process's command line, and returns its exit status.
func Main() int {
	root := newRoot()
	command, err := root.ExecuteC()
	if err == nil && stdout.failure() != nil {
		err = fmt.Errorf("cannot write the results: %w", stdout.failure())
	}
	return report(command, err)
}

func report(command *cobra.Command, err error) int {
	say := func(text string) { fmt.Fprintln(os.Stderr, escape.Text(strings.TrimRight(text, "\n"))) }
	var (
		status  exitStatus
		usage   usageError
		failure *repl.Error
		death   *sandbox.Death
	)
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	case errors.Is(err, prompt.ErrFailed):
	case errors.As(err, &usage):
		say(fmt.Sprintf("cogpad: %v\nSee %s --help.", err, command.CommandPath()))
		return 2
	case errors.As(err, &failure) && failure.Cause == repl.Exited:
		return failure.Code
	case failure != nil, errors.As(err, &death):
		say(err.Error())
	default:
		say("cogpad: " + err.Error())
	}
	return 1
}

func newRoot() *cobra.Command {
	var o options
	var code []string
	root := &cobra.Command{
		Use:   "cogpad",
		Short: "A Go prompt for cognitive modellers",
		Long: `cogpad is a Go prompt with models of number comparison and relations loaded.

With no command it starts the prompt, or runs the entries piped to it.
Scripts reach only the current folder and those given with --allow.`,
		Example: `  cogpad
  cogpad -e 'len(compare.Pairs(1, 9))'
  cogpad run model.cog noise=0.2
  cogpad replay session.cog`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          noStrayWord,
		RunE: func(command *cobra.Command, _ []string) error {
			config, err := o.config()
			if err != nil {
				return err
			}
			settings := prompt.Config{
				Config: config, Stdout: &stdout, Stderr: os.Stderr, Display: display, StateDir: stateDir(),
				Version: version(),
			}
			switch {
			case command.Flags().Changed("eval"):
				settings.Stdin = os.Stdin
				return prompt.Code(settings, strings.Join(code, "\n"))
			case isTerminal(os.Stdin):
				return prompt.Interactive(settings)
			}
			return prompt.Piped(settings, os.Stdin)
		},
	}
	root.Flags().StringArrayVarP(&code, "eval", "e", nil, "run the entries in `CODE`, and exit")
	o.declare(root)
	root.SetVersionTemplate("cogpad {{.Version}}\n" + engine())
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	root.AddCommand(
		runCommand(&o),
		replayCommand(&o),
		sweepCommand(&o),
		mergeCommand(),
		examplesCommand(),
		kernelCommand(&o),
		&cobra.Command{Use: sandbox.WorkerCommand, Hidden: true, RunE: func(*cobra.Command, []string) error {
			return sandbox.Serve()
		}},
	)
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics makes a wrong word after cobra's own commands a usage error, and not a page of help.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		if topic, _, _ := root.Find(args); topic == root {
			return noStrayWord(root, args)
		}
		return nil
	}
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = cobra.ArbitraryArgs
	completion.RunE = func(*cobra.Command, []string) error {
		return usageError{errors.New("usage: cogpad completion bash|zsh|fish|powershell")}
	}
}

func noStrayWord(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if root.Flags().Changed("eval") {
		return usageError{fmt.Errorf("unexpected %q after the code of -e; put quotes around all of the code", args[0])}
	}
	if args[0] == "version" {
		return usageError{errors.New(`unknown command "version"; did you mean --version?`)}
	}
	if info, err := os.Stat(args[0]); err == nil && !info.IsDir() {
		return usageError{fmt.Errorf("unknown command %q; to run that file, use cogpad run %[1]s", args[0])}
	}
	var names []string
	for _, command := range root.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
	}
	return usageError{fmt.Errorf("unknown command %q%s", args[0], suggest.Clause(args[0], names))}
}

// arguments accepts from least to most arguments, where a most of -1 is no limit.
func arguments(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usageError{fmt.Errorf("usage: cogpad %s", command.Use)}
		}
		return nil
	}
}
