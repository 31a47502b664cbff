// Cogpad is a Go prompt for cognitive modellers.
package main

import (
	"os"

	"cogpad/repl/cli"
)

func main() { os.Exit(cli.Main()) }
