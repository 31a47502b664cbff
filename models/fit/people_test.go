package fit

import (
	"math"
	"testing"

	"cogpad/models/compare"
	"cogpad/stdlib/host"
	"cogpad/stdlib/read"

	"gonum.org/v1/gonum/stat"
)

// people imports a file of real trials, which are not ours to ship.
func people(t *testing.T, file string, c compare.Columns) compare.Imported {
	h, err := host.New(host.Config{Dir: "../../../shared/data/human"})
	if err != nil {
		t.Skip("the human data are absent")
	}
	defer h.Close()
	c.MinRT, c.MaxRT = 200, 2000
	return must(compare.Import(must(read.Table(h, file)), c))
}

var (
	digitPairs = compare.Columns{Pair: "problem", Correct: "correctness", RT: "rt", Unit: compare.Seconds,
		Participant: "participant", Condition: "congruency"}
	againstFive = compare.Columns{
		Number: "V4", Standard: 5, Recode: map[string]float64{"0": 2, "1": 3, "2": 4, "3": 6, "4": 7, "5": 8},
		Error: "V7", RT: "V6", Participant: "V1",
	}
)

func TestPeoplesEffects(t *testing.T) {
	for file, c := range map[string]struct {
		columns                 compare.Columns
		rows, kept              int
		distance, size, welford float64
	}{
		"digit_pairs.csv":  {digitPairs, 8784, 7937, -18.3051, 3.2031, 0.8465},
		"against_five.txt": {againstFive, 19440, 18852, -26.5220, 0.4553, 0.8492},
		"psychopy_export.csv": {compare.Columns{
			Left: "leftNo", Right: "rightNo", Correct: "ct_keyResp.corr", RT: "ct_keyResp.rt", Unit: compare.Seconds,
			Where: map[string]string{"Condition": "stimulusFile/magnitude.xlsx"},
		}, 433, 70, -38.2682, -8.0955, 0.0389},
		"testable_export.csv": {compare.Columns{
			Number: "Numbers", Standard: 5, Correct: "correct", RT: "RT",
			Where: map[string]string{"type": "test", "PracticeTrials": "no", "Structure": "NORMAL"},
		}, 528, 240, -20.4670, 1.9827, 0.9137},
	} {
		c.columns.DropErrors = true
		data := people(t, file, c.columns)
		if data.Rows != c.rows || len(data.Trials) != c.kept {
			t.Errorf("%s: %v; expected %d of %d", file, data, c.kept, c.rows)
		}
		e := must(compare.Effects(compare.Summarize(data.Trials)))
		near(t, file+" distance", e.Split.Slope, c.distance, 5e-5)
		near(t, file+" size", e.Sum.Slope, c.size, 5e-5)
		near(t, file+" Welford", e.Welford.R2, c.welford, 5e-5)
	}
}

func TestPeoplesConditions(t *testing.T) {
	trials := people(t, "digit_pairs.csv", digitPairs).Trials
	rows := compare.ByCondition(compare.Summarize(compare.Correct(trials)))
	for _, row := range rows {
		near(t, row.Condition, row.MeanRT, map[string]float64{"congruent": 613, "neutral": 675,
			"incongruent": 714}[row.Condition], 0.5)
	}
	if len(rows) != 3 {
		t.Errorf("got %v", rows)
	}
}

func TestTheUnfittedNetworkLosesToWelford(t *testing.T) {
	net := must(compare.Train(compare.Paper(), digits))
	for file, c := range map[string]struct {
		columns  compare.Columns
		expected float64
	}{"digit_pairs.csv": {digitPairs, 0.66}, "against_five.txt": {againstFive, 0.40}} {
		c.columns.Condition = ""
		design := compare.Design{Trials: 50_000}
		var observed, predicted []float64
		for _, cell := range compare.ByPair(compare.Summarize(compare.Correct(people(t, file, c.columns).Trials))) {
			design.Pairs, observed = append(design.Pairs, cell.Pair), append(observed, cell.MeanRT)
		}
		for _, cell := range must(compare.Run(t.Context(), net, design)) {
			predicted = append(predicted, cell.MeanRT)
		}
		near(t, file, math.Pow(stat.Correlation(observed, predicted, nil), 2), c.expected, 0.01)
	}
}
