package host

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Lab holds what Param and Record need.
type Lab struct {
	Params map[string]string // name=value pairs from the command line
	// Record, if set, takes what a script records, which is otherwise shown.
	Record func(value any) error `json:"-"`
}

type labState struct {
	askedFor sync.Map // of parameters' names
}

// Param stores the command line's value for name, if it gives one, in value:
// an *int, *float64, *string or *bool that holds the fallback.
func (h *Host) Param(name string, value any) error {
	if name == "" || strings.Contains(name, "=") || strings.HasPrefix(name, "-") {
		return fmt.Errorf(`%q cannot name a parameter: a name is not empty, holds no "=" and does not start with "-"`, name)
	}
	h.askedFor.Store(name, true)
	text, given := h.config.Lab.Params[name]
	if !given {
		return nil
	}
	return ParseParam(name, text, value)
}

// UnusedParams lists the parameters that were given, but that no call of Param has asked for.
func (h *Host) UnusedParams() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.config.Lab.Params)), func(name string) bool {
		_, asked := h.askedFor.Load(name)
		return asked
	})
}

// Recorder takes what a script records. It is nil outside a sweep.
func (h *Host) Recorder() func(value any) error { return h.config.Lab.Record }

// ParseParam reads the text given for a parameter into value: an *int,
// *float64, *string or *bool. It leaves value alone if the text does not fit.
func ParseParam(name, text string, value any) error {
	switch value := value.(type) {
	case *string:
		*value = text
	case *bool:
		b, err := strconv.ParseBool(text)
		if err != nil {
			return fmt.Errorf("parameter %q is true or false, but was given %q", name, text)
		}
		*value = b
	case *int:
		n, err := strconv.Atoi(text)
		if err != nil {
			hint := ""
			if _, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
				hint = fmt.Sprintf("; for a float64, write its default with a point, as in Param(%q, 1.0)", name)
			}
			return fmt.Errorf("parameter %q is an int, but was given %q%s", name, text, hint)
		}
		*value = n
	case *float64:
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) {
			return fmt.Errorf("parameter %q is a number, such as 0.5, but was given %q", name, text)
		}
		*value = x
	default:
		return fmt.Errorf("parameter %q is held in a %T, not an *int, *float64, *string or *bool", name, value)
	}
	return nil
}

// CheckParam reports whether text fits a parameter whose type is "int",
// "float64", "string" or "bool", and returns the value's usual spelling.
func CheckParam(name, text, kind string) (string, error) {
	switch kind {
	case "int":
		var n int
		err := ParseParam(name, text, &n)
		return strconv.Itoa(n), err
	case "float64":
		var x float64
		err := ParseParam(name, text, &x)
		if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
			return strconv.FormatFloat(x, 'e', -1, 64), err
		}
		return strconv.FormatFloat(x, 'f', -1, 64), err
	case "bool":
		var b bool
		err := ParseParam(name, text, &b)
		return strconv.FormatBool(b), err
	}
	return text, nil
}
