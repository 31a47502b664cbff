package lab

import "cogpad/stdlib/host"

// Must returns v, or fails the entry if err is not nil. It wraps a call that
// returns a value and an error:
//
//	t := Must(read.Table("trials.csv"))
func Must[T any](v T, err error) T {
	if err != nil {
		panic(host.Failure{Err: err})
	}
	return v
}

// Param returns the value that the command line gives for name, or fallback if
// it gives none. The parameter has the type of fallback, so write 1.0, not 1,
// for one that takes fractions.
//
//	noise := Param("noise", 0.5)
//
// "cogpad run FILE noise=0.2" sets it, and "cogpad sweep FILE noise=0:1:0.1
// --out DIR" runs the script at each value.
func Param[T int | float64 | string | bool](h *host.Host, name string, fallback T) T {
	if err := h.Param(name, &fallback); err != nil {
		panic(host.Failure{Err: err})
	}
	return fallback
}
