//go:build slurm

package sweep_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// This starts a one-node Slurm, and so needs its programs and root: see testdata/with-slurm.sh.
func TestOnSlurm(t *testing.T) {
	cluster, err := filepath.Abs("testdata/with-slurm.sh")
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "it's 100%a $(dir)")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	write(t, dir, "my model.cog", `Record(fmt.Sprint(Param("a word", ""), Param("n", 0), rand.IntN(1000)))`)
	args := []string{
		"sweep", "my model.cog", "a word=two words,it's,$(echo no);`echo no` *,\"q\"", "n=1:2", "--seed", "7", "--out",
	}
	logs := t.TempDir()
	submit := exec.Command("sh", append(append([]string{cluster, "cogpad"}, args...), "on slurm", "--slurm", "3", "--",
		"--wait", "--error", filepath.Join(logs, "own name %a.log"))...)
	submit.Dir = dir
	if out, err := submit.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	succeed(t, cogpad(dir, append(args, "here")...))
	there, here := succeed(t, cogpad(dir, "merge", "on slurm")), succeed(t, cogpad(dir, "merge", "here"))
	if there != here || strings.Count(here, "\n") != 9 || !strings.Contains(here, "$(echo no);`echo no` *2 ") {
		t.Errorf("Slurm gave\n%sand this machine\n%s", there, here)
	}
	if log, err := os.ReadFile(filepath.Join(logs, "own name 2.log")); !strings.Contains(string(log),
		"2 points of shard 2/3") {
		t.Errorf("the last job's log holds %q, %v", log, err)
	}
	if _, err := os.Stat(filepath.Join(dir, "on slurm", "slurm", "1_2.log")); err != nil {
		t.Error(err)
	}
}
