package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"cogpad/models/bayes"
)

const (
	mostPosteriorPanels = 24
	mostTracePoints     = 500 // of each chain
)

// groupNames returns the given names, or else those of all the group's quantities.
func groupNames(result bayes.Result, names []string) ([]string, error) {
	if len(names) == 0 {
		for _, e := range result.Group {
			names = append(names, e.Name)
		}
	}
	switch {
	case result.Steps == 0:
		return nil, errors.New("the Result holds no fit; expected one from bayes.Run")
	case len(names) == 0 || len(names) > mostPosteriorPanels:
		return nil, fmt.Errorf("there are %d quantities; name from 1 to %d of them", len(names), mostPosteriorPanels)
	}
	return names, nil
}

// Traces draws each chain's draws of the named quantities, or of all the group's. Chains that have converged lie on
// top of each other, like one band of noise. A participant's quantity is named as in "drift[p01]".
func Traces(result bayes.Result, names ...string) Chart {
	names, err := groupNames(result, names)
	if err != nil {
		return Chart{err: err}
	}
	type point struct {
		Chain string
		Draw  int
		Value float64
	}
	draws := result.Draws()
	every := (draws[len(draws)-1].Iteration + mostTracePoints - 1) / mostTracePoints
	var panels []Chart
	for _, name := range names {
		var points []point
		for _, d := range draws {
			if d.Iteration%every == 0 {
				points = append(points, point{fmt.Sprint(d.Chain), d.Iteration, d.Value(name)})
			}
		}
		panels = append(panels, Line(points, "Draw", "Value").By("Chain").Labels("Draw", name))
	}
	return Panels(panels...).described("traces of the chains")
}

// Intervals draws each participant's posterior mean and 95% credible interval, in order of size, for the named
// parameters or for all. A line marks the group's mean, where that is in the same units.
func Intervals(result bayes.Result, names ...string) Chart {
	for i, all := 0, len(names) == 0; all && i < len(result.People); i++ {
		if name := result.People[i].Name; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	names, err := groupNames(result, names)
	if err != nil {
		return Chart{err: err}
	}
	type point struct {
		Rank            int
		Mean, Low, High float64
	}
	var panels []Chart
	for _, name := range names {
		people := slices.DeleteFunc(slices.Clone(result.People), func(e bayes.Estimate) bool {
			return e.Name != name || math.IsNaN(e.Mean)
		})
		if len(people) == 0 {
			return Chart{
				err: fmt.Errorf("no participant has an estimate of %q; the result's People lists those that they have",
					name),
			}
		}
		slices.SortStableFunc(people, func(a, b bayes.Estimate) int { return cmp.Compare(a.Mean, b.Mean) })
		var points []point
		for i, e := range people {
			points = append(points, point{i + 1, e.Mean, e.Low, e.High})
		}
		panel := Points(points, "Rank", "Mean").Between("Low", "High").Labels("Rank among the participants", name)
		if i := slices.IndexFunc(result.Group,
			func(e bayes.Estimate) bool { return e.Name == name && !math.IsNaN(e.Mean) }); i >= 0 {
			panel = panel.Reference(result.Group[i].Mean)
		}
		panels = append(panels, panel)
	}
	return Panels(panels...).noted("Bars are 95% credible intervals.").described("participants' credible intervals")
}

// Predictions draws the data, as points, against what a hierarchical model predicts from its priors or its posterior:
// the share of each response, and the quantiles of its times.
//
//	chart.Predictions(Must(result.Predictions(ctx, "distance")))
func Predictions(rows []bayes.Prediction) Chart {
	if len(rows) == 0 {
		return Chart{err: errors.New("there are no predictions; expected those of bayes.PriorCheck, or of a result")}
	}
	type point struct {
		X                      any
		Series                 string
		Data, Model, Low, High float64
	}
	var titles []string
	points := map[string][]point{}
	axis := rows[0].Group.Names()[0]
	for _, r := range rows {
		title, series := otherGroups(r.Group), r.Response
		if r.Measure != "share" {
			title, series = append([]string{r.Response}, title...), r.Measure
		}
		key := map[bool]string{true: "share\x00", false: "time\x00"}[r.Measure == "share"] + strings.Join(title, ", ")
		if points[key] == nil {
			titles = append(titles, key)
		}
		if !math.IsNaN(r.Model) {
			points[key] = append(points[key], point{placeOnAxis(r.Group), series, r.Data, r.Model, r.Low, r.High})
		}
	}
	var panels []Chart
	slices.Sort(titles)
	for _, key := range slices.Compact(titles) {
		kind, title, _ := strings.Cut(key, "\x00")
		label, legend := "Response time (ms)", "Quantile"
		if kind == "share" {
			label, legend = "Share of trials", "Response"
		}
		certain := !slices.ContainsFunc(points[key], func(p point) bool { return p.Data != 1 || p.Low != 1 })
		if len(points[key]) > 0 && (!certain || len(titles) == 1) {
			panel := Line(points[key], "X", "Model").Between("Low", "High").Add(Points(points[key], "X", "Data"))
			panels = append(panels, panel.By("Series").Legend(legend).Labels(axis, label).Title(title))
		}
	}
	if len(panels) > mostPosteriorPanels {
		return Chart{
			err: fmt.Errorf("these groups need %d panels, and the limit is %d; name fewer covariates",
				len(panels), mostPosteriorPanels),
		}
	}
	return Panels(panels...).noted("Points are the data. Lines are the model's median, " +
		"with the range of 95% of simulated studies.").
		described("data against the hierarchical model's predictions")
}
