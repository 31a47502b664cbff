package compare

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"cogpad/models/internal/tally"
)

// A cohort is the participants of some cells, in the groups that a bootstrap
// keeps apart. Two are in one group if a chain of shared conditions links them,
// so a design within participants has one group, and one between them several.
type cohort struct {
	cells      [][]int // the indices of each participant's
	peers      [][]int // each participant's group
	conditions tally.Ranks
}

func cohortOf(cells []Cell) (*cohort, error) {
	var people tally.Groups[string, []int]
	c := &cohort{conditions: tally.Ranks{}}
	for i, cell := range cells {
		own := people.Of(cell.Participant)
		*own = append(*own, i)
		c.conditions.Of(cell.Condition)
	}
	if len(people.Keys) < 2 {
		return nil, fmt.Errorf("a bootstrap over participants needs at least 2, and the cells name %d; "+
			"set Columns.Participant or Design.Participants", len(people.Keys))
	}
	c.cells = people.Values
	linked := newPartition(len(c.conditions))
	condition := func(cell int) int { return c.conditions[cells[cell].Condition] }
	for _, own := range c.cells {
		for _, i := range own {
			linked.join(condition(own[0]), condition(i))
		}
	}
	members := make([][]int, len(c.conditions))
	for person, own := range c.cells {
		group := linked.root(condition(own[0]))
		members[group] = append(members[group], person)
	}
	for _, own := range c.cells {
		peers := members[linked.root(condition(own[0]))]
		if alone := cells[own[0]]; len(peers) == 1 {
			return nil, fmt.Errorf("participant %q is alone in condition %q; "+
				"a bootstrap needs at least 2 in each group", alone.Participant, alone.Condition)
		}
		c.peers = append(c.peers, peers)
	}
	return c, checkCells(cells)
}

// draw fills each participant's place with one of the same group.
func (c *cohort) draw(drawn []int, rng *rand.Rand) {
	for place, peers := range c.peers {
		drawn[place] = peers[rng.IntN(len(peers))]
	}
}

func (c *cohort) smallestGroup() int {
	return len(slices.MinFunc(c.peers, func(a, b []int) int { return len(a) - len(b) }))
}

// keepOrder makes a resample's conditions first appear in the original order,
// which a participant who lacks one would upset.
func (c *cohort) keepOrder(sample []Cell) {
	seen := tally.Ranks{}
	if slices.ContainsFunc(sample, func(cell Cell) bool {
		return seen.Of(cell.Condition) != c.conditions[cell.Condition]
	}) {
		slices.SortStableFunc(sample, func(a, b Cell) int {
			return c.conditions[a.Condition] - c.conditions[b.Condition]
		})
	}
}

// A partition holds disjoint sets, as each member's parent.
type partition []int

func newPartition(size int) partition {
	p := make(partition, size)
	for i := range p {
		p[i] = i
	}
	return p
}

func (p partition) root(i int) int {
	for ; p[i] != i; i = p[i] {
		p[i] = p[p[i]]
	}
	return i
}

func (p partition) join(a, b int) { p[p.root(b)] = p.root(a) }
