//go:build (amd64 || arm64) && !go1.27

package native

import (
	"fmt"
	"os"
	"regexp"
	"testing"

	"cogpad/repl/internal/native/ir"
)

func TestNoPageIsWritableAndExecutable(t *testing.T) {
	p := run(t, nil, func(*ir.Builder) {})
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range regexp.MustCompile(`(?m)^\w+-\w+ \S+`).FindAllString(string(maps), -1) {
		var start, end uintptr
		var rights string
		fmt.Sscanf(line, "%x-%x %s", &start, &end, &rights)
		if address := p.code[0].Address; start <= address && address < end && rights == "r-xp" {
			return
		}
	}
	t.Errorf("the code is in no page that can only be read and run:\n%s", maps)
}
