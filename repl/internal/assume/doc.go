// Package assume holds all that the interpreter relies on and that nobody has
// promised: the memory of the runtime's values, the insides of package reflect,
// the wording of a crash, and private fields of yaegi.
//
// Each assumption has a test that names it. Run them before moving to another
// version of Go or of yaegi.
package assume

// Language is the version of Go in which scripts are written, whichever toolchain built cogpad.
const Language = "go1.26"
