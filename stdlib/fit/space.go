package fit

import (
	"math"
	"slices"

	"cogpad/models/compare"
)

// A space lays a model's free parameters out as the axes of a unit cube.
type space struct {
	params []Param
	names  []string
	axes   []axis
	first  []int // each parameter's first axis
}

type axis struct {
	Param
	condition string
}

func newSpace(m Model, conditions []string) space {
	s := space{params: m.Params, names: m.names()}
	for _, p := range m.Params {
		s.first = append(s.first, len(s.axes))
		switch {
		case p.PerCondition:
			for _, condition := range conditions {
				s.axes = append(s.axes, axis{p, condition})
			}
		case !p.Fixed:
			s.axes = append(s.axes, axis{Param: p})
		}
	}
	return s
}

// values gives the parameters of one condition at a point.
func (s space) values(point []float64, condition int, goal compare.Goal) Values {
	values := make([]float64, len(s.params))
	for i, p := range s.params {
		switch {
		case p.Fixed:
			values[i] = p.Value
		case p.PerCondition:
			values[i] = p.at(point[s.first[i]+condition])
		default:
			values[i] = p.at(point[s.first[i]])
		}
	}
	return func(name string) float64 {
		if name == goalName {
			return float64(goal)
		}
		i := slices.Index(s.names, name)
		if i < 0 {
			panic(unknownParam(name, s.names))
		}
		return values[i]
	}
}

func (s space) variesByCondition() bool {
	return slices.ContainsFunc(s.params, func(p Param) bool { return p.PerCondition })
}

// guess is the point of the parameters' own Values, and the middle where they have none.
func (s space) guess() []float64 {
	point := make([]float64, len(s.axes))
	for i, a := range s.axes {
		switch {
		case a.Value == 0:
			point[i] = 0.5
		case a.logarithmic():
			point[i] = math.Log(a.Value/a.Min) / math.Log(a.Max/a.Min)
		default:
			point[i] = (a.Value - a.Min) / (a.Max - a.Min)
		}
	}
	return point
}

func (p Param) logarithmic() bool { return p.Min > 0 && p.Max >= 10*p.Min }

// at is the value that lies a share of the way from Min to Max.
func (p Param) at(share float64) float64 {
	value := p.Min + share*(p.Max-p.Min)
	if p.logarithmic() {
		value = p.Min * math.Pow(p.Max/p.Min, share)
	}
	return min(p.Max, max(p.Min, value))
}

// fold maps the optimizer's unbounded angles into the cube, so that a bound is
// a smooth place that can be reached and left.
func fold(angles []float64) []float64 {
	point := make([]float64, len(angles))
	for i, angle := range angles {
		point[i] = (1 + math.Sin(angle)) / 2
	}
	return point
}

func unfold(point []float64) []float64 {
	angles := make([]float64, len(point))
	for i, share := range point {
		angles[i] = math.Asin(min(1, max(-1, 2*share-1)))
	}
	return angles
}
