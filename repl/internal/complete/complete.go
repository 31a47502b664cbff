// Package complete finds the words that can finish an unfinished entry.
package complete

import (
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"cogpad/repl/internal/advice"
	"cogpad/repl/internal/check"
)

var keywords = strings.Fields("break case chan const continue default defer else fallthrough for func go goto if " +
	"import interface map range return select struct switch type var")

// A word is a token of the text before the cursor.
type word struct {
	token  token.Token
	text   string
	offset int
}

// An input is the text before the word being completed.
type input struct {
	front *check.Program
	text  string
	words []word
}

// At returns the words that could replace text[start:].
func At(front *check.Program, text string) (start int, candidates []string) {
	start = len(strings.TrimRightFunc(text, func(r rune) bool {
		return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	}))
	prefix := text[start:]
	in, inCode := read(front, text[:start])
	if !inCode {
		return start, nil
	}
	starting := func(names []string) []string {
		exact := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return !strings.HasPrefix(name, prefix)
		})
		if len(exact) == 0 {
			exact = slices.DeleteFunc(names, func(name string) bool {
				return !strings.HasPrefix(strings.ToLower(name), strings.ToLower(prefix))
			})
		}
		slices.Sort(exact)
		return slices.Compact(exact)
	}
	last := len(in.words) - 1
	if last >= 0 && in.words[last].token == token.PERIOD {
		return start, starting(in.members(last))
	}
	if keys := starting(in.keys()); len(keys) > 0 {
		return start, keys
	}
	names := slices.Concat(front.Visible(), keywords)
	for i, w := range in.words { // the entry's own names, which are not declared yet
		if w.token == token.IDENT && (i == 0 || in.words[i-1].token != token.PERIOD) {
			names = append(names, w.text)
		}
	}
	return start, starting(names)
}

// read reports false if the text ends inside a string or a comment.
func read(front *check.Program, text string) (input, bool) {
	in := input{front: front, text: text}
	probe := text + " @" // an illegal token, unless something swallows it
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(probe))
	s.Init(file, []byte(probe), nil, 0)
	for {
		pos, tok, literal := s.Scan()
		if offset := file.Offset(pos); tok == token.EOF || offset >= len(text) {
			return in, tok == token.ILLEGAL
		}
		in.words = append(in.words, word{tok, literal, file.Offset(pos)})
	}
}

// opener returns the index of the bracket that is open just before words[end], or -1.
func (in input) opener(end int) int {
	for i, depth := end-1, 0; i >= 0; i-- {
		switch in.words[i].token {
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth++
		case token.LPAREN, token.LBRACK, token.LBRACE:
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

// operand returns the text of the operand that ends just before words[end].
func (in input) operand(end int) string {
	start := end
	for start > 0 {
		previous, next := in.words[start-1].token, in.words[start].token
		closes := previous == token.RPAREN || previous == token.RBRACK || previous == token.RBRACE
		if closes && in.opener(start-1) >= 0 && (next != token.IDENT || previous == token.RBRACK) {
			start = in.opener(start - 1)
		} else if previous == token.PERIOD || previous == token.MAP || previous == token.IDENT && next != token.IDENT {
			start--
		} else {
			break
		}
	}
	return in.text[in.words[start].offset:in.words[end].offset]
}

func (in input) members(dot int) []string {
	if t := in.selectedInBlock(); t != nil && t != types.Typ[types.Invalid] { // a package has no valid type
		return advice.Members(t)
	}
	operand := strings.TrimSpace(in.operand(dot))
	if pkg, ok := in.front.Lookup(operand).(*types.PkgName); ok {
		return advice.Exports(pkg.Imported())
	}
	if result, problem := in.front.Evaluate(check.Source{Text: operand}); problem == nil {
		return advice.Members(result.Type)
	}
	return nil
}

// selectedInBlock closes the entry's open brackets, so that the type before its
// last dot can be found among parameters and local variables.
func (in input) selectedInBlock() types.Type {
	var closers []string
	for open := in.opener(len(in.words)); open >= 0; open = in.opener(open) {
		closers = append(closers, (in.words[open].token + token.RPAREN - token.LPAREN).String())
	}
	// The dot may be in the head of an if or a for, which then needs a body.
	for body := range min(len(closers), 4) + 2 {
		ending := slices.Clone(closers)
		if body > 0 {
			ending = slices.Insert(ending, body-1, " {}")
		}
		finished := check.Source{Text: in.text + "_" + strings.Join(ending, "")}
		if t := in.front.SelectedType(finished, len(in.text)); t != nil {
			return t
		}
	}
	return nil
}

// keys returns the fields not yet given, if a key of a struct literal comes next.
func (in input) keys() []string {
	open := in.opener(len(in.words))
	if open < 0 || open != len(in.words)-1 && in.words[len(in.words)-1].token != token.COMMA {
		return nil
	}
	t := in.literalType(open)
	if t == nil {
		return nil
	}
	var keys []string
	for _, field := range advice.Fields(t) {
		given := false
		for i := open + 1; i+1 < len(in.words); i++ {
			given = given || in.words[i].text == field && in.words[i+1].token == token.COLON && in.opener(i) == open
		}
		if !given {
			keys = append(keys, field+": ")
		}
	}
	return keys
}

// literalType returns the type of the literal that words[open] opens, or nil.
func (in input) literalType(open int) types.Type {
	if in.words[open].token != token.LBRACE {
		return nil
	}
	if named := in.operand(open); named != "" {
		if result, problem := in.front.Evaluate(check.Source{Text: "(*" + named + ")(nil)"}); problem == nil {
			if pointer, ok := result.Type.(*types.Pointer); ok {
				return pointer.Elem()
			}
		}
	} else if outer := in.opener(open); outer >= 0 {
		if t := in.literalType(outer); t != nil {
			if collection, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
				return collection.Elem()
			}
		}
	}
	return nil
}
