package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"cogpad/repl/notebook"
	"cogpad/repl/prompt"
)

func kernelCommand(o *options) *cobra.Command {
	command := &cobra.Command{
		Use:   "kernel",
		Short: "Use cogpad in Jupyter and VS Code",
		Args:  cobra.ArbitraryArgs,
		RunE:  func(*cobra.Command, []string) error { return usageError{errors.New("usage: cogpad kernel install")} },
	}
	command.AddCommand(&cobra.Command{
		Use:   "install",
		Short: "Register this program with Jupyter, as the kernel cogpad",
		Long: `Install tells Jupyter where this program is, so run it again if you move the file.

Flags such as --allow and --memory then hold for every notebook.`,
		Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			config, err := o.config()
			if err != nil {
				return err
			}
			words, err := o.commandLine(config, "kernel", "serve")
			if err != nil {
				return err
			}
			folder, err := notebook.Install(words)
			if err == nil {
				fmt.Fprintf(&stdout,
					"Installed the kernel in %s.\nIn Jupyter or VS Code, start a notebook and choose cogpad.\n", folder)
			}
			return err
		},
	}, &cobra.Command{
		Use:                "serve CONNECTION-FILE",
		Hidden:             true,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Args:               arguments(1, -1), // some front ends add arguments of their own
		RunE: func(_ *cobra.Command, args []string) error {
			config, err := o.config()
			if err != nil {
				return err
			}
			return notebook.Serve(args[0], prompt.Config{Config: config, StateDir: stateDir(), Version: version()})
		},
	})
	return command
}
