package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"cogpad/repl/batch"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/screen"
)

// options are the flags that every command shares.
type options struct {
	seed       int
	allow      []string
	memory     size
	timeout    duration
	noWarnings bool
	noCompile  bool
}

func (o *options) declare(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.IntVar(&o.seed, "seed", script.UsualSeed, "seed the rand functions with `N`; a saved file has its own")
	flags.StringArrayVar(&o.allow, "allow", nil, "let scripts read and write the folder `DIR` too")
	flags.Var(&o.memory, "memory",
		"limit memory to `SIZE`, such as 2GB (default half the machine's, within any job's or container's)")
	flags.Var(&o.timeout, "timeout", "stop an entry after `TIME`, such as 30s or 5m")
	flags.BoolVar(&o.noWarnings, "no-warnings", false, "do not warn about likely mistakes")
	flags.BoolVar(&o.noCompile, "no-compile", false, "interpret everything: the same results, far more slowly")
	root.MarkPersistentFlagDirname("allow")
}

// config describes a session in the current folder, on the process's streams.
func (o *options) config() (sandbox.Config, error) {
	config := sandbox.Config{
		Seed: o.seed, Memory: uint64(o.memory), Timeout: time.Duration(o.timeout), NoWarnings: o.noWarnings,
		Args: []string{"cogpad"}, Front: screen.New(&stdout, os.Stderr, display), NoCompile: o.noCompile,
	}
	if config.Memory == 0 {
		config.Memory = sandbox.DefaultMemory()
	}
	var err error
	if config.Dir, err = disk.RealFolder("."); err != nil {
		return config, fmt.Errorf("cannot use the current folder: %w", err)
	}
	for _, name := range o.allow {
		folder, err := disk.RealFolder(name)
		if err != nil {
			return config, usageError{fmt.Errorf("--allow: %w", err)}
		}
		config.Allow = append(config.Allow, folder)
	}
	interrupts := make(chan os.Signal, 2)
	signal.Notify(interrupts, os.Interrupt)
	config.Interrupts = interrupts
	return config, nil
}

// configFor is config for a script, whose recorded seed holds unless --seed was given.
func (o *options) configFor(command *cobra.Command, s batch.Script) (sandbox.Config, error) {
	config, err := o.config()
	if s.Saved() && !command.Flags().Changed("seed") {
		config.Seed = s.Seed
	}
	if folder, imports := s.SourceFolder(); imports {
		config.Sources = []string{folder}
	}
	config.Args = []string{s.Path}
	return config, err
}

// commandLine is how another program must start this one with args, to get the same settings.
func (o *options) commandLine(config sandbox.Config, args ...string) ([]string, error) {
	self, err := os.Executable()
	words := append(append([]string{self}, args...), fmt.Sprintf("--seed=%d", config.Seed))
	for _, folder := range config.Allow {
		words = append(words, "--allow="+folder)
	}
	if o.memory != 0 {
		words = append(words, "--memory="+o.memory.String())
	}
	if o.timeout != 0 {
		words = append(words, "--timeout="+o.timeout.String())
	}
	if o.noWarnings {
		words = append(words, "--no-warnings")
	}
	if o.noCompile {
		words = append(words, "--no-compile")
	}
	return words, err
}

// A size is a flag's number of bytes.
type size uint64

func (s *size) Type() string   { return "size" }
func (s *size) String() string { return strconv.FormatUint(uint64(*s), 10) }

func (s *size) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes < sandbox.LeastMemory || bytes > 1<<62 {
		return fmt.Errorf("expected a size of at least %s, with its unit, such as 500MB or 4GB",
			humanize.Bytes(sandbox.LeastMemory))
	}
	*s = size(bytes)
	return nil
}

// A duration is a flag's length of time, where a bare number counts seconds.
type duration time.Duration

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return "0" // which the help does not print as a default
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	length, err := time.ParseDuration(text)
	if err != nil || length < 0 {
		return errors.New("expected a time such as 500ms, 30s, 5m or 2h")
	}
	*d = duration(length)
	return nil
}

// stateDir is where history and journals are kept, or "" if the user has no home.
func stateDir() string {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "cogpad")
	}
	if dir := os.Getenv("LocalAppData"); runtime.GOOS == "windows" && dir != "" {
		return filepath.Join(dir, "cogpad")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".local", "state", "cogpad")
	}
	return ""
}
