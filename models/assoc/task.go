// Package assoc has the associative learners that Wilson, Halford and Phillips
// contrast with relational processing, and the experiments that tell the two
// apart: transfer to an isomorph, access backwards, and strong systematicity.
//
// Each learner is a network with one-hot inputs, tanh hidden units and logistic
// outputs, trained item by item on cross-entropy. The paper gives no parameters,
// so all of them are ours.
package assoc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"cogpad/models/relation"
)

// An Item is one stimulus and its right response.
type Item struct {
	// Cues has a symbol for each place, or "" where the place is empty.
	Cues []string
	// Response is the right response.
	Response string
}

// A Task is a list of items, all with the same number of places.
type Task []Item

// ConditionalDiscrimination is the first task of the paper's Figure 1: a triangle
// is right on black, and a square on white. It has the structure of exclusive or.
func ConditionalDiscrimination() Task {
	return Task{
		{[]string{"black", "triangle"}, "yes"},
		{[]string{"black", "square"}, "no"},
		{[]string{"white", "triangle"}, "no"},
		{[]string{"white", "square"}, "yes"},
	}
}

// NegativePatterning rewards a light or a tone alone, but not both or neither.
func NegativePatterning() Task {
	return Task{
		{[]string{"light", ""}, "yes"},
		{[]string{"", "tone"}, "yes"},
		{[]string{"light", "tone"}, "no"},
		{[]string{"", ""}, "no"},
	}
}

// TransversePatterning has A beat B, B beat C and C beat A, on either side.
func TransversePatterning() Task {
	return Task{
		{[]string{"A", "B"}, "left"},
		{[]string{"B", "A"}, "right"},
		{[]string{"B", "C"}, "left"},
		{[]string{"C", "B"}, "right"},
		{[]string{"C", "A"}, "left"},
		{[]string{"A", "C"}, "right"},
	}
}

// UntrainedPlace makes a test of strong systematicity. An item has a lover, a
// loved one and a question, "who loves" or "who is loved", whose answer is one
// of the two. In train the first person is never the loved one, and test asks
// for that person there. It needs 3 to 100 different people.
func UntrainedPlace(people ...string) (train, test Task, err error) {
	if n := len(people); n < 3 || n > 100 || len(slices.Compact(slices.Sorted(slices.Values(people)))) < n {
		return nil, nil, fmt.Errorf("got the people %q; expected 3 to 100 different names", people)
	}
	for _, lover := range people {
		for _, loved := range people {
			asksLoved := Item{[]string{lover, loved, "who is loved"}, loved}
			switch loved {
			case lover:
			case people[0]:
				test = append(test, asksLoved)
			default:
				train = append(train, Item{[]string{lover, loved, "who loves"}, lover}, asksLoved)
			}
		}
	}
	return train, test, nil
}

// Isomorph returns a task of the same structure with new symbols. The arguments
// are pairs, each an old cue or response and its replacement:
// task.Isomorph("black", "green", "white", "blue").
func (t Task) Isomorph(oldNew ...string) (Task, error) {
	if len(oldNew)%2 != 0 {
		return nil, fmt.Errorf("got %d symbols; expected pairs of an old symbol and a new one", len(oldNew))
	}
	names := map[string]string{}
	for _, item := range t {
		for _, symbol := range append([]string{item.Response}, item.Cues...) {
			names[symbol] = symbol
		}
	}
	for pair := range slices.Chunk(oldNew, 2) {
		if _, ok := names[pair[0]]; !ok || pair[0] == "" || pair[1] == "" {
			return nil, fmt.Errorf("cannot replace %q with %q; expected a symbol of the task and a new name", pair[0],
				pair[1])
		}
		names[pair[0]] = pair[1]
	}
	isomorph, sources := make(Task, len(t)), map[string]string{}
	for i, item := range t {
		symbols := append([]string{item.Response}, item.Cues...)
		for j, old := range symbols {
			if other, taken := sources[names[old]]; taken && other != old {
				return nil, fmt.Errorf("%q and %q would both become %q; an isomorph is one to one", other, old,
					names[old])
			}
			symbols[j], sources[names[old]] = names[old], old
		}
		isomorph[i] = Item{symbols[1:], symbols[0]}
	}
	return isomorph, nil
}

// withResponsesOf gives each response that the source lacks the name of one that
// t lacks, in the order that the items first have them, if there are as many of each.
func (t Task) withResponsesOf(source Task) Task {
	only := func(own, other Task) (responses []string) {
		shared := other.symbols(responsePlace)
		for _, item := range own {
			if _, found := slices.BinarySearch(shared, item.Response); !found &&
				!slices.Contains(responses, item.Response) {
				responses = append(responses, item.Response)
			}
		}
		return responses
	}
	fresh, unused := only(t, source), only(source, t)
	if len(fresh) != len(unused) {
		return t
	}
	renamed := slices.Clone(t)
	for i, item := range t {
		if k := slices.Index(fresh, item.Response); k >= 0 {
			renamed[i].Response = unused[k]
		}
	}
	return renamed
}

// Fact is the item as respond(cues…, response), with "nothing" for an empty place.
func (i Item) Fact() relation.Fact {
	args := make([]string, 0, len(i.Cues)+1)
	for _, cue := range i.Cues {
		args = append(args, cmp.Or(cue, "nothing"))
	}
	return relation.New("respond", append(args, i.Response)...)
}

// Query is the text of the item's Fact with a blank for the response.
func (i Item) Query() string { return Item{i.Cues, "?"}.Fact().String() }

// Facts gives each item's Fact, for a relational memory to store.
func (t Task) Facts() []relation.Fact {
	facts := make([]relation.Fact, len(t))
	for i, item := range t {
		facts[i] = item.Fact()
	}
	return facts
}

func (t Task) validate() error {
	if len(t) == 0 {
		return errors.New("the task has no items")
	}
	for i, item := range t {
		if len(item.Cues) == 0 || len(item.Cues) != len(t[0].Cues) {
			return fmt.Errorf(`item %d has %d cues and the first has %d; `+
				`expected the same number, at least 1, with "" for an empty place`, i+1, len(item.Cues), len(t[0].Cues))
		}
		if item.Response == "" {
			return fmt.Errorf("item %d has no response", i+1)
		}
	}
	return nil
}

// symbols lists, in order, what the items have in one place, or as their
// response if place is responsePlace.
func (t Task) symbols(place int) []string {
	symbols := make([]string, len(t))
	for i, item := range t {
		if symbols[i] = item.Response; place != responsePlace {
			symbols[i] = item.Cues[place]
		}
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}

const responsePlace = -1
