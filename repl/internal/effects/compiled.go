package effects

import (
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"
)

const (
	fitValues = "cogpad/models/fit.Values"
	generator = "*math/rand/v2.Rand"
)

// A rule says what a compiled function does. One that has none may do anything.
type rule int

const (
	unknown    rule = iota
	reads           // writes only to a generator that it is given; calls only the functions that it is given
	trusted         // writes nothing shared, whatever code its receiver holds
	formats         // reads, and would call the String or Error method of an argument
	writesTo        // writes to its first argument, which any result is
	writesInto      // writes to all that its first argument leads to
	builds          // returns a new object that holds its arguments
	lends           // returns memory that is the call's own
	draws           // uses the Src of its receiver, or else the session's stream
)

// rules are matched in order against names such as math.Exp, strings.*Builder.Len and mat.Dense.At, less gonum's
// and cogpad's prefixes.
var rules = sync.OnceValue(func() (all []pattern) {
	for _, r := range []struct {
		rule  rule
		names string
	}{
		{unknown, `strconv\.Append.*|unicode/utf8\.(Append|Encode)Rune|strings\.New.*`},
		{reads, `(math|math/bits|math/cmplx|strconv|strings|unicode|unicode/utf8)\.\w+`},
		{reads, `errors\.New|time\.Duration\.\w+`},
		{reads, `slices\.shareMemory|sort\.Search\w*|sort\.\w+AreSorted`},
		{formats, `fmt\.(Sprint|Sprintf|Sprintln|Errorf)`},
		{writesTo, `slices\.sortOrdered|sort\.(Float64s|Ints|Strings|Slice|SliceStable)`},
		{writesInto, `strings\.\*Builder\.\w+|math/rand/v2\.\*(Rand|PCG)\.\w+`},
		{builds, `math/rand/v2\.New(PCG)?|mat\.New(Vec)?Dense`},

		{reads, `floats\.(Distance|Dot|Equal|EqualApprox|HasNaN|LogSumExp|Max|Min|(Max|Min|Nearest)Idx|Norm|Prod|Sum)`},
		{writesTo, `floats\.(Add|AddConst|AddScaled|CumProd|CumSum|Div|LogSpan|Mul|Reverse|Scale|Span|Sub)(To)?`},
		{reads, `stat\.(Correlation|Covariance|CrossEntropy|Entropy|KullbackLeibler|Mean\w*|Quantile|StdDev|Variance)`},
		{reads, `stat/combin\.\w*Binomial|integrate/quad\.Fixed`},
		{draws, `stat/distuv\.\w+\.Rand`},
		{trusted, `stat/distuv\.\w+\.(CDF|Entropy|LogProb|Mean|Median|Mode|Prob|Quantile|StdDev|Survival|Variance)`},
		{reads, `mat\.(Dot|Inner|Max|Min|Norm|Sum)|mat\.\*(Vec|Sym)?Dense\.(At|AtVec|Dims|Len|RawRowView)`},
		{writesInto, `mat\.\*(Vec)?Dense\.(Add|AddScaledVec|AddVec|Copy|CopyVec|Mul|MulElem|MulVec|Outer|RankOne|` +
			`Scale|ScaleVec|Set|SetVec|Sub|SubVec|Zero)`},

		{lends, `trial\.Stimulus\.Memory`},
		{formats, `trial\.Stimulus\.With`},
		{trusted, `trial\.Choose|trial\.(Stimulus|Trial|Response)\.[A-Z]\w*|fit\.Values\.Goal`},
		{trusted, `compare\.(Choice|Goal|Moment|Pair|Trial)\.\w+`},
		{reads, `(decision\.\w+|compare\.(Diffusion|LinearANS|LogANS|Welford))\.` +
			`(Accuracy|CDF|Check|LogLikelihood|MeanRT|Respond)`},
	} {
		all = append(all, pattern{regexp.MustCompile(`^(` + r.names + `)$`), r.rule})
	}
	return all
})

type pattern struct {
	names *regexp.Regexp
	rule  rule
}

var ruled sync.Map // name → rule

func ruleFor(name string) rule {
	if known, ok := ruled.Load(name); ok {
		return known.(rule)
	}
	short, found := strings.TrimPrefix(strings.TrimPrefix(name, "gonum.org/v1/gonum/"), "cogpad/models/"), unknown
	matches := func(p pattern) bool { return p.names.MatchString(short) }
	// which takes a function
	if i := slices.IndexFunc(rules(), matches); i >= 0 && !strings.HasSuffix(name, ".Columns") {
		found = rules()[i].rule
	}
	ruled.Store(name, found)
	return found
}

func funcName(fn *types.Func) string {
	receiver := fn.Signature().Recv()
	if receiver == nil {
		return fn.Pkg().Path() + "." + fn.Name()
	}
	return fn.Pkg().Path() + "." + types.TypeString(receiver.Type(), types.RelativeTo(fn.Pkg())) + "." + fn.Name()
}

func nameOf(receiver reflect.Type, method string) string {
	if receiver.Kind() == reflect.Pointer {
		return receiver.Elem().PkgPath() + ".*" + receiver.Elem().Name() + "." + method
	}
	return receiver.PkgPath() + "." + receiver.Name() + "." + method
}

// isPlain reports whether a compiled type is sure to hold no code of a script's.
func isPlain(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		return slices.Contains([]string{"*mat.Dense", "*mat.VecDense", "*mat.SymDense"}, t.String())
	} else if t.Kind() != reflect.Struct {
		return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
	}
	return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field reflect.StructField) bool {
		return !isPlain(field.Type)
	})
}

func (a *analysis) callCompiled(dst holder, fn *types.Func, args []argument) {
	results := fn.Signature().Results()
	switch ruleFor(funcName(fn)) {
	case reads:
		a.lend(args)
	case trusted:
	case formats:
		for _, arg := range args {
			a.requireUnprinted(arg, 0)
		}
	case writesTo:
		a.requireOwnElements(args[0])
		a.lend(args[1:])
		a.copy(dst, args[0].holder, results)
		return
	case writesInto:
		a.requireAllOwn(a.holds[args[0].holder], map[*object]bool{})
		a.lend(args[1:])
	case builds:
		built := a.object(dst)
		a.lend(slices.DeleteFunc(slices.Clone(args), a.isOwnGenerator))
		for _, arg := range args {
			a.add(holder{in: built}, a.holds[arg.holder]...)
		}
		a.fill(dst, results, built)
		return
	case lends:
		a.fill(dst, results, given)
		return
	case draws:
		source := sourceOf(args[0].source)
		require(source != nil && isNamed(source.Type(), generator))
		a.requireAllOwn(a.targets(source), map[*object]bool{})
	default:
		require(false)
	}
	if fn.Name() == "Perm" {
		a.fill(dst, results, a.object(dst))
	} else {
		a.fill(dst, results, foreign)
	}
}

// lend hands values to compiled code that reads them, draws from their generators and calls their functions.
func (a *analysis) lend(args []argument) {
	for _, arg := range args {
		for _, w := range a.wordsOf(arg.t) {
			targets := a.holds[arg.plus(w.offset)]
			signature, isFunc := w.t.Underlying().(*types.Signature)
			switch {
			case isFunc:
				var made []argument
				for param := range signature.Params().Variables() {
					made = append(made, a.made(param.Type(), foreign))
				}
				a.callValue(holder{in: a.object(w)}, targets, w.t, made)
			case isNamed(w.t, generator):
				a.requireAllOwn(targets, map[*object]bool{})
			case types.IsInterface(w.t):
				for _, p := range targets {
					require(p.boxed != nil && a.Type(p.boxed).Native && isPlain(a.Type(p.boxed).Runtime))
				}
			default:
				require(len(targets) == 0 || !a.holdsCode(w.t))
			}
		}
	}
}

// isOwnGenerator reports whether an argument is an interface that can only hold one of package rand's sources.
func (a *analysis) isOwnGenerator(arg argument) bool {
	return types.IsInterface(arg.t) && !slices.ContainsFunc(a.holds[arg.holder], func(p pointer) bool {
		return p.boxed == nil || !isNamed(p.boxed, "*math/rand/v2.PCG") && !isNamed(p.boxed, generator)
	})
}

// requireOwnElements takes a slice, which may be in an interface.
func (a *analysis) requireOwnElements(arg argument) {
	for _, p := range a.holds[arg.holder] {
		require(p.isOwn() && (p.boxed != nil || !types.IsInterface(arg.t)))
		if p.boxed != nil {
			requireOwn(a.holds[holder{in: p.object}])
		}
	}
}

func (a *analysis) requireAllOwn(pointers []pointer, seen map[*object]bool) {
	requireOwn(pointers)
	for _, p := range pointers {
		if seen[p.object] {
			continue
		}
		seen[p.object] = true
		for h, held := range a.holds {
			if h.in == p.object {
				a.requireAllOwn(held, seen)
			}
		}
	}
}

// requireUnprinted makes sure that printing a value runs no code of a script's, and shows no address.
func (a *analysis) requireUnprinted(arg argument, depth int) {
	require(depth < 3)
	switch u := arg.t.Underlying().(type) {
	case *types.Interface:
		for _, p := range a.holds[arg.holder] {
			require(p.boxed != nil)
			a.requireUnprinted(argument{holder: holder{in: p.object}, t: p.boxed}, depth+1)
		}
	case *types.Slice:
		if types.IsInterface(u.Elem()) {
			each := holder{in: a.object(arg.holder)}
			a.load(each, a.holds[arg.holder], 0, u.Elem())
			a.requireUnprinted(argument{holder: each, t: u.Elem()}, depth+1)
			return
		}
		require(a.printsPlainly(arg.t, 0))
	default:
		require(a.printsPlainly(arg.t, 0))
	}
}

func (a *analysis) printsPlainly(t types.Type, depth int) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && a.IsCompiled(named.Obj().Pkg()) {
		return !a.holdsCode(t)
	}
	for _, name := range []string{"String", "Error", "Format", "GoString"} {
		if found, _, _ := a.Method(t, types.NewFunc(0, nil, name, nil)); found != nil {
			return false
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return true
	case *types.Slice, *types.Array:
		return depth < 8 && a.printsPlainly(elem(u), depth+1)
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool {
			return !a.printsPlainly(f.Type(), depth+1)
		})
	}
	return false
}

// sourceOf returns the Src of a distribution that was written as a literal, if it is sure to have been set.
func sourceOf(receiver ssa.Value) (source ssa.Value) {
	load, ok := receiver.(*ssa.UnOp)
	if !ok {
		return nil
	}
	literal, ok := load.X.(*ssa.Alloc)
	if !ok || literal.Heap {
		return nil
	}
	for _, user := range *literal.Referrers() {
		switch user := user.(type) {
		case *ssa.UnOp:
		case *ssa.FieldAddr:
			if list, _ := fields(elem(literal.Type())); list[user.Field].Name() != "Src" {
				continue
			}
			store, ok := (*user.Referrers())[0].(*ssa.Store)
			if !ok || source != nil || len(*user.Referrers()) > 1 || !precedes(store, load) {
				return nil
			}
			made, ok := store.Val.(*ssa.MakeInterface)
			if !ok {
				return nil
			}
			source = made.X
		default:
			return nil
		}
	}
	return source
}

func precedes(first, second ssa.Instruction) bool {
	if block := first.Block(); block == second.Block() {
		return slices.Index(block.Instrs, first) < slices.Index(block.Instrs, second)
	}
	return first.Block().Dominates(second.Block())
}
