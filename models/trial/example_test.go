package trial_test

import (
	"context"
	"fmt"
	"math/rand/v2"

	"cogpad/models/trial"
)

// A scanner checks each item held in memory, and is faster when it repeats its last choice.
type scanner struct{ perItem, saving float64 }

func (m scanner) Respond(s trial.Stimulus, _ *rand.Rand) trial.Response {
	repeated := s.Memory(s.Answer(), 1)[0]
	return trial.Response{Choice: s.Answer(), RT: 400 + m.perItem*s.Number("items") - m.saving*repeated}
}

func (m scanner) Learn(t trial.Trial) {
	for _, option := range t.Options() {
		t.Memory(option, 1)[0] = 0
	}
	t.Memory(t.Choice, 1)[0] = 1
}

func Example() {
	stimuli := trial.Cross(trial.Choose("old", "new").WithAnswer("old"), trial.Levels("items", 2, 4))
	design := trial.Design{Stimuli: stimuli, Trials: 2, InOrder: true}
	trials, _ := trial.Simulate(context.Background(), scanner{perItem: 40, saving: 30}, design)
	cells, _ := trial.Summarize(trials, "items")
	for _, c := range cells {
		fmt.Println(c.Number("items"), c.Trials, c.MeanRT)
	}
	// Output:
	// 2 2 465
	// 4 2 530
}
