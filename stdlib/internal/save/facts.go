package save

import (
	"bufio"
	"context"
	"fmt"
	"reflect"

	"cogpad/internal/mirror"
	"cogpad/models/relation"
	"cogpad/stdlib/table"
)

// factsOf takes facts, one fact, or a memory that lists its own.
func factsOf(value any) ([]relation.Fact, bool) {
	v := mirror.Of(value)
	if list, ok := mirror.Method[func() []relation.Fact](v, "Facts"); ok &&
		(v.Kind() != reflect.Pointer || !v.Data.IsNil()) {
		return list(), true
	}
	if fact, ok := value.(relation.Fact); ok {
		return []relation.Fact{fact}, true
	}
	if list := reflect.TypeFor[[]relation.Fact](); v.IsValid() && v.Data.CanConvert(list) {
		return v.Data.Convert(list).Interface().([]relation.Fact), true
	}
	return nil, false
}

func writeFacts(_ context.Context, w *bufio.Writer, value any) error {
	facts, ok := factsOf(value)
	if !ok {
		return fmt.Errorf("a .facts file holds a []relation.Fact or a memory's facts, not %s", typeName(value))
	}
	w.WriteString("# cogpad facts 1\n")
	for _, fact := range facts {
		if err := fact.Validate(); err != nil {
			return err
		}
		fmt.Fprintln(w, fact)
	}
	return nil
}

func typeName(value any) string {
	if v := mirror.Of(value); v.IsValid() {
		return v.Type.String()
	}
	return "nil"
}

// factsTable lays out binary facts as read.Triples reads them, and any others
// with a column for each place.
func factsTable(facts []relation.Fact) (*table.Table, error) {
	type triple struct {
		Subject, Relation, Object string
		Weight                    float64
	}
	type general struct {
		Relation string
		Arg      []string
		Weight   float64
	}
	triples, rows := make([]triple, 0, len(facts)), make([]general, len(facts))
	for i, f := range facts {
		rows[i] = general{f.Relation, table.Map(f.Args, relation.Term.String), f.Weight()}
		if len(f.Args) == 2 && f.Args[0].Fact == nil && f.Args[1].Fact == nil {
			triples = append(triples, triple{f.Args[0].Symbol, f.Relation, f.Args[1].Symbol, f.Weight()})
		}
	}
	if len(triples) == len(facts) {
		return table.From(triples)
	}
	return table.From(rows)
}
