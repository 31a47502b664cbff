//go:build unix

package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed work
var work embed.FS

// A bench is a temporary folder that holds the built programs and their work.
type bench struct {
	dir, python string
	peers       string // their versions
}

func newBench(dir, python string) (*bench, error) {
	python, err := exec.LookPath(python)
	if err != nil {
		return nil, err
	}
	b := &bench{dir: dir}
	if b.python, err = filepath.Abs(python); err != nil {
		return nil, err
	}
	const versions = `import platform, numpy, numba
print(f"Python {platform.python_version()}, NumPy {numpy.__version__}, Numba {numba.__version__}", end="")`
	if b.peers, err = output(exec.Command(b.python, "-c", versions)); err != nil {
		return nil, fmt.Errorf("give -python a Python that has NumPy and Numba: %w", err)
	}
	if _, err := output(exec.Command("go", "build", "-o", dir, "cogpad", "cogpad/tools/speed/network")); err != nil {
		return nil, err
	}
	files, err := fs.Sub(work, "work")
	if err != nil {
		return nil, err
	}
	return b, os.CopyFS(dir, files)
}

// A program makes a fresh command each time it is called.
type program func() *exec.Cmd

// program runs with no settings but those given, since ones such as OPENBLAS_CORETYPE could slow a peer.
func (b *bench) program(path string, args ...string) program {
	return func() *exec.Cmd {
		command := exec.Command(path, args...)
		command.Dir = b.dir
		command.Env = []string{"HOME=" + b.dir, "XDG_STATE_HOME=" + filepath.Join(b.dir, "state"), "TERM=xterm",
			"LANG=C.UTF-8"}
		return command
	}
}

func (b *bench) cogpad(args ...string) program {
	return b.program(filepath.Join(b.dir, "cogpad"), args...)
}

func (b *bench) peer(args ...string) program { return b.program(b.python, args...).onCores(1) }

func (p program) with(settings ...string) program {
	return func() *exec.Cmd {
		command := p()
		command.Env = append(command.Env, settings...)
		return command
	}
}

func (p program) onCores(n int) program {
	return p.with(fmt.Sprint("GOMAXPROCS=", n), fmt.Sprint("OPENBLAS_NUM_THREADS=", n))
}

func output(command *exec.Cmd) (string, error) {
	var complaint strings.Builder
	command.Stderr = &complaint
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w\n%s", command, err, complaint.String())
	}
	return string(text), nil
}
