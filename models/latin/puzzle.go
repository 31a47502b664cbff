package latin

import (
	"fmt"
	"slices"

	"cogpad/models/internal/stream"
	"cogpad/models/trial"
)

// A Complexity says how much must be related at once to solve a puzzle in one step. The rules are our reading of
// Birney, Halford and Andrews's classes, and the first that applies is taken.
type Complexity int

// The classes. The first three are their numbers of dimensions.
const (
	// Binary needs one line: the target's row or column shows three symbols.
	Binary Complexity = iota + 2
	// Ternary needs two: its row and column show three symbols between them.
	Ternary
	// Quaternary needs more: a symbol is barred from every other empty cell of one of the target's lines.
	Quaternary
	// SeveralSteps is a puzzle that has one answer, which none of those rules finds.
	SeveralSteps
)

// String gives "binary", "ternary", "quaternary" or "several steps".
func (c Complexity) String() string {
	if c < Binary || c > SeveralSteps {
		return fmt.Sprintf("Complexity(%d)", int(c))
	}
	return [...]string{"binary", "ternary", "quaternary", "several steps"}[c-Binary]
}

func (g grid) complexity() Complexity {
	switch {
	case max(g.cells.inRow(g.row).size(), g.cells.inColumn(g.column).size()) == side-1:
		return Binary
	case g.allowed().size() == 1:
		return Ternary
	case g.forcedByRow()|g.transposed().forcedByRow() != 0:
		return Quaternary
	}
	return SeveralSteps
}

// forcedByRow is the allowed symbols that have nowhere else to go in the target's row.
func (g grid) forcedByRow() set {
	forced := g.allowed()
	for c, cell := range g.cells[g.row] {
		if cell == 0 && c != g.column {
			forced &= g.cells.inColumn(c)
		}
	}
	return forced
}

func parseSolvable(text string) (grid, error) {
	g, err := parse(text)
	if err != nil {
		return g, err
	}
	switch possible := g.possible(); possible.size() {
	case 0:
		return g, fmt.Errorf("the grid %q cannot be completed; expected each symbol to fit once in every line", text)
	case 1:
		return g, nil
	default:
		return g, fmt.Errorf("the target of %q could be any of %q; expected a puzzle with one answer",
			text, possible.names())
	}
}

// Classify gives a puzzle's complexity. A grid whose target has no answer, or several, is an error.
func Classify(grid string) (Complexity, error) {
	g, err := parseSolvable(grid)
	if err != nil {
		return 0, err
	}
	return g.complexity(), nil
}

// Allowed lists the symbols that are in neither the target's row nor its column.
func Allowed(grid string) ([]string, error) {
	g, err := parse(grid)
	if err != nil {
		return nil, err
	}
	return g.allowed().names(), nil
}

// Puzzle is a grid as a stimulus, with the options A to D, its answer, and the covariates "grid" and "complexity".
func Puzzle(grid string) (trial.Stimulus, error) {
	g, err := parseSolvable(grid)
	if err != nil {
		return trial.Stimulus{}, err
	}
	return g.stimulus(), nil
}

func (g grid) stimulus() trial.Stimulus {
	return trial.Choose(symbols...).With("grid", g.String()).With("complexity", g.complexity().String()).
		WithAnswer(g.possible().names()[0])
}

const (
	mostPuzzles            = 10_000
	fewestShown, mostShown = 5, 9
)

// Generate makes up to 10,000 different puzzles of one complexity, as Puzzle gives them. Each shows 5 to 9
// symbols, a number drawn alike for every complexity so that clutter is not confounded with it.
func Generate(complexity Complexity, count, seed int) ([]trial.Stimulus, error) {
	if complexity < Binary || complexity > Quaternary {
		return nil, fmt.Errorf("got %v; expected latin.Binary, Ternary or Quaternary", complexity)
	}
	if count < 1 || count > mostPuzzles {
		return nil, fmt.Errorf("cannot make %d puzzles; expected 1 to %d", count, mostPuzzles)
	}
	rng, seen := stream.New(seed, "latin: puzzles", int(complexity)), map[grid]bool{}
	var puzzles []trial.Stimulus
	for len(puzzles) < count {
		shown := fewestShown + rng.IntN(mostShown-fewestShown+1)
		for {
			whole, order := allSquares()[rng.IntN(len(allSquares()))], rng.Perm(side*side)
			g := grid{row: order[0] / side, column: order[0] % side}
			for _, i := range order[1:][:shown] {
				g.cells[i/side][i%side] = whole[i/side][i%side]
			}
			if g.complexity() == complexity && !seen[g] {
				seen[g], puzzles = true, append(puzzles, g.stimulus())
				break
			}
		}
	}
	return slices.Clip(puzzles), nil
}
