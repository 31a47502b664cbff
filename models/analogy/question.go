package analogy

import (
	"cmp"

	"cogpad/models/relation"
)

// A Question is the proportional analogy A : B :: C : D.
type Question struct {
	// Section names the group that the question belongs to. It may be empty.
	Section string
	// A, B and C are given.
	A, B, C string
	// D is the expected answer.
	D string
}

// QuestionFacts returns Section(A, B) and Section(C, D) for every question,
// each fact once. A question without a section gets the relation "related".
func QuestionFacts(questions []Question) []relation.Fact {
	var facts []relation.Fact
	seen := map[[3]string]bool{}
	for _, q := range questions {
		name := cmp.Or(q.Section, "related")
		for _, key := range [][3]string{{name, q.A, q.B}, {name, q.C, q.D}} {
			if !seen[key] {
				seen[key], facts = true, append(facts, relation.New(key[0], key[1], key[2]))
			}
		}
	}
	return facts
}

// An Outcome is what a model made of one Question.
type Outcome struct {
	// Section, A, B, C and D are the question's.
	Section, A, B, C, D string
	// Covered says that the model knows all four words. If not, it was not asked.
	Covered bool
	// Stored says that a fact linking C to D was in the memory, so that a right
	// answer shows retrieval and not generalisation.
	Stored bool
	// Answers are those that share the best score.
	Answers []string
	// Credit is 1/len(Answers) if D is among them, and otherwise 0.
	Credit float64
	// Relations mediate the answers.
	Relations []string
}

// A Summary counts the outcomes of one section, or of all.
type Summary struct {
	// Section is the section's name, or "all".
	Section string
	// Questions is the number of outcomes; Covered and Stored count those so marked.
	Questions, Covered, Stored int
	// Right, Tied, Wrong and Unanswered divide the covered questions. Right has
	// D alone in first place, and Tied has it there with others.
	Right, Tied, Wrong, Unanswered int
	// Credit is the mean over the covered questions, or NaN if there are none.
	Credit float64
}

// Summarize counts all the outcomes in its first row, and then each named
// section's in order of appearance.
func Summarize(outcomes []Outcome) []Summary {
	summaries := []Summary{{Section: "all"}}
	rows := map[string]int{}
	for _, o := range outcomes {
		summaries[0].add(o)
		if o.Section == "" {
			continue
		}
		if rows[o.Section] == 0 {
			rows[o.Section], summaries = len(summaries), append(summaries, Summary{Section: o.Section})
		}
		summaries[rows[o.Section]].add(o)
	}
	for i := range summaries {
		summaries[i].Credit /= float64(summaries[i].Covered)
	}
	return summaries
}

func (s *Summary) add(o Outcome) {
	if s.Questions++; !o.Covered {
		return
	}
	s.Covered++
	s.Credit += o.Credit
	if o.Stored {
		s.Stored++
	}
	switch {
	case len(o.Answers) == 0:
		s.Unanswered++
	case o.Credit == 0:
		s.Wrong++
	case len(o.Answers) > 1:
		s.Tied++
	default:
		s.Right++
	}
}
