package sandbox

import (
	"strings"
	"testing"
)

func TestOnlyTheCollectorsFaultCountsAsOutOfMemory(t *testing.T) {
	const start = "SIGSEGV: segmentation violation\nPC=0x43abdd m=3 sigcode=1 addr=0x0\n\ngoroutine 0 gp=0x1 m=3 " +
		"mp=0x2 [idle]:\n"
	for frame, want := range map[string]string{
		"runtime.(*spanQueue).tryDrain(0x400?)": "out of memory: the limit is 300 MB",
		"runtime.schedule()":                    "crashed: segmentation violation",
	} {
		if got := diagnose(start+frame, 300e6).Reason; !strings.Contains(got, want) {
			t.Errorf("a fault in %s is reported as %q", frame, got)
		}
	}
}
