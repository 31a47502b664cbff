package trial

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"

	"cogpad/internal/mirror"
	"cogpad/models/internal/bulk"
)

const maxTrials = 1 << 40 // in a run

// A Design is an experiment, in which every participant does every condition, or else is Like one that was done.
type Design struct {
	Stimuli      []Stimulus  // from Cross, from Stimuli, or any list; one listed twice gets twice the trials
	Trials       int         // for each stimulus, participant and condition; with Like, of each trial, and 0 means 1
	Seed         int         // the same seed gives the same trials
	Participants []string    // each gets independent noise; none means one, with no name
	Conditions   []Condition // none means one, with no name; a model that learns meets them in this order
	Deadline     float64     // slower responses become time-outs; 0 for none
	// InOrder presents the Stimuli as they are listed, Trials times over. Otherwise a model that learns gets each
	// condition's trials shuffled, afresh for each participant, and any other gets each stimulus's trials together.
	InOrder bool
	// Like takes the place of Stimuli, Participants and Conditions: the model does these very trials, in their order,
	// under their deadline and trimming.
	Like []Trial
	// Person gives each participant a model of their own, such as one with parameters or a lesion drawn from rng.
	Person func(participant string, rng *rand.Rand) (Model, error)
	// ModelFor gives each row a model of its own. A row is an index into Like, or else into participants × conditions
	// × stimuli, and t has no response yet.
	ModelFor func(row int, t Trial) (Model, error)
	// Workers is how many goroutines run trials; it never changes the result. 0 means all cores, unless the model
	// may change a variable that its calls share.
	Workers int
}

// A Condition is a named part of a design.
type Condition struct {
	Name    string     // labels its trials and cells
	Stimuli []Stimulus // nil means the design's
	Model   Model      // nil means the model that is being run
}

// A Factor is a covariate and the values that it takes. Levels makes one.
type Factor struct {
	name   string
	levels []any
}

// Levels is a factor for Cross, whose levels are numbers, strings or bools, or slices of those.
func Levels(name string, levels ...any) Factor {
	f := Factor{name: name}
	for _, level := range levels {
		list := mirror.Of(level)
		if list.Kind() != reflect.Slice {
			f.levels = append(f.levels, level)
			continue
		}
		for i := range list.Data.Len() {
			f.levels = append(f.levels, list.Index(i).Interface())
		}
	}
	return f
}

// Cross returns a copy of base for every combination of the factors' levels, with the last factor changing fastest.
// It panics on a factor with no levels, or on more than two million combinations.
//
//	trial.Cross(trial.Choose("yes", "no"), trial.Levels("load", 2, 4, 6), trial.Levels("cue", "valid", "invalid"))
func Cross(base Stimulus, factors ...Factor) []Stimulus {
	count, names := 1, []string{}
	for _, f := range factors {
		if len(f.levels) == 0 {
			panic(fmt.Errorf("factor %q has no levels; expected some, as in trial.Levels(%[1]q, 1, 2)", f.name))
		}
		if count *= len(f.levels); count > bulk.MaxRows {
			panic(fmt.Errorf("the factors have more than %d combinations, which is the limit", bulk.MaxRows))
		}
		names = append(names, f.name)
	}
	if err := distinct("factors", names); err != nil {
		panic(err)
	}
	stimuli := []Stimulus{base}
	for _, f := range factors {
		crossed := make([]Stimulus, 0, len(stimuli)*len(f.levels))
		for _, s := range stimuli {
			for _, level := range f.levels {
				bulk.Heed(len(crossed))
				crossed = append(crossed, s.With(f.name, level))
			}
		}
		stimuli = crossed
	}
	return stimuli
}

// Numbered gives the names "1" to n, for Design.Participants.
func Numbered(n int) []string {
	if n < 1 || n > bulk.MaxRows {
		panic(fmt.Errorf("there cannot be %d numbered participants; expected 1 to %d", n, bulk.MaxRows))
	}
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	return names
}

// resolved checks the design, and returns it with nothing left to default, and its number of rows.
func (d Design) resolved() (Design, int, error) {
	if d.Like != nil && d.Trials == 0 {
		d.Trials = 1
	}
	switch {
	case d.Trials < 1:
		return d, 0, fmt.Errorf("the design's Trials is %d; expected at least 1 for each stimulus", d.Trials)
	case d.Workers < 0:
		return d, 0, fmt.Errorf("the design's Workers is %d; expected 0 for the default, or more", d.Workers)
	case d.Person != nil && d.ModelFor != nil:
		return d, 0, errors.New("the design has both Person and ModelFor; expected one of them")
	case d.Like != nil && len(d.Stimuli)+len(d.Participants)+len(d.Conditions) > 0:
		return d, 0, errors.New("a design that is Like some trials takes its Stimuli, Participants and Conditions " +
			"from them; leave those out")
	case d.Like != nil && len(d.Like) == 0:
		return d, 0, errors.New("the design is Like an empty list of trials; expected at least one")
	}
	rows := len(d.Like)
	if d.Like == nil {
		var err error
		if rows, err = d.resolveConditions(); err != nil {
			return d, 0, err
		}
	}
	if d.Trials > maxTrials/rows {
		return d, 0, fmt.Errorf("the design has %d cells of %d trials; the limit is %d trials in all",
			rows, d.Trials, int64(maxTrials))
	}
	return d, rows, Window{Deadline: d.Deadline}.check()
}

func (d *Design) resolveConditions() (rows int, err error) {
	if d.Conditions = append([]Condition(nil), d.Conditions...); len(d.Conditions) == 0 {
		d.Conditions = []Condition{{}}
	}
	if len(d.Participants) == 0 {
		d.Participants = []string{""}
	}
	var names []string
	for i := range d.Conditions {
		c := &d.Conditions[i]
		if c.Stimuli == nil {
			c.Stimuli = d.Stimuli
		}
		if len(c.Stimuli) == 0 {
			return 0, inCondition(c.Name,
				errors.New("the design has no Stimuli; expected a list, as from trial.Cross, or trials to be Like"))
		}
		if c.Model != nil && (d.Person != nil || d.ModelFor != nil) {
			return 0, inCondition(c.Name,
				errors.New("it has a Model, and the design has a Person or ModelFor; expected one of them"))
		}
		names, rows = append(names, c.Name), rows+len(c.Stimuli)
	}
	rows *= len(d.Participants)
	return rows, cmp.Or(bulk.CheckRows(rows), distinct("conditions", names), distinct("participants", d.Participants))
}

func inCondition(name string, err error) error {
	if name == "" || err == nil {
		return err
	}
	return fmt.Errorf("condition %q: %w", name, err)
}

func distinct(what string, names []string) error {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return fmt.Errorf("two %s are named %q; expected a different name for each", what, name)
		}
		seen[name] = true
	}
	return nil
}
