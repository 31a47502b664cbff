package library

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/stat/distuv"
)

// random has the top-level functions of math/rand/v2 draw from the session's seed.
func (l *Library) random() map[string]any {
	r := rand.New(l.host.Source())
	all := map[string]any{}
	for name, fn := range map[string]any{
		"ExpFloat64": r.ExpFloat64, "Float32": r.Float32, "Float64": r.Float64, "NormFloat64": r.NormFloat64,
		"Int": r.Int, "Int32": r.Int32, "Int32N": r.Int32N, "Int64": r.Int64, "Int64N": r.Int64N, "IntN": r.IntN,
		"Uint": r.Uint, "Uint32": r.Uint32, "Uint32N": r.Uint32N, "Uint64": r.Uint64, "Uint64N": r.Uint64N,
		"UintN": r.UintN, "Perm": r.Perm, "Shuffle": r.Shuffle,
	} {
		all["math/rand/v2."+name] = fn
	}
	source := l.host.Source()
	for _, fn := range []any{
		drawing[distuv.Bernoulli](source), drawing[distuv.Beta](source), drawing[distuv.Binomial](source),
		drawing[distuv.Exponential](source), drawing[distuv.Gamma](source), drawing[distuv.LogNormal](source),
		drawing[distuv.Normal](source), drawing[distuv.Poisson](source), drawing[distuv.StudentsT](source),
		drawing[distuv.Uniform](source), drawing[distuv.Weibull](source),
	} {
		receiver := reflect.TypeOf(fn).In(0)
		all["("+receiver.PkgPath()+"."+receiver.Name()+").Rand"] = fn
	}
	return all
}

// drawing does what seeded does, without reflection, for the distributions that models draw from at every step.
func drawing[D distuv.Rander](source rand.Source) func(D) float64 {
	field, _ := reflect.TypeFor[D]().FieldByName("Src")
	return func(d D) float64 {
		if src := (*rand.Source)(unsafe.Add(unsafe.Pointer(&d), field.Offset)); *src == nil {
			*src = source
		}
		return d.Rand()
	}
}

var sourceType = reflect.TypeFor[rand.Source]()

// seeded gives a gonum function the session's stream where it has none: as a
// nil argument or, if it draws, as the nil Src of its receiver.
func (l *Library) seeded(fn reflect.Value, draws bool) reflect.Value {
	if !draws && !slices.Contains(slices.Collect(fn.Type().Ins()), sourceType) {
		return fn
	}
	source := reflect.ValueOf(l.host.Source())
	return wrap(fn.Type(), fn, func(args []reflect.Value) []reflect.Value {
		for i, arg := range args {
			if arg.Type() == sourceType && arg.IsNil() {
				args[i] = source
			}
		}
		if receiver := reflect.Indirect(args[0]); draws && receiver.Kind() == reflect.Struct {
			if src := receiver.FieldByName("Src"); src.IsValid() && src.IsNil() {
				copied := reflect.New(receiver.Type())
				copied.Elem().Set(receiver)
				copied.Elem().FieldByName("Src").Set(source)
				if args[0].Kind() != reflect.Pointer {
					copied = copied.Elem()
				}
				args[0] = copied
			}
		}
		return args
	})
}
