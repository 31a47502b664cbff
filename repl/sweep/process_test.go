//go:build unix

package sweep_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"cogpad/repl/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cogpad": func() { os.Exit(cli.Main()) }})
}

func write(t testing.TB, dir, name, content string) {
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func cogpad(dir string, args ...string) *exec.Cmd {
	command := exec.Command("cogpad", args...)
	command.Dir = dir
	return command
}

func succeed(t testing.TB, command *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", command.Args, err, out, &stderr)
	}
	return string(out)
}

func TestAKilledSweepResumes(t *testing.T) {
	// Point 5 reads a named pipe, so the signal always finds points 0 to 4 finished and 5 half done.
	const script = `n := Param("n", 0)
if n == 5 {
	if Must(os.Stat("go")).Mode().Type() != 0 { Save("half.csv", []int{n}) }
	os.ReadFile("go")
}
Record(n * n)
`
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			dir := t.TempDir()
			write(t, dir, "s.cog", script)
			if err := syscall.Mkfifo(filepath.Join(dir, "go"), 0o666); err != nil {
				t.Fatal(err)
			}
			args := []string{"sweep", "s.cog", "n=0:7", "--out", "out", "--workers", "1"}
			first := cogpad(dir, args...)
			first.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			if err := first.Start(); err != nil {
				t.Fatal(err)
			}
			half := filepath.Join(dir, "out", "points", "5_n=5", "half.csv")
			pipe, err := os.OpenFile(filepath.Join(dir, "go"), os.O_WRONLY, 0) // which waits for its reader
			if err != nil {
				t.Fatal(err)
			}
			defer pipe.Close()
			if _, err := os.Stat(half); err != nil {
				t.Error(err)
			}
			rival, _ := cogpad(dir, args...).CombinedOutput()
			syscall.Kill(-first.Process.Pid, signal)
			if first.Wait() == nil || !strings.Contains(string(rival), "another cogpad is working") {
				t.Fatalf("the stopped sweep reported success, or a second one was let in: %s", rival)
			}
			out, _ := cogpad(dir, "merge", "out").CombinedOutput()
			if !strings.Contains(string(out), "3 missing and 0 failed") {
				t.Fatalf("merge printed\n%s", out)
			}
			os.Remove(pipe.Name())
			write(t, dir, "go", "")
			succeed(t, cogpad(dir, args...))
			got := succeed(t, cogpad(dir, "merge", "out"))
			if got != "n,Value\n0,0\n1,1\n2,4\n3,9\n4,16\n5,25\n6,36\n7,49\n" {
				t.Errorf("merge printed\n%s", got)
			}
			logs, _ := filepath.Glob(filepath.Join(dir, "out", "results", "*"))
			runs := 0
			for _, log := range logs {
				text, _ := os.ReadFile(log)
				runs += strings.Count(string(text), `"Point"`)
			}
			if _, err := os.Stat(half); runs != 8 || err == nil {
				t.Errorf("%d results for 8 points, or the killed attempt's file is left (%v)", runs, err)
			}
		})
	}
}

func TestASweepDoesNotWalkItsOwnResults(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "s.cog", `found := Param("n", 0)
filepath.WalkDir(".", func(string, os.DirEntry, error) error { found += 10; return nil })
Save("own.csv", found)
Record(found)`)
	for _, shard := range []string{"0/2", "1/2"} {
		succeed(t, cogpad(dir, "sweep", "s.cog", "n=0:3", "--out", "out", "--shard", shard))
	}
	if got := succeed(t, cogpad(dir, "merge", "out")); got != "n,Value\n0,20\n1,21\n2,22\n3,23\n" {
		t.Errorf("merge printed\n%s", got)
	}
}

func BenchmarkTenThousandPoints(b *testing.B) {
	const points = 10_000
	dir := b.TempDir()
	write(b, dir, "s.cog", `Record(Param("n", 0) * 2)`)
	var cpu time.Duration
	for i := 0; b.Loop(); i++ {
		command := cogpad(dir, "sweep", "s.cog", fmt.Sprint("n=1:", points), fmt.Sprint("--out=", i))
		succeed(b, command)
		cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/points/float64(b.N), "ms/point")
	b.ReportMetric(cpu.Seconds()*1000/points/float64(b.N), "cpu-ms/point")
}
