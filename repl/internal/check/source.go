package check

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Source is a text, and where it came from.
type Source struct {
	Text string
	File string // "" at the prompt
	Line int    // of its first line; 0 counts as 1

	Alone bool // whether it is known not to continue the line above it
}

// A text is a Source that was parsed behind a prefix of our own.
type text struct {
	Source
	prefix int
}

// A Place is a position as its author sees it.
type Place struct {
	File         string
	Line, Column int    // in characters, from 1
	Text         string // the whole line
}

// Locate finds a position in the script's sources.
func (p *Program) Locate(pos token.Pos) (Place, bool) {
	parsed := p.fset.File(pos)
	t, ok := p.texts[parsed]
	if !ok {
		return Place{}, false
	}
	offset := min(max(parsed.Offset(pos)-t.prefix, 0), len(strings.TrimRight(t.Text, " \t\r\n")))
	start := strings.LastIndexByte(t.Text[:offset], '\n') + 1
	line, _, _ := strings.Cut(t.Text[start:], "\n")
	return Place{
		File: t.File, Text: strings.TrimSuffix(line, "\r"),
		Line:   cmp.Or(t.Line, 1) + strings.Count(t.Text[:start], "\n"),
		Column: utf8.RuneCountInString(t.Text[start:offset]) + 1,
	}, true
}

// CommentAbove returns the line comments just above a position in the script.
func (p *Program) CommentAbove(pos token.Pos) string {
	place, ok := p.Locate(pos)
	if !ok {
		return ""
	}
	t := p.texts[p.fset.File(pos)]
	comment := ""
	for _, line := range slices.Backward(strings.Split(t.Text, "\n")[:place.Line-cmp.Or(t.Line, 1)]) {
		words, ok := strings.CutPrefix(strings.TrimSpace(line), "//")
		if !ok {
			break
		}
		comment = strings.TrimPrefix(words, " ") + "\n" + comment
	}
	return strings.TrimSpace(comment)
}

// Limits on one entry or file. They keep checking quick, and within the stack.
const (
	maxBytes = 1 << 20
	maxDepth = 2000
)

// parse reads code, which has the offsets of source, between a prefix and a suffix.
func (p *Program) parse(source Source, prefix, code, suffix string) *ast.File {
	if len(code) > maxBytes {
		reject(token.NoPos, "%s is over the limit of %d bytes of source; read data from a file instead",
			cmp.Or(source.File, "the entry"), maxBytes)
	}
	base := token.Pos(p.fset.Base())
	parsed, err := parser.ParseFile(p.fset, source.File, prefix+code+suffix,
		parser.SkipObjectResolution|parser.ParseComments)
	p.texts[p.fset.File(base)] = text{source, len(prefix)}
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		panic(&Problem{Pos: base + token.Pos(list[0].Pos.Offset), Message: list[0].Msg, Syntax: true})
	}
	ast.PreorderStack(parsed, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > maxDepth {
			reject(n.Pos(), "this code is nested, or chained, more than %d deep; break it into steps", maxDepth)
		}
		return true
	})
	return parsed
}

// A word is a token at an offset.
type word struct {
	token  token.Token
	offset int
}

// scan returns the tokens of code, less its comments. Errors are left to the parser.
func scan(code string) []word {
	var s scanner.Scanner
	scanned := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(scanned, []byte(code), nil, 0)
	var words []word
	for {
		pos, tok, _ := s.Scan()
		if words = append(words, word{tok, scanned.Offset(pos)}); tok == token.EOF {
			return words
		}
	}
}

// IsProgram reports whether code starts with a package clause.
func IsProgram(code string) bool {
	_, err := parser.ParseFile(token.NewFileSet(), "", code, parser.PackageClauseOnly)
	return err == nil
}
