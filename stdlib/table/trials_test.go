package table

import (
	"testing"

	"cogpad/models/compare"
	"cogpad/models/trial"
)

func TestTimeoutsHaveNoTime(t *testing.T) {
	pairs := must(From([]compare.Trial{
		{Response: compare.Response{Choice: compare.Left, RT: 500}}, {Response: compare.Response{RT: 2000}},
	}))
	expect(t, must(pairs.Floats("rt")), "[500 NaN]")
	mentions(t, errorOf(pairs.Floats("distance")), `Derive("distance"`)
	words := must(From([]trial.Trial{
		{Response: trial.Response{RT: 2000}}, {Response: trial.Response{Choice: "word", RT: 500}},
	}))
	expect(t, must(words.Floats("rt")), "[NaN 500]")
}
