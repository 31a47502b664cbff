package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"cogpad/repl"
)

const release = "0.2.0"

// commit is set when a release is built. Any other build in a checkout has it from the go command.
var commit string

// version names the commit too, for a paper's methods section.
func version() string {
	revision := commit
	if build, ok := debug.ReadBuildInfo(); ok && revision == "" {
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				revision = setting.Value
			}
		}
	}
	if revision == "" {
		return release
	}
	return fmt.Sprintf("%s+%.7s", release, revision)
}

// engine is a line about a build that runs scripts far more slowly than others, or else "".
func engine() string {
	if repl.CanCompile() {
		return ""
	}
	return fmt.Sprintf("compiling to machine code is off, since it has not been tested with %s on %s/%s\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
