package participant

import (
	"maps"
	"slices"
	"testing"
)

type columns map[string][]string

func (c columns) Columns() []string                     { return slices.Sorted(maps.Keys(c)) }
func (c columns) Strings(name string) ([]string, error) { return c[name], nil }

func TestColumn(t *testing.T) {
	two, one, none := []string{"", "a", "b"}, []string{"a", "", "a"}, []string{"", "", ""}
	for _, c := range []struct {
		table    columns
		expected string
	}{
		{columns{"rt": two, "Participant": two}, "Participant"},
		{columns{"subj_idx": two}, "subj_idx"},
		{columns{"PROLIFIC_PID": two}, "PROLIFIC_PID"},
		{columns{"Participant Private ID": two}, "Participant Private ID"},
		{columns{"id": two}, "id"},
		{columns{"ID": two, "subject_nr": two}, "subject_nr"},
		{columns{"Participant": none, "id": two}, "id"},
		{columns{"participant": one, "workerId": two}, "workerId"},
		{columns{"participant": one, "id": two}, ""},
		{columns{"Participant": none}, ""},
		{columns{"Participants": two, "subjective": two, "item_id": two, "subject_age": two}, ""},
		{columns{"Subject": two, "Relation": two, "Object": two}, ""},
	} {
		if got, ok := Column(c.table); got != c.expected || ok != (got != "") {
			t.Errorf("%v: got %q, %v, expected %q", c.table.Columns(), got, ok, c.expected)
		}
	}
}
