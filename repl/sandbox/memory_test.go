package sandbox

import "testing"

func TestDefaultMemoryStaysWithinEveryLimit(t *testing.T) {
	const gb = 1_000_000_000
	for _, c := range []struct{ machine, group, job, want uint64 }{
		{16 * gb, 0, 0, 8 * gb},
		{16 * gb, 1 * gb, 0, 0.9 * gb},
		{16 * gb, 64 * gb, 0, 8 * gb},
		{16 * gb, 0, 10 * gb, 9 * gb},
		{16 * gb, 2 * gb, 10 * gb, 1.8 * gb},
		{16 * gb, 0, 100 * gb, 8 * gb},
	} {
		if got := defaultMemory(c.machine, c.group, c.job); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestAllocationDistrustsAnotherJobsVariables(t *testing.T) {
	for _, c := range []struct {
		env       map[string]string
		cores     int
		mebibytes uint64
	}{
		{map[string]string{"MEM_PER_NODE": "4096", "CPUS_ON_NODE": "2"}, 0, 0},
		{map[string]string{"JOB_ID": "7", "MEM_PER_NODE": "4096", "CPUS_ON_NODE": "2"}, 2, 4096},
		{map[string]string{"JOB_ID": "7", "MEM_PER_NODE": "64000", "MEM_PER_CPU": "500", "CPUS_ON_NODE": "2"}, 2, 1000},
		{map[string]string{"JOB_ID": "7", "MEM_PER_CPU": "500", "CPUS_PER_TASK": "16", "CPUS_ON_NODE": "4"}, 4, 2000},
	} {
		cores, memory := Allocation(func(name string) string { return c.env[name[len("SLURM_"):]] })
		if cores != c.cores || memory != c.mebibytes<<20 {
			t.Errorf("%v: got %d cores and %d MiB", c.env, cores, memory>>20)
		}
	}
}
