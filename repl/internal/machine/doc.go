// Package machine runs lowered scripts.
//
// A function's control flow and arithmetic are a flat Go function that yaegi
// runs, whose variables are all plain numbers. Everything that yaegi gets wrong
// or cannot name (memory, calls, interfaces, maps, channels, defer and panic)
// is an Op, which that function calls back. Values have the memory layout of
// compiled Go, so they cross to compiled packages as they are; only a script's
// type inside an interface needs a Box.
package machine
