package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"cogpad/internal/suggest"
	"cogpad/repl/batch"
	"cogpad/repl/sandbox"
	"cogpad/scripts"
	"cogpad/stdlib/event"
	"cogpad/stdlib/screen"
)

func runCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "run FILE [name=value...]",
		Short: "Check a script, then run it",
		Long: `Run type-checks every entry of FILE, then runs them, and stops at the first error.

FILE holds entries as typed at the prompt, or a package main program, or is a
notebook or the name of an example. Each name=value sets what Param("name", fallback) returns.`,
		Args:              arguments(1, -1),
		ValidArgsFunction: completeScripts,
		RunE: func(command *cobra.Command, args []string) error {
			params, err := parseParams(args[1:])
			if err != nil {
				return usageError{err}
			}
			s, err := batch.Load(args[0])
			if err != nil {
				return err
			}
			config, err := o.configFor(command, s)
			if err != nil {
				return err
			}
			terminal := screen.New(&stdout, os.Stderr, display)
			config.Front, config.Stdin, config.Params, config.Args = terminal, terminal.Input(os.Stdin), params, args
			return runScript(s, config)
		},
	}
}

func runScript(s batch.Script, config sandbox.Config) error {
	session, err := sandbox.New(config)
	if err != nil {
		return err
	}
	defer session.Close()
	parameters, err := s.Check(session, false)
	if err != nil {
		return err
	}
	if err := batch.CheckParams(config.Params, parameters); err != nil {
		return usageError{err}
	}
	unused, err := s.Run(session)
	if err != nil {
		return err
	}
	for _, name := range unused {
		session.Tell(event.Warning, "the run never asked for the parameter %q, so its value had no effect", name)
	}
	return nil
}

func parseParams(args []string) (map[string]string, error) {
	params := map[string]string{}
	for _, arg := range args {
		name, value, ok := strings.Cut(arg, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("expected name=value, with no spaces around the =, but got %q", arg)
		}
		if _, given := params[name]; given {
			return nil, fmt.Errorf("the parameter %q is given twice; to try several values, use cogpad sweep", name)
		}
		params[name] = value
	}
	return params, nil
}

func exampleNames(prefix string) []string {
	var names []string
	for _, shipped := range scripts.List() {
		if strings.HasPrefix(shipped.Name, prefix) {
			names = append(names, shipped.Name)
		}
	}
	return names
}

// completeScripts offers examples only where no file fits, since any offer stops the shell from listing files.
func completeScripts(_ *cobra.Command, args []string, partial string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if files, _ := filepath.Glob(partial + "*"); len(files) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return exampleNames(partial), cobra.ShellCompDirectiveDefault
}

func examplesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "examples [NAME]",
		Short: "List the shipped scripts, or print one",
		Long: "Examples lists the shipped scripts. Run one with cogpad run NAME, " +
			"or keep a\ncopy to change with cogpad examples NAME > mine.cog.",
		Args:      arguments(0, 1),
		ValidArgs: exampleNames(""),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				columns := tabwriter.NewWriter(&stdout, 0, 0, 2, ' ', 0)
				for _, row := range batch.Examples() {
					fmt.Fprintln(columns, strings.Join(row, "\t"))
				}
				return columns.Flush()
			}
			shipped, ok := scripts.Find(strings.TrimSuffix(args[0], ".cog"))
			if !ok {
				return fmt.Errorf("there is no example named %q%s", args[0], suggest.Clause(args[0], exampleNames("")))
			}
			_, err := fmt.Fprint(&stdout, shipped.Source)
			return err
		},
	}
}
