// Package sharing tells compiled code whether a script's function may run on several goroutines at once.
//
// The answer is true only if the function, with all that it can call, is shown to write nothing that another call
// could see: no session variable, nothing reached through its receiver, captured variables or arguments, no output
// and not the session's random stream. Such calls give the same results in any order. The answer is false for
// whatever is not a script's, and it holds until the running entry ends, so ask once for each run or fit.
//
// Each call is taken to have a *rand.Rand of its own. The caller may name other parameters as owned, counting from 0
// without the receiver: the memory that such an argument points to directly is one that no other call is using.
package sharing

// A Judge answers for a script's function value, if method is "", or else for that method of a script's value.
type Judge func(code any, method string, owned []int) bool

var judge Judge = func(any, string, []int) bool { return false }

// SetJudge is called by the interpreter's package as it is initialised.
func SetJudge(j Judge) { judge = j }

// FuncWritesNothing reports whether calls of the function value fn write nothing shared.
func FuncWritesNothing(fn any, owned ...int) bool { return judge(fn, "", owned) }

// MethodWritesNothing reports whether calls of a method of value, as it came in any interface, write nothing shared.
func MethodWritesNothing(value any, method string, owned ...int) bool {
	return judge(value, method, owned)
}
