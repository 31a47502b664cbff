package assume

import (
	"regexp"

	"github.com/petermattis/goid"
)

// Goroutine returns the number of the calling goroutine, which it reads from the runtime's own record.
func Goroutine() int64 { return goid.Get() }

// ShowLabels is the variable of the environment that puts goroutines' profiling labels in a crash dump.
const ShowLabels = "GODEBUG=tracebacklabels=1"

var runningHeader = regexp.MustCompile(`(?m)^goroutine \d+ .*\[running.*`)

// CrashLabel returns a label of the goroutine that was running when a process crashed, or "".
// Its key and value must be letters and digits, which Go 1.26 quotes and Go 1.27 does not.
func CrashLabel(dump, key string) string {
	label := regexp.MustCompile(`[{ ]"?` + key + `"?: "?(\w+)`).FindStringSubmatch(runningHeader.FindString(dump))
	if label == nil {
		return ""
	}
	return label[1]
}
