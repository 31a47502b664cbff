package column

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
)

func TestNumbersHaveTheBitsThatGoGives(t *testing.T) {
	texts := rapid.OneOf(rapid.StringMatching(`-?[0-9]{0,9}\.?[0-9]{0,12}`), rapid.StringMatching(`[-+.0-9e]{0,5}`))
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(texts, 50, 50).Draw(t, "texts") {
			want, err := strconv.ParseFloat(text, 64)
			if got, ok := Point.Parse(text); ok != (err == nil) ||
				ok && math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%q gave %v, %v; expected %v, %v", text, got, ok, want, err)
			}
		}
	})
}
