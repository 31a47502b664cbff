package mapping

import "math"

// points is the value of a score of 1, at weights of 1. Values are whole numbers, which keeps ties exact
// in any order of addition, and this one is round in decimal, as the weights that people type are.
const points = 8e9

// weigh gives each proposition the most that matching it can add. Matching b with t scores
//
//	(order(b) + levels above b / 2) × weight(b) × weight(t) × likeness of their relations
//
// where a lone attribute has ¼ for the first factor.
func (p *Problem) weigh() {
	a, b := p.sides[base], p.sides[target]
	p.pointsPerScore = points / a.scale() / b.scale()
	heaviest := make([]float64, p.classes)
	for i := range b.propositions {
		t := &b.propositions[i]
		heaviest[t.class] = max(heaviest[t.class], t.weight)
	}
	likest := p.likest()
	a.appraise()
	best := make([]float64, p.classes)
	for i := range a.propositions {
		q := &a.propositions[i]
		most := q.worth * q.weight * likest[q.relation]
		q.value, best[q.class] = p.round(most*heaviest[q.class]), max(best[q.class], most)
	}
	for i := range b.propositions {
		t := &b.propositions[i]
		t.value = p.round(best[t.class] * t.weight)
	}
}

// appraise gives each proposition its worth.
func (a *analog) appraise() {
	above := make([]int, len(a.propositions))
	for i := len(a.propositions) - 1; i >= 0; i-- {
		q := &a.propositions[i]
		for _, parent := range q.parents {
			if a.propositions[parent].mappable {
				above[i] = max(above[i], above[parent]+1)
			}
		}
		if q.worth = float64(q.order) + float64(above[i])/2; len(q.args) == 1 && q.worth == 1 {
			q.worth = 0.25
		}
	}
}

// scale is the least power of ten that no weight exceeds.
func (a *analog) scale() float64 {
	heaviest := 1e-100
	for i := range a.propositions {
		heaviest = max(heaviest, a.propositions[i].weight)
	}
	return math.Pow10(int(math.Ceil(math.Log10(heaviest) - 1e-9)))
}

// likest bounds the likeness of each base relation to any partner.
func (p *Problem) likest() []float64 {
	symbols := p.sides[base].symbols
	likest := make([]float64, len(symbols))
	for x := range symbols {
		if symbols[x].namesake != none {
			likest[x] = 1
		} else if p.AnyRelation || symbols[x].function {
			likest[x] = renamed
		}
	}
	for pair, degree := range p.degrees {
		likest[pair[base]] = max(likest[pair[base]], degree)
	}
	return likest
}

func (p *Problem) round(score float64) int64 {
	return max(1, int64(math.Round(score*p.pointsPerScore)))
}

// valueOf is what the match of two propositions adds.
func (p *Problem) valueOf(b, t int) int64 {
	own, other := &p.sides[base].propositions[b], &p.sides[target].propositions[t]
	return p.round(own.worth * own.weight * p.likeness(own.relation, other.relation) * other.weight)
}

// Score turns a value into a score.
func (p *Problem) Score(value int64) float64 { return float64(value) / p.pointsPerScore }
