package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

// String gives the fit's quality and its estimates.
func (r Result) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s fitted to %v: ", Model{Name: r.Model}.title(), r.Target)
	fmt.Fprintf(&text, nameOf(r.Target, "%v", "RMSE %.4g ms", "deviance %.1f", "G² %.1f", "deviance %.1f"), r.Loss)
	if !math.IsNaN(r.R2) {
		fmt.Fprintf(&text, ", R² %.3f", r.R2)
	}
	if !math.IsNaN(r.AIC) {
		fmt.Fprintf(&text, ", AIC %.1f, BIC %.1f", r.AIC, r.BIC)
	}
	if r.Interrupted {
		text.WriteString(" (interrupted)")
	} else if !r.Converged {
		text.WriteString(" (not converged)")
	}
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	var held []string
	for _, e := range r.Estimates {
		switch e.Status {
		case fixed:
			held = append(held, fmt.Sprintf("%s %.4g", e.Name, e.Value))
		case noEffect:
			fmt.Fprintf(columns, "\n  %s\t\t\t\t%s", e.label(), e.Status)
		default:
			fmt.Fprintf(columns, "\n  %s\t%s\tSE %s\t[%s, %s]\t%s", e.label(), toDigits(e.Value, 4), toDigits(e.SE, 2),
				toDigits(e.Low, 4), toDigits(e.High, 4), strings.TrimPrefix(e.Status, free))
		}
	}
	columns.Flush()
	for line := range strings.SplitSeq(table.String(), "\n") {
		if line != "" {
			text.WriteString("\n" + strings.TrimRight(line, " "))
		}
	}
	if held != nil {
		text.WriteString("\n  fixed: " + strings.Join(held, ", "))
	}
	for _, remark := range r.remarks() {
		text.WriteString("\n" + remark)
	}
	return text.String()
}

// toDigits writes a number to some significant digits, without an exponent for a large one.
func toDigits(x float64, count int) string {
	if math.Abs(x) >= math.Pow10(count)-0.5 && math.Abs(x) < 1e9 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.*g", count, x)
}

// remarks say what the fit chose and found, none of which is a fault.
func (r Result) remarks() (remarks []string) {
	if s := r.solution; s != nil {
		remarks = s.allowances()
		if slices.ContainsFunc(s.margins, func(m margin) bool { return m.overPeople }) {
			remarks = append(remarks, fmt.Sprintf("The intervals allow for differences between the %d participants.",
				s.people()))
		}
	}
	if share := r.Contaminants.Fast + r.Contaminants.Stray; share >= 0.0005 {
		remarks = append(remarks, fmt.Sprintf("%.1f%% of trials are put down to guesses or lapses.", 100*share))
	}
	for _, t := range r.TradeOffs[:min(len(r.TradeOffs), mostTradeOffsShown)] {
		remarks = append(remarks, fmt.Sprintf("%s trades off with %s (r = %.2f).", t.First, t.Second, t.Correlation))
	}
	if more := len(r.TradeOffs) - mostTradeOffsShown; more > 0 {
		remarks = append(remarks, fmt.Sprintf("TradeOffs holds %d more.", more))
	}
	return remarks
}

const mostTradeOffsShown = 6

// allowances names the limits on the data that the fit allowed for.
func (s *solution) allowances() []string {
	var trimmed, deadline, correctOnly bool
	for _, c := range s.data.cells {
		w := c.window
		trimmed = trimmed || w.from > 0 || !w.timeouts && !math.IsInf(w.to, 1)
		deadline, correctOnly = deadline || w.timeouts, correctOnly || w.correctOnly
	}
	var limits []string
	for i, applies := range []bool{trimmed, deadline, correctOnly} {
		if applies {
			limits = append(limits, []string{"the trimming of times", "the deadline", "the absence of errors"}[i])
		}
	}
	if limits == nil {
		return nil
	}
	return []string{"The fit allows for " + strings.Join(limits, " and ") + "."}
}
