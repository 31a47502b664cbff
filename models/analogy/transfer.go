package analogy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cogpad/internal/report"
	"cogpad/models/relation"
)

// Bounds on the search for T2.
const (
	maxInterpretations = 5040
	maxTransferSteps   = 1_000_000
)

// An Isomorph is a new task that may have the structure of a stored one.
type Isomorph struct {
	// Seen are the items whose responses have been shown. One can be enough.
	Seen []relation.Fact
	// Unseen are the items to predict, each with one blank: "respond(blue, cross, ?)".
	Unseen []string
	// Free lists further symbols to find counterparts for: a new response that
	// no seen item shows, or an old symbol that may have a new role. Any other
	// symbol that the memory knows stands for itself.
	Free []string
}

// A Prediction is an answer to one unseen item.
type Prediction struct {
	// Query is the item.
	Query string
	// Answer fills its blank. "?no" is the unnamed counterpart of the source's "no".
	Answer string
	// Share is the fraction of the mappings that give this answer. Below 1, the
	// seen items leave the answer open.
	Share float64
}

// An Interpretation is one mapping that fits the seen items: the paper's T2.
type Interpretation struct {
	// Symbols gives the source's symbol for each new one.
	Symbols map[string]string
	// Answers has the best answers to each unseen item under this mapping alone.
	Answers [][]string
}

// A Transferred task has its predictions, and the rival mappings behind them.
type Transferred struct {
	// Predictions has a row for each answer that any mapping gives to an item.
	Predictions []Prediction
	// Mappings fit the seen items equally well. They are never blended, since
	// the mean of rival mappings scores every answer alike.
	Mappings []Interpretation
	// CutShort says that the search stopped at 5,040 mappings or a million steps.
	// The mappings are then drawn at random, and the shares are estimates.
	CutShort bool
}

// Transfer predicts the unseen items of an isomorph from a memory of the source
// task, finding its own mapping. The paper gives the mapping and not how it is
// found. In our reading each item in turn probes the memory with what is mapped
// so far, and commits its other symbols, one to one, to one of the answers.
func Transfer(ctx context.Context, source *relation.Memory, task Isomorph) (Transferred, error) {
	t, err := newTransfer(ctx, source, task)
	if err != nil {
		return Transferred{}, err
	}
	if err := t.commit(t.items); err != nil {
		return Transferred{}, err
	}
	if t.result.CutShort {
		if err := t.sample(); err != nil {
			return Transferred{}, err
		}
	}
	if len(t.result.Mappings) == 0 {
		reason := "the tasks are not isomorphic"
		if t.result.CutShort {
			reason = "the search was cut short"
		}
		return Transferred{}, fmt.Errorf("no one-to-one mapping of the new symbols %q onto the source fits every "+
			"item: %s",
			slices.Sorted(maps.Keys(t.fresh)), reason)
	}
	if t.result.CutShort {
		report.Warnf(ctx, "too many mappings fit to list, so the shares are estimated from %d drawn at random; "+
			"more seen items would narrow them", len(t.result.Mappings))
	}
	for i, query := range task.Unseen {
		counts := map[string]int{}
		for _, mapping := range t.result.Mappings {
			for _, answer := range mapping.Answers[i] {
				counts[answer]++
			}
		}
		commonest := func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }
		for _, answer := range slices.SortedFunc(maps.Keys(counts), commonest) {
			share := float64(counts[answer]) / float64(len(t.result.Mappings))
			t.result.Predictions = append(t.result.Predictions, Prediction{query, answer, share})
		}
	}
	return t.result, nil
}
