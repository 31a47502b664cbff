package manual

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"cogpad/internal/suggest"
	"cogpad/repl/internal/advice"
	"cogpad/repl/internal/check"
	"cogpad/stdlib/binding"
)

// builtins describes the predeclared names that people ask about.
var builtins = map[string]string{
	"ctx": "var ctx context.Context\n\nctx is the running entry's context. Pass it to long calls, " +
		"so that Ctrl-C stops them.",
	"append": "func append(xs []T, more ...T) []T\n\nappend returns xs with more at its end. Keep the result: " +
		"xs = append(xs, x).",
	"len": "func len(x T) int\n\nlen counts the elements of a slice, array or map, or the bytes of a string.",
	"cap": "func cap(xs []T) int\n\ncap is the length that a slice can reach before append must copy it.",
	"make": "func make(T, size ...int) T\n\nmake returns a slice of zeros, an empty map or a channel: " +
		"make([]float64, 10).",
	"new": "func new(T) *T\n\nnew returns a pointer to a new variable that holds zero, or a given value.",
	"copy": "func copy(to, from []T) int\n\ncopy copies as many elements as both slices have, " +
		"and returns that count.",
	"delete": "func delete(m map[K]V, key K)\n\ndelete removes a key from a map, if it is there.",
	"clear":  "func clear(x T)\n\nclear empties a map, or sets a slice's elements to zero.",
	"min":    "func min(x T, more ...T) T\n\nmin returns the least of its arguments. For a slice, use slices.Min.",
	"max":    "func max(x T, more ...T) T\n\nmax returns the greatest of its arguments. For a slice, use slices.Max.",
	"panic":  "func panic(value any)\n\npanic stops the entry with a message, unless a deferred call recovers.",
}

// Doc documents a package, a name in one, a session's own name, or a field or method of any of those.
func (m *Manual) Doc(front *check.Program, name string) (string, error) {
	name = strings.TrimSuffix(strings.TrimSpace(name), "()")
	if text := builtins[name]; text != "" &&
		(front.Lookup(name) == nil || front.Lookup(name) == front.Predeclared(name)) {
		return text, nil
	}
	if name == "packages" && front.Lookup(name) == nil {
		return m.packages(), nil
	}
	dot := strings.LastIndex(name, ".")
	if dot < 0 {
		return m.unqualified(front, name)
	}
	left, member := name[:dot], name[dot+1:]
	if pkg, ok := front.Lookup(left).(*types.PkgName); ok {
		if obj := pkg.Imported().Scope().Lookup(member); obj != nil && obj.Exported() {
			return m.object(front, obj, ""), nil
		}
		return "", fmt.Errorf("the package %s has no %s%s",
			left, member, suggest.Clause(member, advice.Exports(pkg.Imported())))
	}
	result, problem := front.Evaluate(check.Source{Text: left})
	if problem != nil {
		message, _ := advice.Explain(front, problem)
		return "", errors.New(message)
	}
	t := result.Type
	obj, path, _ := types.LookupFieldOrMethod(t, true, types.NewPackage("main", "main"), member)
	if obj == nil {
		return "", fmt.Errorf("%s has no field or method %s%s", left, member, suggest.Clause(member, advice.Members(t)))
	}
	for _, i := range path[:len(path)-1] {
		t = pointee(t).Underlying().(*types.Struct).Field(i).Type()
	}
	owner := "·"
	if named, ok := pointee(t).(*types.Named); ok {
		owner = named.Obj().Name()
	}
	return m.object(front, obj, owner+"."), nil
}

func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

func (m *Manual) unqualified(front *check.Program, name string) (string, error) {
	if obj := front.Lookup(name); obj != nil {
		return m.object(front, obj, ""), nil
	}
	if types.Universe.Lookup(name) != nil {
		return name + " is built into Go; see https://go.dev/ref/spec", nil
	}
	var found []string
	for _, c := range m.chapters {
		if c.Path == name {
			return c.overview(), nil
		}
		for _, d := range c.docs() {
			if strings.EqualFold(d.Name, name) {
				found = append(found, c.fullName(d))
			}
		}
	}
	if len(found) > 0 {
		return "", fmt.Errorf("nothing is named %s; did you mean %s?", name, strings.Join(found, " or "))
	}
	if clause := suggest.Clause(name, front.Visible()); clause != "" {
		return "", fmt.Errorf("nothing is named %s%s", name, clause)
	}
	return "", fmt.Errorf("nothing is named %s; search with :find %[1]s", name)
}

func (m *Manual) chapterOf(pkg *types.Package) (chapter, bool) {
	i := slices.IndexFunc(m.chapters, func(c chapter) bool { return pkg != nil && c.Compiled == pkg.Path() })
	if i < 0 {
		return chapter{}, false
	}
	return m.chapters[i], true
}

// object documents obj, whose documented name starts with prefix.
func (m *Manual) object(front *check.Program, obj types.Object, prefix string) string {
	if pkg, ok := obj.(*types.PkgName); ok {
		if c, ok := m.chapterOf(pkg.Imported()); ok {
			return c.overview()
		}
		var lines []string
		for _, name := range advice.Exports(pkg.Imported()) {
			lines = append(lines, summary(name, binding.Doc{
				Comment: front.CommentAbove(pkg.Imported().Scope().Lookup(name).Pos()),
			}))
		}
		return paragraphs("package "+pkg.Imported().Name(), strings.Join(lines, "\n"))
	}
	if c, ok := m.chapterOf(obj.Pkg()); ok {
		if d, ok := c.find(prefix + obj.Name()); ok {
			return paragraphs(d.Declaration, d.Comment, c.methods(d.Name))
		}
	}
	members := ""
	if _, isFunc := obj.(*types.Func); !isFunc && len(advice.Members(obj.Type())) > 0 {
		members = "Fields and methods: " + strings.Join(advice.Members(obj.Type()), ", ")
	}
	return paragraphs(types.ObjectString(obj, advice.Qualifier), front.CommentAbove(obj.Pos()), members)
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

func (c chapter) methods(typeName string) string {
	var lines []string
	for _, d := range c.docs() {
		if strings.HasPrefix(d.Name, typeName+".") && strings.HasPrefix(d.Declaration, "func (") {
			lines = append(lines, d.Declaration)
		}
	}
	return strings.Join(lines, "\n")
}

func (c chapter) overview() string {
	var lines []string
	for _, d := range c.docs() {
		if d.Name != "" && !strings.Contains(d.Name, ".") {
			lines = append(lines, summary(c.fullName(d), d))
		}
	}
	slices.Sort(lines)
	d, _ := c.find("")
	return paragraphs(d.Declaration, d.Comment, strings.Join(lines, "\n"))
}

func (m *Manual) packages() string {
	var lines []string
	for _, c := range m.chapters {
		d, _ := c.find("")
		lines = append(lines, summary(c.Name, d))
	}
	return strings.Join(lines, "\n")
}
