// Package check is the front end: it parses and type-checks entries, programs
// and source packages by the prompt's rules, and builds their SSA.
//
// A session is one ssa.Program. Each part of an entry is a package of its own
// with the path "main", whose scope is given the earlier names that it mentions,
// so that the cost of an entry does not grow with the session.
package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"cogpad/stdlib/binding"
	"cogpad/stdlib/host"
)

// A Program is everything that one session has declared. It is not safe for concurrent use.
type Program struct {
	// Inspect, if set, sees the script's code once it has been checked.
	Inspect func(Checked)

	host    *host.Host
	fset    *token.FileSet
	ssa     *ssa.Program
	texts   map[*token.File]text
	origins map[*types.Package]origin

	listed  []*listed
	known   map[string]*types.Package // compiled packages, by real path
	folders map[string]*folder
	prelude map[string]types.Object

	names       map[string]types.Object
	definitions map[*types.Func]*Definition
	bodies      map[*types.Func]body
	slots       map[*types.Named][]*slot
	retired     map[string][]string // by a method's name, the names that its earlier signatures go by
	users       map[types.Object][]*user
	latest      map[string]*user
	defers      map[token.Pos]DeferTime // the top-level ones that outlast their entries
	dealings    map[*Definition]dealings
	holdings    map[*types.Var][]holding
	plan        *Plan // of the entry being compiled
}

// An origin says where a package's code came from.
type origin int

const (
	compiled origin = iota
	prompt
	file
	twin
)

// Checked is a piece of the script with its types.
type Checked struct {
	Node  ast.Node
	Info  *types.Info
	Shown []ast.Stmt // the statements at the prompt, whose values are shown
}

// Reject refuses the code. It does not return.
func (Checked) Reject(pos token.Pos, message string) { reject(pos, "%s", message) }

// New returns an empty program that can use the given packages.
func New(h *host.Host, packages []binding.Package) *Program {
	p := &Program{
		host: h, fset: token.NewFileSet(), texts: map[*token.File]text{}, origins: map[*types.Package]origin{},
		known: map[string]*types.Package{}, folders: map[string]*folder{}, prelude: map[string]types.Object{},
		names: map[string]types.Object{}, definitions: map[*types.Func]*Definition{}, bodies: map[*types.Func]body{},
		slots: map[*types.Named][]*slot{}, retired: map[string][]string{},
		users: map[types.Object][]*user{}, latest: map[string]*user{}, defers: map[token.Pos]DeferTime{},
		dealings: map[*Definition]dealings{}, holdings: map[*types.Var][]holding{},
	}
	p.ssa = ssa.NewProgram(p.fset, ssa.InstantiateGenerics|ssa.BareInits|ssa.BuildSerially)
	for _, pkg := range packages {
		p.listed = append(p.listed, &listed{Package: pkg})
	}
	return p
}

// A Problem is why code cannot be run.
type Problem struct {
	Pos     token.Pos
	Message string
	Syntax  bool
	// Files and Info are set for a type error.
	Files []*ast.File
	Info  *types.Info
}

func (p *Problem) Error() string { return p.Message }

// reject abandons the code being compiled.
func reject(pos token.Pos, format string, args ...any) {
	panic(&Problem{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// attempt returns the problem that stopped f, or nil.
func attempt(f func()) (problem *Problem) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Problem:
			problem = r
		default:
			problem = &Problem{Message: fmt.Sprint("cogpad cannot compile this code: ", r)}
		}
	}()
	f()
	return nil
}

// IsCompiled reports whether pkg is part of the binary.
func (p *Program) IsCompiled(pkg *types.Package) bool { return p.origins[pkg] == compiled }

// IsReplaceable reports whether fn was declared at the prompt.
func (p *Program) IsReplaceable(fn *types.Func) bool {
	return p.origins[fn.Origin().Pkg()] == prompt && p.definitions[fn.Origin()] != nil
}

// IsLibrary reports whether fn is, or is inside, a compiled package's generic function.
func (p *Program) IsLibrary(fn *ssa.Function) bool {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn.Object() != nil && p.origins[fn.Object().Pkg()] == twin
}

// Global is the storage of a session variable.
func (p *Program) Global(v *types.Var) *ssa.Global { return p.ssa.Package(v.Pkg()).Var(v.Name()) }

// Statements names the function that holds an entry's statements.
const Statements = "·statements"

// FuncName is "f", "Type.Method", or either after the name of a source package.
func FuncName(fn *types.Func) string {
	name, _, _ := strings.Cut(fn.Origin().Name(), "·")
	if named := receiverOf(fn); named != nil {
		name = named.Obj().Name() + "." + name
	}
	if fn.Pkg() != nil && fn.Pkg().Name() != "main" {
		name = fn.Pkg().Name() + "." + name
	}
	return name
}

// receiverOf returns nil for a function, or a method of an unnamed type.
func receiverOf(fn *types.Func) *types.Named {
	receiver := fn.Signature().Recv()
	if receiver == nil {
		return nil
	}
	t := types.Unalias(receiver.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, _ := t.(*types.Named)
	return named
}
