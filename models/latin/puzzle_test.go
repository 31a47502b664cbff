package latin

import (
	"encoding/csv"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
	"cogpad/models/trial"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sharedRows reads a file of people's data, as a map a row.
func sharedRows(t testing.TB, name string) (rows []map[string]string) {
	file, err := os.Open("../../../shared/data/analogy/latin-square/" + name)
	if err != nil {
		t.Skip("../shared is absent")
	}
	defer file.Close()
	records := must(csv.NewReader(file).ReadAll())
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			row[records[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

// These were worked by hand.
const (
	binary     = "AB?D/..../..../...."
	ternary    = "AB?./..D./..../...."
	quaternary = "?.../.A../..A./...A"
)

func TestPuzzle(t *testing.T) {
	for grid, expected := range map[string]string{
		binary: "binary C", ternary: "ternary C", quaternary: "quaternary A", " " + binary + "\n": "binary C",
		"D.AB/..../BAD./A.?D": "several steps C",
	} {
		s := must(Puzzle(grid))
		if got := s.Text("complexity") + " " + s.Answer(); got != expected {
			t.Errorf("%s is %s; expected %s", grid, got, expected)
		}
	}
	if got := must(Allowed("?B../..../D.../....")); !slices.Equal(got, []string{"A", "C"}) {
		t.Errorf("got %q; expected A and C", got)
	}
}

func TestBadPuzzles(t *testing.T) {
	for grid, expected := range map[string]string{
		"":                         "not 4 × 4",
		"AB?D/..../....":           "not 4 × 4",
		"AB?D./.../..../....":      "not 4 × 4",
		"AB?D/..../..../..../....": "not 4 × 4",
		"ABCD/..../..../....":      "0 targets",
		"AB??/..../..../....":      "2 targets",
		"AB?E/..../..../....":      `'E'`,
		"AB?D/A.../..../....":      "cannot be completed",
		"AB?./..../..../....":      `any of ["C" "D"]`,
	} {
		if _, err := Classify(grid); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q gave %v; expected %s", grid, err, expected)
		}
	}
	for _, c := range [][2]int{{1, 1}, {int(SeveralSteps), 1}, {2, 0}, {2, mostPuzzles + 1}} {
		if _, err := Generate(Complexity(c[0]), c[1], 0); err == nil {
			t.Errorf("Generate(%d, %d) gave no error", c[0], c[1])
		}
	}
}

func TestPublishedLabels(t *testing.T) {
	for _, row := range sharedRows(t, "items.csv") {
		if s := must(Puzzle(row["grid"])); s.Text("complexity") != row["complexity"] || s.Answer() != row["solution"] {
			t.Errorf("got %v with the answer %s; expected %v", s, s.Answer(), row)
		}
	}
}

func TestThereAre576Squares(t *testing.T) {
	if n := len(allSquares()); n != 576 {
		t.Errorf("got %d", n)
	}
}

func drawPuzzle(t *rapid.T) (trial.Stimulus, Complexity) {
	complexity := Complexity(rapid.IntRange(2, 4).Draw(t, "complexity"))
	return must(Generate(complexity, 1, rapid.Int().Draw(t, "seed")))[0], complexity
}

// Neither the order of the lines, nor which are rows, nor the symbols' names can matter.
func TestSymmetry(t *testing.T) {
	model := Solver{Capacity: 3.2, Spread: 0.7, Familiarity: 0.5, Temperature: 0.2}
	rapid.Check(t, func(t *rapid.T) {
		s, complexity := drawPuzzle(t)
		order := rapid.Permutation([]int{0, 1, 2, 3})
		rows, columns, names := order.Draw(t, "rows"), order.Draw(t, "columns"), order.Draw(t, "names")
		g := must(parse(s.Text("grid")))
		moved := grid{row: columns[g.column], column: rows[g.row]}
		for i := range side * side * side {
			r, c, symbol := i/16, i/4%4, i%4
			moved.cells[columns[c]][rows[r]] |= g.cells[r][c] >> symbol & 1 << names[symbol]
		}
		if got := must(Classify(moved.String())); got != complexity {
			t.Fatalf("%v is %v; expected %v", moved, got, complexity)
		}
		for i, symbol := range symbols {
			near(t, "probability", model.Probability(must(Puzzle(moved.String())), symbols[names[i]]),
				model.Probability(s, symbol), 1e-12)
		}
	})
}

func TestGeneratedPuzzlesDifferAndRepeat(t *testing.T) {
	first, again, seen := must(Generate(Binary, 500, 1)), must(Generate(Binary, 500, 1)), map[string]bool{}
	for i, s := range first {
		if seen[s.Key()] || s.Key() != again[i].Key() {
			t.Fatalf("puzzle %d, %v, is a repeat, or differs under the same seed", i, s)
		}
		seen[s.Key()] = true
	}
}
