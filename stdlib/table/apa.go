package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"cogpad/internal/suggest"
)

// This file spells figures as the American Psychological Association's style has them.

func apaFixed(x float64, decimals int) string {
	// A half goes away from zero, as readers round it, whichever side of it rounding error has left x.
	text := strconv.FormatFloat(x*(1+1e-14), 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

func apaNumber(x float64) string { return apaFixed(x, 2) }

// apaShare drops the leading zero of a figure that cannot pass 1.
func apaShare(x float64, decimals int) string {
	return strings.Replace(apaFixed(x, decimals), "0.", ".", 1)
}

func apaDF(df float64) string { return strings.TrimSuffix(apaNumber(df), ".00") }

func apaP(p float64) string {
	switch {
	case p < 0.001:
		return "p < .001"
	case p > 0.999:
		return "p > .999"
	}
	decimals := 3
	for decimals < 6 && p < 0.05 && strings.TrimRight(apaShare(p, decimals), "0") == ".05" {
		decimals++ // a significant p must not read as .050
	}
	return "p = " + apaShare(p, decimals)
}

func apaT(t, df, p float64) string {
	if math.IsInf(df, 1) {
		return fmt.Sprintf("z = %s, %s", apaNumber(t), apaP(p))
	}
	return fmt.Sprintf("t(%s) = %s, %s", apaDF(df), apaNumber(t), apaP(p))
}

func apaF(f, df1, df2, p float64) string {
	if math.IsInf(df2, 1) {
		return fmt.Sprintf("χ²(%s) = %s, %s", apaDF(df1), apaNumber(f*df1), apaP(p))
	}
	return fmt.Sprintf("F(%s, %s) = %s, %s", apaDF(df1), apaDF(df2), apaNumber(f), apaP(p))
}

// apaDecimals are two, or as many as give a standard error two digits.
func apaDecimals(se float64) int {
	if !(se > 0 && se < 0.1) {
		return 2
	}
	return 1 - int(math.Floor(math.Log10(se)))
}

// findTerm finds a term or an effect by its name, in any letter case and with an interaction's parts in any order.
func findTerm[T any](what, name, owner string, items []T, nameOf func(T) string) (none T, err error) {
	key := func(name string) string {
		parts := strings.Split(strings.ToLower(strings.ReplaceAll(name, " ", "")), ":")
		slices.Sort(parts)
		return strings.Join(parts, ":")
	}
	names := Map(items, nameOf)
	if i := slices.Index(names, name); i >= 0 {
		return items[i], nil
	}
	if alike := Filter(items, func(item T) bool { return key(nameOf(item)) == key(name) }); len(alike) == 1 {
		return alike[0], nil
	}
	if clause := suggest.Clause(name, names); clause != "" {
		return none, fmt.Errorf("no %s %q%s", what, name, clause)
	}
	return none, fmt.Errorf("no %s %q; the %s has %s", what, name, owner, listed(names))
}
