package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"cogpad/repl/batch"
	"cogpad/repl/sandbox"
	"cogpad/repl/sweep"
)

// sweepOptions are the flags of cogpad sweep.
type sweepOptions struct {
	*options
	out, shard     string
	slurm, workers int
	retry          bool
}

func sweepCommand(shared *options) *cobra.Command {
	o := sweepOptions{options: shared}
	command := &cobra.Command{
		Use:   "sweep FILE name=1,2,3 name=low:high:step --out DIR",
		Short: "Run a script at every point of a grid of parameters",
		Long: `Sweep runs FILE once for every combination of the values, several at a time.

Each name sets what Param("name", fallback) returns, and a range includes its
high end. What the script gives to Record is kept in DIR, for cogpad merge.
If the sweep is stopped, the same command resumes it.

With --slurm, whatever follows -- is passed to sbatch.`,
		Example: `  cogpad sweep model.cog noise=0:1:0.1 seed=1,2,3 --out results
  cogpad sweep model.cog seed=1:1000 --out results --slurm 20 -- --time=30 --mem=2G`,
		Args:              arguments(1, -1),
		ValidArgsFunction: completeScripts,
		RunE: func(command *cobra.Command, args []string) error {
			return incomplete(o.sweep(command, args))
		},
	}
	flags := command.Flags()
	flags.StringVar(&o.out, "out", "", "keep the results in the folder `DIR`")
	flags.StringVar(&o.shard, "shard", "0/1", "run only part `K/N` of the grid, where K counts from 0")
	flags.IntVar(&o.slurm, "slurm", 0, "submit the sweep as a Slurm array of `N` jobs")
	flags.IntVar(&o.workers, "workers", 0, "run `N` points at a time (default one for each core)")
	flags.BoolVar(&o.retry, "retry", false, "run the points that failed before again")
	command.MarkFlagDirname("out")
	return command
}

// incomplete ends quietly where the points at fault have already been named.
func incomplete(err error) error {
	if errors.Is(err, sweep.ErrIncomplete) {
		return exitStatus(1)
	}
	return err
}

func (o *sweepOptions) sweep(command *cobra.Command, args []string) error {
	array := sweep.Array{Shards: o.slurm}
	if dash := command.ArgsLenAtDash(); dash >= 0 {
		args, array.Options = args[:dash], args[dash:]
	}
	submit := command.Flags().Changed("slurm")
	shard, err := o.validate(command, args, array)
	if err != nil {
		return usageError{err}
	}
	s, err := batch.Load(args[0])
	if err != nil {
		return err
	}
	config, err := o.sweepConfig(command, s)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	checked, err := sweep.Check(ctx, s, config)
	if err != nil {
		return err
	}
	grid, err := sweep.ParseGrid(args[1:], checked.Parameters)
	if err != nil {
		return usageError{err}
	}
	if submit {
		if _, err := exec.LookPath("sbatch"); err != nil {
			return errors.New("--slurm needs Slurm's sbatch, which is not on the PATH; " +
				"run this on the cluster's login node")
		}
		if array.Command, err = o.jobCommand(args, config); err != nil {
			return err
		}
	}
	opened, err := checked.Open(o.out, grid)
	switch {
	case err != nil:
		return err
	case submit:
		return opened.Submit(array, &stdout, os.Stderr)
	}
	return opened.Run(ctx, shard)
}

func (o *sweepOptions) validate(command *cobra.Command, args []string, array sweep.Array) (sweep.Shard, error) {
	given := command.Flags().Changed
	shard, err := sweep.ParseShard(o.shard)
	switch {
	case err != nil:
		err = fmt.Errorf("--shard: %w", err)
	case len(args) == 0:
		err = fmt.Errorf("usage: cogpad %s", command.Use)
	case o.out == "":
		err = errors.New("name a folder for the results, as in --out results")
	case given("workers") && (o.workers < 1 || o.workers > 4096):
		err = fmt.Errorf("--workers must be from 1 to 4096, but is %d", o.workers)
	case given("slurm") && given("shard"):
		err = errors.New("--slurm gives each job its shard, so leave out --shard")
	case given("slurm"):
		err = array.Check()
	case len(array.Options) > 0:
		err = errors.New("what follows -- goes to sbatch, and so needs --slurm N")
	}
	return shard, err
}

func (o *sweepOptions) sweepConfig(command *cobra.Command, s batch.Script) (sweep.Config, error) {
	session, err := o.configFor(command, s)
	if err != nil {
		return sweep.Config{}, err
	}
	config := sweep.Config{Config: session, Workers: o.workers, Retry: o.retry, Version: version()}
	config.Cores = runtime.GOMAXPROCS(0)
	if cores, _ := sandbox.Allocation(os.Getenv); cores > 0 {
		config.Cores = min(config.Cores, cores)
	}
	if needed := uint64(o.workers) * sandbox.LeastMemory; needed > config.Memory && (o.slurm == 0 || o.memory != 0) {
		return config, usageError{fmt.Errorf("%d workers need at least %s between them, but --memory is %s",
			o.workers, humanize.Bytes(needed), humanize.Bytes(config.Memory))}
	}
	return config, nil
}

// jobCommand is this command as each of Slurm's jobs must run it.
func (o *sweepOptions) jobCommand(args []string, config sweep.Config) ([]string, error) {
	words, err := o.commandLine(config.Config, append([]string{"sweep"}, args...)...)
	words = append(words, "--out="+o.out, "--no-warnings")
	if o.workers != 0 {
		words = append(words, fmt.Sprintf("--workers=%d", o.workers))
	}
	if o.retry {
		words = append(words, "--retry")
	}
	return words, err
}
