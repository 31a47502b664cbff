package table

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"
)

var studies = flag.String("studies", "testdata", "a pattern of folders in which testdata/study.R has been run")

func readStudy(folder string) *Table {
	return parse(strings.Join(readLines(filepath.Join(folder, "study.csv")), "; "))
}

func TestUnbalancedStudyAgreesWithR(t *testing.T) {
	for _, folder := range must(filepath.Glob(*studies)) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			d, got := readStudy(folder), figures{}
			got.setANOVA("anova_between", must(d.ANOVA("y", "id", "group", "hand")))
			got.setANOVA("anova_mixed", must(d.ANOVA("y", "id", "hand", "a", "b")))
			got.setANOVA("anova_groups", must(d.ANOVA("y", "id", "group", "hand", "a")))
			got.setRanks("signed_rank", must(d.Wilcoxon("y", "id", "b")))
			got.setRanks("rank_sum", must(d.Wilcoxon("y", "id", "hand")))
			got.set("within", "r", must(d.Correlate("x", "y")).R)
			got.setLinearMixed("mixed_default", must(d.Regress("y", "a", "x", "hand")))
			got.setLinearMixed("mixed_independent", must(d.Regress("log(y)", "x * hand", "(x || id)", "(1 | item)")))
			got.setLinearMixed("mixed_nested", must(d.Regress("y", "a * b", "(1 | id/a)", "(1 | id:b)")))
			got.setLinearMixed("mixed_crossed", must(d.Regress("y ~ 0 + b + scale(x) + (b + x | id) + (b | item)")))
			got.setLogisticMixed("mixed_logistic_default", must(d.Logistic("ok", "x", "hand")))
			got.setLogisticMixed("mixed_logistic_crossed", must(d.Logistic("ok", "a", "(1 | id)", "(1 | item)")))
			got.meet(t, readFigures(filepath.Join(folder, "study.json")))
		})
	}
}
