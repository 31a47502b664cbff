package mapping

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"cogpad/models/internal/stream"
)

const (
	// attempts is how often the serial mapper is run, to tell whether it had to guess.
	attempts = 32
	// glances is the number of sets of facts among which a step chooses.
	glances = 16
	// patience multiplies the effort for the first attempt, without which there is no answer.
	patience = 10
)

// withinCapacity returns the unlimited search's result if a mapper with the
// problem's capacity is sure to find it, and otherwise what that mapper finds.
func (s *search) withinCapacity(unlimited Result) (Result, error) {
	best := unlimited.Solutions[0]
	if s.dimensions(best) <= s.Capacity {
		return unlimited, nil
	}
	var first Solution
	guessed, sure := false, true
	s.limit = s.work + patience*s.Effort
	for attempt := range attempts {
		m := newSerial(s, attempt)
		found, finished := m.run()
		if err := s.ctx.Err(); err != nil {
			return Result{}, err
		}
		if !finished && attempt == 0 {
			return Result{}, fmt.Errorf("an Effort of %d is too little to map these analogs in steps of %d "+
				"dimensions; "+
				"raise Mapper.Effort, or leave Capacity at 0", s.Effort, s.Capacity)
		} else if !finished {
			break
		}
		if attempt == 0 {
			first, s.limit = found, s.work+s.Effort
		}
		guessed, sure = guessed || found.lot != first.lot, sure && found.Value == best.Value
		if guessed && !sure || !m.drewLots {
			break
		}
	}
	if sure {
		return unlimited, nil
	}
	if first.Value == 0 {
		return Result{Optimal: true}, nil
	}
	optimal := unlimited.Optimal && first.Value == best.Value
	return Result{Solutions: []Solution{first}, Optimal: optimal, Complete: true, Guessed: guessed}, nil
}

// dimensions counts the different arguments of a solution's outermost matches, as analogy.Complexity does.
func (s *search) dimensions(found Solution) int {
	arguments := map[argument]bool{}
	matched := func(id int) bool { return found.matches[id] != none }
	for id, p := range s.sides[base].propositions {
		if matched(id) && !slices.ContainsFunc(p.parents, matched) {
			for _, arg := range p.args {
				arguments[arg] = true
			}
		}
	}
	return len(arguments)
}

// A serial mapper attends to a focus, which is a set of base propositions with no more different arguments
// than its capacity. It commits to the focus's best match and never goes back. Where matches tie it must
// guess, since what would tell them apart is out of focus.
type serial struct {
	*search
	rng      *rand.Rand
	drewLots bool
	lots     []uint64           // of each base proposition
	spent    []bool             // the propositions that were found to match nothing
	having   map[argument][]int // the propositions that have each argument
}

func newSerial(s *search, attempt int) *serial {
	a := s.sides[base]
	m := &serial{search: s, spent: make([]bool, len(a.propositions)), having: map[argument][]int{}}
	names := uint64(0)
	for _, side := range s.sides {
		for i := range side.symbols {
			names += side.symbols[i].lot
		}
	}
	m.rng = stream.New(s.Seed, "guesses", attempt, int(names>>1))
	for id := range a.propositions {
		m.lots = append(m.lots, m.rng.Uint64())
		for _, arg := range a.propositions[id].args {
			m.having[arg] = append(m.having[arg], id)
		}
	}
	return m
}

// An option is a way to match a focus: the pairs of symbols to commit to.
type option [][2]int

func (m *serial) run() (_ Solution, finished bool) {
	defer m.undo(0)
	for seeds := m.seeds(); len(seeds) > 0; seeds = m.seeds() {
		// A step takes the focus with the most to gain for each way of matching it, so guesses come last.
		var chosen []option
		var priority float64
		for _, seed := range seeds {
			gain, options := m.bestMatches(m.focusOn(seed))
			if m.exhausted() {
				return Solution{}, false
			}
			m.spent[seed] = len(options) == 0
			if share := float64(gain) / float64(max(1, len(options))); share > priority {
				chosen, priority = options, share
			} else if share == priority {
				m.drewLots = true
			}
		}
		if len(chosen) > 0 {
			m.drewLots = m.drewLots || len(chosen) > 1
			for _, pair := range chosen[m.rng.IntN(len(chosen))] {
				m.choose(pair[base], pair[target], true)
			}
		}
	}
	return m.evaluate(), true
}

func (m *serial) isUndecided(x int) bool { return m.partner[base][x] == undecided }

// isOpen reports whether a proposition may still match, and awaits a choice.
func (m *serial) isOpen(id int) bool {
	return m.alive[base][id] && slices.ContainsFunc(m.sides[base].propositions[id].variables, m.isUndecided)
}

// seeds lists the open propositions that draw attention: those tied to the mapping so far, and the most salient.
func (m *serial) seeds() (seeds []int) {
	propositions := m.sides[base].propositions
	m.spend(len(propositions))
	for id := range propositions {
		if !m.spent[id] && m.isOpen(id) {
			seeds = append(seeds, id)
		}
	}
	slices.SortFunc(seeds, func(i, j int) int {
		return cmp.Or(min(1, m.anchors[j])-min(1, m.anchors[i]),
			cmp.Compare(propositions[j].value, propositions[i].value),
			cmp.Compare(m.lots[i], m.lots[j]))
	})
	m.drewLots = m.drewLots || len(seeds) > glances
	return seeds[:min(glances, len(seeds))]
}

// focusOn grows a focus from one proposition, by the neighbours that need the fewest further arguments.
func (m *serial) focusOn(seed int) (focus []int) {
	propositions := m.sides[base].propositions
	held, neighbours := map[argument]bool{}, map[int]bool{seed: true}
	for {
		best, fewest := none, m.Capacity-len(held)
		m.spend(4 * len(neighbours))
		for _, id := range slices.Sorted(maps.Keys(neighbours)) {
			further := 0
			for place, arg := range propositions[id].args {
				if !held[arg] && slices.Index(propositions[id].args, arg) == place {
					further++
				}
			}
			order := further - fewest
			if order == 0 && best != none {
				order = cmp.Compare(propositions[best].value, propositions[id].value)
				m.drewLots = m.drewLots || order == 0 && further > 0
				order = cmp.Or(order, cmp.Compare(m.lots[id], m.lots[best]))
			}
			if order <= 0 {
				best, fewest = id, further
			}
		}
		if best == none {
			return focus
		}
		focus = append(focus, best)
		for _, arg := range propositions[best].args {
			if held[arg] {
				continue
			}
			held[arg] = true
			for _, id := range m.having[arg] {
				if m.isOpen(id) && !slices.Contains(focus, id) {
					neighbours[id] = true
				}
			}
		}
		delete(neighbours, best)
	}
}

// bestMatches finds the options that gain most for a focus, judging by the focus alone.
func (m *serial) bestMatches(focus []int) (best int64, options []option) {
	propositions, depth, seen := m.sides[base].propositions, len(m.path), map[uint64]bool{}
	var try func()
	try = func() {
		living := slices.DeleteFunc(slices.Clone(focus), func(id int) bool { return !m.alive[base][id] })
		bound := m.total(living, func(id int) int64 { return propositions[id].value })
		if bound == 0 || bound < best || m.exhausted() {
			return
		}
		if open := slices.IndexFunc(living, m.isOpen); open >= 0 {
			variables := propositions[living[open]].variables
			x, here := variables[slices.IndexFunc(variables, m.isUndecided)], len(m.path)
			for _, y := range append(m.partnersIn(living, x), none) {
				m.choose(x, y, true)
				try()
				m.undo(here)
			}
			return
		}
		found := m.evaluate()
		living = slices.DeleteFunc(living, func(id int) bool { return found.matches[id] == none })
		gain := m.total(living, func(id int) int64 { return m.valueOf(id, found.matches[id]) })
		var pairs option
		var key uint64
		for _, c := range m.path[depth:] {
			x := c.symbol
			uses := func(id int) bool { return slices.Contains(propositions[id].variables, x) }
			if slices.ContainsFunc(living, uses) {
				pairs, key = append(pairs, [2]int{x, found.partner[x]}), key+mix(uint64(x), uint64(found.partner[x]))
			}
		}
		if gain > best {
			best, options = gain, nil
		}
		if gain == best && gain > 0 && !seen[key] {
			seen[key], options = true, append(options, pairs)
		}
	}
	try()
	return best, options
}

// total adds the values of propositions and of those nested in them, each once.
func (m *serial) total(ids []int, value func(id int) int64) (sum int64) {
	counted := map[int]bool{}
	for pending := slices.Clone(ids); len(pending) > 0; pending = pending[1:] {
		if id := pending[0]; !counted[id] {
			m.spend(4)
			counted[id], sum = true, sum+value(id)
			for _, arg := range m.sides[base].propositions[id].args {
				if !arg.isEntity() {
					pending = append(pending, int(arg))
				}
			}
		}
	}
	return sum
}

// partnersIn lists what could stand for x in the given propositions, the likeliest first.
func (m *serial) partnersIn(ids []int, x int) (partners []int) {
	for _, id := range ids {
		m.canvass(x, id)
	}
	for _, c := range slices.SortedFunc(slices.Values(m.closeBallot()), better) {
		partners = append(partners, c.symbol)
	}
	return partners
}
