package sandbox

import (
	"os"
	"strconv"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

// DefaultMemory is half of the machine's, or less where a container or a Slurm job has less to give.
func DefaultMemory() uint64 {
	group, _ := memlimit.FromCgroup() // 0 if there is no limit, or no such thing here
	_, job := Allocation(os.Getenv)
	return defaultMemory(memory.TotalMemory(), group, job)
}

func defaultMemory(machine, group, job uint64) uint64 {
	limit := max(machine/2, 4*LeastMemory)
	if job > 0 && (machine == 0 || job <= machine) {
		limit = job / 10 * 9 // it is all ours, but for the supervisor's share
	}
	if group > 0 {
		limit = min(limit, group/10*9)
	}
	return max(limit, LeastMemory)
}

// Allocation is the cores and bytes that Slurm gave the job that this process is in, or 0 for each that is unknown.
// The node itself may have far more.
func Allocation(getenv func(string) string) (cores int, memory uint64) {
	number := func(name string) int {
		n, _ := strconv.Atoi(getenv(name))
		return max(n, 0)
	}
	if getenv("SLURM_JOB_ID") == "" {
		return 0, 0
	}
	onNode := number("SLURM_CPUS_ON_NODE")
	cores = leastSet(number("SLURM_CPUS_PER_TASK"), onNode)
	// Slurm sets one of these two and leaves the other as the submitting shell had it, so either may be another job's.
	mebibytes := leastSet(number("SLURM_MEM_PER_NODE"), cores*number("SLURM_MEM_PER_CPU"))
	return cores, uint64(mebibytes) << 20
}

func leastSet(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}
