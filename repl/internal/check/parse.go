package check

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"slices"
)

// Go's parser takes imports and functions only in a file, and statements only in
// a function. So an entry is parsed twice, each time with the other kind blanked.
const (
	declarationsPrefix = "package main;          "
	statementsPrefix   = "package main; func _(){"
)

// parseEntry returns an entry's declarations and statements in order.
func (p *Program) parseEntry(source Source) []ast.Node {
	statements := []byte(source.Text)
	blank := bytes.Repeat([]byte(" "), len(statements))
	parts := map[token.Token][]byte{}
	words := scan(source.Text)
	p.checkStart(source, words[0])
	for i := 0; words[i].token != token.EOF; i++ {
		end := p.statementEnd(source, words, i)
		if kind := words[i].token; kind == token.IMPORT || declaresFunction(words[i:end]) {
			if parts[kind] == nil {
				parts[kind] = slices.Clone(blank)
			}
			from, to := words[i].offset, min(words[end].offset+1, len(statements))
			if words[end].offset < len(statements) && statements[to-1] == '/' {
				to-- // the semicolon was inserted at a comment
			}
			copy(parts[kind][from:to], statements[from:to])
			copy(statements[from:to], blank)
		}
		if i = end; words[i].token == token.EOF {
			break
		}
	}

	var items []ast.Node
	for _, kind := range []token.Token{token.IMPORT, token.FUNC} {
		if parts[kind] != nil {
			for _, decl := range p.parse(source, declarationsPrefix, string(parts[kind]), "").Decls {
				items = append(items, decl)
			}
		}
	}
	parsed := p.parse(source, statementsPrefix, string(statements), "\n}")
	for _, stmt := range parsed.Decls[0].(*ast.FuncDecl).Body.List {
		if decl, ok := stmt.(*ast.DeclStmt); ok && decl.Decl.(*ast.GenDecl).Tok != token.VAR {
			items = append(items, decl.Decl)
		} else if _, empty := stmt.(*ast.EmptyStmt); !empty {
			items = append(items, stmt)
		}
	}
	offset := func(n ast.Node) int { return p.fset.File(n.Pos()).Offset(n.Pos()) }
	slices.SortFunc(items, func(a, b ast.Node) int { return cmp.Compare(offset(a), offset(b)) })
	return items
}

// rejectAt refuses a source that has not been parsed.
func (p *Program) rejectAt(source Source, offset int, message string) {
	unparsed := p.fset.AddFile(source.File, -1, len(source.Text))
	p.texts[unparsed] = text{Source: source}
	panic(&Problem{Pos: unparsed.Pos(offset), Message: message, Syntax: true})
}

func (p *Program) checkStart(source Source, first word) {
	switch {
	case first.token == token.ELSE:
		p.rejectAt(source, first.offset,
			"an entry cannot start with else; to continue the line above, write } else { on one line")
	case first.token == token.ADD, first.token == token.SUB && source.File != "" && !source.Alone:
		sign := first.token.String()
		p.rejectAt(source, first.offset,
			"an entry cannot start with "+sign+"; to continue the line above, end that line with the "+sign)
	case first.token == token.PACKAGE:
		p.rejectAt(source, first.offset, "an entry needs no package clause; run a whole program with: cogpad run FILE")
	}
}

// statementEnd returns the index of the first semicolon outside brackets, or of the end.
func (p *Program) statementEnd(source Source, words []word, start int) int {
	var open []word
	for i := start; ; i++ {
		switch w := words[i]; w.token {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			open = append(open, w)
		case token.RPAREN, token.RBRACK, token.RBRACE:
			if len(open) == 0 {
				p.rejectAt(source, w.offset, "this "+w.token.String()+" closes nothing")
			}
			innermost := open[len(open)-1]
			if open = open[:len(open)-1]; w.token-innermost.token != token.RPAREN-token.LPAREN {
				p.rejectAt(source, w.offset,
					"found "+w.token.String()+" where a "+innermost.token.String()+" is still open")
			}
		case token.SEMICOLON:
			if len(open) == 0 {
				return i
			}
		case token.EOF:
			return i
		}
	}
}

// declaresFunction tells a function or method from a statement that starts with a literal.
func declaresFunction(words []word) bool {
	if len(words) < 2 || words[0].token != token.FUNC {
		return false
	}
	depth := 0
	for i, w := range words[1:] {
		switch w.token {
		case token.LPAREN:
			depth++
		case token.RPAREN:
			depth--
		}
		if rest := words[i+2:]; depth == 0 {
			return w.token == token.IDENT ||
				len(rest) > 1 && rest[0].token == token.IDENT && rest[1].token == token.LPAREN
		}
	}
	return false
}
