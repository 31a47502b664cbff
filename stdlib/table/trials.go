package table

import (
	"fmt"
	"slices"
	"strings"

	"cogpad/models/compare"
	"cogpad/models/trial"
	"cogpad/stdlib/internal/column"
)

// withoutTimeouts takes the time away from each of our own trials that had no response. What was logged
// for it is the deadline, which every test and chart would otherwise count as a response time.
func (t *Table) withoutTimeouts(value any) (*Table, error) {
	var timedOut []bool
	switch trials := value.(type) {
	case []trial.Trial:
		timedOut = Map(trials, func(t trial.Trial) bool { return t.Choice == "" })
	case []compare.Trial:
		timedOut = Map(trials, func(t compare.Trial) bool { return t.Choice == compare.None })
	}
	if !slices.Contains(timedOut, true) {
		return t, nil
	}
	rows := make([]int32, len(timedOut))
	for row, out := range timedOut {
		if rows[row] = int32(row); out {
			rows[row] = -1
		}
	}
	return t.with(column.Take([]column.Column{t.columns[t.index["RT"]]}, rows)...)
}

// ofPairs says how to get a column that a table of number pairs implies but lacks, or gives "".
func (t *Table) ofPairs(name string) string {
	_, left := t.index["Left"]
	_, right := t.index["Right"]
	value, implied := map[string]string{
		"distance": `math.Abs(r.Float("Left") - r.Float("Right"))`,
		"split":    `math.Abs(r.Float("Left") - r.Float("Right"))`,
		"size":     `r.Float("Left") + r.Float("Right")`,
		"sum":      `r.Float("Left") + r.Float("Right")`,
	}[strings.ToLower(name)]
	if !left || !right || !implied {
		return ""
	}
	return fmt.Sprintf("; a table gets it from Derive(%q, func(r table.Row) float64 { return %s })", name, value)
}
