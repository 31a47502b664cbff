package repl

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"cogpad/repl/internal/advice"
	"cogpad/repl/internal/check"
	"cogpad/repl/internal/complete"
	"cogpad/stdlib/show"
)

// Complete returns the words that could replace source[start:cursor]: names,
// members of a package, fields and methods, or the keys of a struct literal.
func (s *Session) Complete(source string, cursor int) (start int, candidates []string) {
	s.linker.Lock()
	defer s.linker.Unlock()
	return complete.At(s.front, source[:min(max(cursor, 0), len(source))])
}

// Doc returns the declaration and comment of a name such as "compare.Run" or "p.Noise".
func (s *Session) Doc(name string) (string, error) {
	s.linker.Lock()
	defer s.linker.Unlock()
	return s.manual.Doc(s.front, name)
}

// Find returns a line for each documented name that mentions all the words, best first.
func (s *Session) Find(words string) []string { return s.manual.Find(words) }

// TypeOf returns the type of an expression, which it does not run.
func (s *Session) TypeOf(expression string) (string, error) {
	s.linker.Lock()
	defer s.linker.Unlock()
	result, problem := s.front.Evaluate(check.Source{Text: expression})
	switch {
	case problem != nil:
		return "", s.rejection(problem)
	case result.IsVoid():
		return "no value", nil
	case result.IsType():
		return "the type " + advice.TypeName(result.Type.Underlying()), nil
	}
	return advice.TypeName(types.Default(result.Type)), nil
}

// Names returns what entries have declared, in order of name.
func (s *Session) Names() []Name {
	const width = 60
	var names []Name
	values := map[int]any{}
	s.linker.Lock()
	for _, obj := range s.front.Declared() {
		name := Name{Name: obj.Name(), Type: advice.TypeName(obj.Type())}
		switch obj := obj.(type) {
		case *types.Var:
			name.Kind, values[len(names)] = "var", s.linker.Value(obj)
		case *types.Const:
			name.Kind, name.Value = "const", obj.Val().String()
		case *types.Func:
			name.Kind = "func"
		case *types.TypeName:
			name.Kind, name.Type = "type", advice.TypeName(obj.Type().Underlying())
		default:
			continue
		}
		names = append(names, name)
	}
	s.linker.Unlock() // showing a value may call its methods
	for i, value := range values {
		names[i].Value = describe(func() string { return show.Brief(value, width) })
	}
	return names
}

// Parameters returns the calls of Param in the code compiled so far.
func (s *Session) Parameters() []Parameter { return slices.Clone(s.parameters) }

func parametersOf(code check.Checked) (parameters []Parameter) {
	for n := range ast.Preorder(code.Node) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		if fn := typeutil.StaticCallee(code.Info, call); fn != nil && fn.FullName() == "cogpad/stdlib/lab.Param" {
			parameter := Parameter{Type: code.Info.TypeOf(call).String()}
			_, generic := code.Info.TypeOf(call).(*types.TypeParam)
			if name := code.Info.Types[call.Args[0]].Value; name != nil && !generic {
				parameter.Name = constant.StringVal(name)
			}
			parameters = append(parameters, parameter)
		}
	}
	return parameters
}
