package bulk

import (
	"strings"
	"testing"
)

type holder struct {
	hook  func()
	model any
	next  *holder
}

func TestOnlyOurOwnCodeIsTakenToBeConcurrent(t *testing.T) {
	ring := &holder{}
	ring.next = ring
	for i, c := range []struct {
		model    any
		expected bool
	}{
		{holder{}, true},
		{&holder{model: holder{}, next: &holder{}}, true},
		{holder{hook: func() {}}, false},
		{holder{next: &holder{hook: func() {}}}, false},
		{holder{model: &strings.Builder{}}, false},
		{ring, false},
		{nil, false},
	} {
		if Concurrent(c.model) != c.expected {
			t.Errorf("case %d: expected %v", i, c.expected)
		}
	}
}
