package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"cogpad/models/fit"
)

// Fit draws the data, as points, against a fitted model, as lines: the share of
// each response, and then the 0.1, 0.3, 0.5, 0.7 and 0.9 quantiles of its times.
// The first covariate that is named runs along the axis, and any others get panels
// of their own. With none named, it takes those of the model's formulas, and the
// condition. The figures are those of the result's Agreement.
//
//	chart.Fit(result, "distance", "Condition")
func Fit(result fit.Result, by ...string) Chart {
	rows, err := result.Agreement(by...)
	if err != nil {
		return Chart{err: err}
	}
	panels := append(sharePanels(rows), timePanels(rows)...)
	if len(panels) > mostFitPanels {
		return Chart{err: fmt.Errorf("these groups need %d panels, and Fit draws at most %d; name fewer "+
			"covariates, or "+
			"put the one with the most values first", len(panels), mostFitPanels)}
	}
	c := panels[0]
	if len(panels) > 1 {
		c = Panels(panels...)
	}
	return c.noted("Points are the data, and lines the fitted model.").described("data against the fitted model")
}

const mostFitPanels = 24

// A fitPoint is a row of one layer.
type fitPoint struct {
	X      any
	Y      float64
	Series string
}

// A fitPanel gathers the layers of one panel.
type fitPanel struct {
	title       string
	data, model []fitPoint
}

// layOutFit sorts rows into panels, in the order in which those first appear.
func layOutFit(rows []fit.Agreement, place func(fit.Agreement) (title, series string,
	drawn bool)) (panels []*fitPanel) {
	for _, r := range rows {
		title, series, drawn := place(r)
		if !drawn {
			continue
		}
		i := slices.IndexFunc(panels, func(p *fitPanel) bool { return p.title == title })
		if i < 0 {
			i, panels = len(panels), append(panels, &fitPanel{title: title})
		}
		x := placeOnAxis(r.Group)
		if panels[i].model = append(panels[i].model, fitPoint{x, r.Model, series}); !math.IsNaN(r.Data) {
			panels[i].data = append(panels[i].data, fitPoint{x, r.Data, series})
		}
	}
	return slices.DeleteFunc(panels, func(p *fitPanel) bool { return len(p.data) == 0 })
}

func (p *fitPanel) chart(x, y, legend string) Chart {
	c := Points(p.data, "X", "Y").Add(Line(p.model, "X", "Y")).Labels(x, y).Title(p.title)
	if slices.ContainsFunc(p.model, func(point fitPoint) bool { return point.Series != p.model[0].Series }) {
		c = c.By("Series").Legend(legend)
	}
	return c
}

// covariates are what a group of trials shares.
type covariates interface {
	Names() []string
	IsNumber(name string) bool
	Number(name string) float64
	Text(name string) string
}

// placeOnAxis is a group's first covariate, a number or a word.
func placeOnAxis(group covariates) any {
	if name := group.Names()[0]; group.IsNumber(name) {
		return group.Number(name)
	}
	return group.Text(group.Names()[0])
}

// otherGroups names a group, but for what is on the axis.
func otherGroups(group covariates) (parts []string) {
	for _, name := range group.Names()[1:] {
		if group.IsNumber(name) {
			parts = append(parts, name+" "+group.Text(name))
		} else {
			parts = append(parts, group.Text(name))
		}
	}
	return parts
}

func responsesOf(rows []fit.Agreement) (responses []string) {
	for _, r := range rows {
		if !slices.Contains(responses, r.Response) {
			responses = append(responses, r.Response)
		}
	}
	return responses
}

// sharePanels draws only the first of two responses, since the other is the rest.
func sharePanels(rows []fit.Agreement) (charts []Chart) {
	responses := responsesOf(rows)
	label, legend := "Share of trials", "Response"
	if len(responses) == 2 {
		label, legend = "Share "+responses[0], strings.Join(rows[0].Group.Names()[1:], ", ")
	}
	timed := slices.ContainsFunc(rows, func(r fit.Agreement) bool { return r.Measure != "share" })
	for _, p := range layOutFit(rows, func(r fit.Agreement) (title, series string, drawn bool) {
		others := strings.Join(otherGroups(r.Group), ", ")
		if len(responses) == 2 {
			return "", others, r.Measure == "share" && r.Response == responses[0]
		}
		return others, r.Response, r.Measure == "share" && (len(responses) > 1 || !timed)
	}) {
		charts = append(charts, p.chart(rows[0].Group.Names()[0], label, legend))
	}
	return charts
}

// timePanels keeps each response's panels together, and gives all of them one scale.
func timePanels(rows []fit.Agreement) (charts []Chart) {
	responses, low, high := responsesOf(rows), math.Inf(1), math.Inf(-1)
	rows = slices.SortedStableFunc(slices.Values(rows), func(a, b fit.Agreement) int {
		return slices.Index(responses, a.Response) - slices.Index(responses, b.Response)
	})
	for _, r := range rows {
		for _, time := range []float64{r.Data, r.Model} {
			if r.Measure != "share" && !math.IsNaN(time) {
				low, high = min(low, time), max(high, time)
			}
		}
	}
	margin := max(1, (high-low)/20)
	for _, p := range layOutFit(rows, func(r fit.Agreement) (title, series string, drawn bool) {
		if r.Measure == "mean" {
			return "Mean times", strings.Join(otherGroups(r.Group), ", "), true
		}
		return strings.Join(append([]string{r.Response}, otherGroups(r.Group)...), ", "), r.Measure,
			r.Measure != "share"
	}) {
		legend := "Quantile"
		if p.title == "Mean times" {
			legend = strings.Join(rows[0].Group.Names()[1:], ", ")
		}
		charts = append(charts, p.chart(rows[0].Group.Names()[0], "Response time (ms)", legend).YRange(low-margin,
			high+margin))
	}
	return charts
}
