package cli_test

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"cogpad/repl/cli"
)

func TestMain(m *testing.M) {
	// Most tests only wait for another process, so more can run at once than there are cores.
	flag.Set("test.parallel", "8")
	testscript.Main(m, map[string]func(){"cogpad": func() { os.Exit(cli.Main()) }})
}

func TestCommands(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, ".state"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "windowsify": windowsify, "crlf": crlf, "replace": replace,
		},
	})
}

// status N command... runs a command that must exit with status N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// windowsify file gives a file a byte order mark and CRLF line ends.
func windowsify(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]),
		[]byte("\uFEFF"+strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")), 0o666))
}

// crlf file gives a file CRLF line ends, as git does on Windows.
func crlf(ts *testscript.TestScript, _ bool, args []string) {
	replace(ts, false, []string{args[0], "\n", "\r\n"})
}

// replace file old new edits a file.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(ts.ReadFile(args[0]), args[1], args[2])), 0o666))
}
