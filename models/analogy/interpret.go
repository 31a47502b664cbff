package analogy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"cogpad/models/internal/stream"
	"cogpad/models/relation"
)

// An item is a flat fact's relation and then its arguments.
type item []string

func itemOf(f relation.Fact) item {
	symbols := item{f.Relation}
	for _, arg := range f.Args {
		symbols = append(symbols, arg.String())
	}
	return symbols
}

// A transfer is the search for the interpretations of an isomorph.
type transfer struct {
	ctx              context.Context
	source           *relation.Memory
	items, unseen    []item
	fresh            map[string]bool
	freshPlaces      map[int]bool
	spare            []string // free symbols that no item has
	toSource, toTask map[string]string
	asked            map[string][]relation.Answer
	steps            int
	lots             *rand.Rand // if not nil, choices are drawn at random and the search ends at its first mapping
	drawn            bool
	result           Transferred
}

func newTransfer(ctx context.Context, source *relation.Memory, task Isomorph) (*transfer, error) {
	known := map[string]bool{}
	for _, symbol := range append(source.Relations(), source.Symbols()...) {
		known[symbol] = !slices.Contains(task.Free, symbol)
	}
	if len(known) == 0 {
		return nil, errors.New("the source memory is empty; store the source task with relation.Store")
	}
	t := &transfer{ctx: ctx, source: source, fresh: map[string]bool{}, freshPlaces: map[int]bool{},
		toSource: map[string]string{}, toTask: map[string]string{}, asked: map[string][]relation.Answer{}}
	if err := t.read(task); err != nil {
		return nil, err
	}
	for _, item := range t.items {
		for place, symbol := range item {
			if known[symbol] {
				t.toSource[symbol], t.toTask[symbol] = symbol, symbol
			} else if symbol != "?" {
				t.fresh[symbol], t.freshPlaces[place] = true, true
			}
		}
	}
	for _, symbol := range task.Free {
		if !t.fresh[symbol] {
			t.fresh[symbol], t.spare = true, append(t.spare, symbol)
		}
	}
	return t, nil
}

func (t *transfer) read(task Isomorph) error {
	facts := slices.Clone(task.Seen)
	for i, fact := range facts {
		if err := fact.Validate(); err != nil {
			return fmt.Errorf("seen item %d: %w", i+1, err)
		}
		if fact.Weight() <= 0 {
			return fmt.Errorf("seen item %d is %v; expected a positive weight, since it is taken to be true", i+1, fact)
		}
	}
	for _, text := range task.Unseen {
		query, err := relation.ParseQuery(text)
		if err != nil {
			return fmt.Errorf("unseen item %q: %w", text, err)
		}
		item := itemOf(query)
		if first := slices.Index(item, "?"); first < 0 || slices.Contains(item[first+1:], "?") {
			return fmt.Errorf(`unseen item %q: expected exactly one "?"`, text)
		}
		facts, t.unseen = append(facts, query), append(t.unseen, item)
	}
	if len(t.unseen) == 0 {
		return errors.New(`Isomorph.Unseen is empty; expected items such as "respond(blue, cross, ?)"`)
	}
	for _, fact := range facts {
		if slices.ContainsFunc(fact.Args, func(arg relation.Term) bool { return arg.Fact != nil }) {
			return fmt.Errorf("%v is nested; Transfer takes flat items, and Map nested ones", fact)
		}
		t.items = append(t.items, itemOf(fact))
	}
	return nil
}

// ask probes the source with an item's mapped symbols.
func (t *transfer) ask(it item) ([]relation.Answer, error) {
	mapped := make([]string, len(it))
	for place, symbol := range it {
		mapped[place] = cmp.Or(t.toSource[symbol], "?")
	}
	if !slices.Contains(mapped, "?") {
		mapped[0] = "?" // Ask needs a blank, and commit checks what fills it
	}
	query := relation.New(mapped[0], mapped[1:]...).String()
	answers, ok := t.asked[query]
	if !ok {
		var err error
		if answers, err = t.source.Ask(query); err != nil {
			return nil, fmt.Errorf("%v does not fit the source: %w", relation.New(it[0], it[1:]...), err)
		}
		t.asked[query] = answers
	}
	return answers, t.ctx.Err()
}

func (t *transfer) commit(items []item) error {
	if len(items) == 0 {
		return t.predict()
	}
	answers, err := t.ask(items[0])
	answers = shuffled(t.lots, answers)
	tried := map[string]bool{}
	for i := 0; i < len(answers) && err == nil && !t.stopped(); i++ {
		t.steps++
		t.result.CutShort = t.steps > maxTransferSteps
		var paired, partners []string
		fits := true
		for place, old := range itemOf(answers[i].Fact) {
			symbol := items[0][place]
			if symbol != "?" && t.toSource[symbol] == "" && t.toTask[old] == "" {
				t.pair(symbol, old)
				paired, partners = append(paired, symbol), append(partners, old)
			}
			fits = fits && (symbol == "?" || t.toSource[symbol] == old)
		}
		if key := strings.Join(partners, "\x00"); fits && !tried[key] {
			tried[key] = true
			err = t.commit(items[1:])
		}
		t.unpair(paired...)
	}
	return err
}

func (t *transfer) stopped() bool { return t.result.CutShort || t.drawn }

func shuffled[T any](lots *rand.Rand, items []T) []T {
	if lots != nil {
		items = slices.Clone(items)
		lots.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
	return items
}

// sample replaces a list that was cut short, whose mappings all begin with the
// choices that come first in the alphabet, by mappings drawn at random.
func (t *transfer) sample() error {
	listed := t.result.Mappings
	t.lots, t.steps, t.result = stream.New(0, "transfer"), 0, Transferred{}
	for !t.result.CutShort && len(t.result.Mappings) < maxInterpretations {
		t.drawn = false
		if err := t.commit(t.items); err != nil {
			return err
		}
	}
	if t.result.CutShort = true; len(t.result.Mappings) == 0 {
		t.result.Mappings = listed
	}
	return nil
}

func (t *transfer) pair(symbol, old string) { t.toSource[symbol], t.toTask[old] = old, symbol }

func (t *transfer) unpair(symbols ...string) {
	for _, symbol := range symbols {
		delete(t.toTask, t.toSource[symbol])
		delete(t.toSource, symbol)
	}
}

// predict reads the source's best answer to each unseen item.
func (t *transfer) predict() error {
	predicted := make([][]string, len(t.unseen))
	var leftover []string
	for i, item := range t.unseen {
		answers, err := t.ask(item)
		if err != nil {
			return err
		}
		for _, answer := range best(answers) {
			old := answer.Symbol
			predicted[i] = append(predicted[i], old)
			if t.toTask[old] == "" && !slices.Contains(leftover, old) {
				leftover = append(leftover, old)
			}
		}
	}
	t.pairLeftovers(shuffled(t.lots, leftover), predicted)
	return nil
}

// pairLeftovers gives the spare symbols, in every way, to predicted answers
// that still lack a counterpart.
func (t *transfer) pairLeftovers(leftover []string, predicted [][]string) {
	spare := slices.DeleteFunc(slices.Clone(t.spare), func(symbol string) bool { return t.toSource[symbol] != "" })
	if len(leftover) == 0 || len(spare) == 0 {
		t.record(predicted)
		return
	}
	spare = shuffled(t.lots, spare)
	for i := 0; i < len(spare) && !t.stopped(); i++ {
		t.pair(spare[i], leftover[0])
		t.pairLeftovers(leftover[1:], predicted)
		t.unpair(spare[i])
	}
	if len(leftover) > len(spare) && !t.stopped() {
		t.pairLeftovers(leftover[1:], predicted)
	}
}

func (t *transfer) record(predicted [][]string) {
	if len(t.result.Mappings) == maxInterpretations {
		t.result.CutShort = true
		return
	}
	mapping := Interpretation{Symbols: maps.Clone(t.toSource), Answers: make([][]string, len(predicted))}
	maps.DeleteFunc(mapping.Symbols, func(symbol, _ string) bool { return !t.fresh[symbol] })
	for i, answers := range predicted {
		for _, old := range answers {
			unpaired := old
			if t.freshPlaces[slices.Index(t.unseen[i], "?")] || t.fresh[old] {
				unpaired = "?" + old
			}
			mapping.Answers[i] = append(mapping.Answers[i], cmp.Or(t.toTask[old], unpaired))
		}
	}
	t.result.Mappings, t.drawn = append(t.result.Mappings, mapping), t.lots != nil
}
