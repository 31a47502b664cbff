package script

import (
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// A shape is what decides whether an entry has ended. It is updated a line at
// a time and never rereads one, so splitting takes linear time.
type shape struct {
	tokens      int
	first, last token.Token
	open        []token.Token // unclosed brackets, innermost last
	braces      int           // how many of them are braces
	closer      string        // what ends the open raw string or comment
	tooDeep     bool
	chain       chain
	brokenQuote bool
	blockWord   bool // a keyword that takes a block has appeared
	group       bool // the outermost bracket is that of var, const, type or import

	// These describe the last statement outside all brackets.
	statement      token.Token // its first token
	statementStart int         // its offset in its line
	inHeader       bool        // between if, for or switch and the block
	bodyless       bool        // a func that has no body yet
}

func (s *shape) empty() bool           { return s.tokens == 0 }
func (s *shape) startsWithBlock() bool { return s.first == token.LBRACE }

func (s *shape) startsWithHeader() bool {
	return slices.Contains([]token.Token{token.IF, token.ELSE, token.FOR, token.SWITCH}, s.first)
}

// complete reports whether Go would end a statement here, outside all brackets.
func (s *shape) complete() bool {
	if len(s.open) > 0 || s.bodyless {
		return false
	}
	switch s.last {
	case token.SEMICOLON:
		return !s.inHeader
	case token.BREAK, token.CONTINUE, token.FALLTHROUGH, token.RETURN, token.INC, token.DEC,
		token.RPAREN, token.RBRACK, token.RBRACE, token.ILLEGAL:
		return true
	}
	return s.last.IsLiteral()
}

// inBlock reports whether the lines to come are a body, which must not run by itself.
func (s *shape) inBlock() bool {
	if len(s.open) > 0 && s.group {
		return true
	}
	return s.braces > 0 && (s.blockWord || s.startsWithBlock() || s.last == token.LBRACE || s.last == token.COMMA)
}

func (s *shape) scan(line string) {
	if s.closer != "" {
		_, rest, closed := strings.Cut(line, s.closer)
		if !closed {
			return
		}
		line, s.closer = rest, ""
	}
	// A func waits for one further line, so that a brace there fails with it.
	waiting, before := s.bodyless && s.last != token.FUNC && len(s.open) == 0, s.tokens

	file := token.NewFileSet().AddFile("", -1, len(line))
	var problem string
	var lexer scanner.Scanner
	lexer.Init(file, []byte(line), func(_ token.Position, message string) { problem = message }, scanner.ScanComments)
	for {
		problem = ""
		pos, tok, text := lexer.Scan()
		if tok == token.EOF {
			return
		}
		if tok == token.SEMICOLON && text == "\n" {
			if s.closer == "" {
				s.chain.endLine(len(s.open))
			}
			continue
		}
		if tok != token.COMMENT {
			if waiting && s.tokens == before {
				s.bodyless = false
			}
			s.add(tok, file.Offset(pos))
		}
		switch {
		case tok == token.COMMENT && text[1] == '*' && (len(text) < 4 || !strings.HasSuffix(text, "*/")):
			s.closer = "*/"
		case tok == token.STRING && text[0] == '`' && (len(text) < 2 || !strings.HasSuffix(text, "`")):
			s.closer = "`"
		case (tok == token.STRING || tok == token.CHAR) && strings.HasSuffix(problem, "not terminated"):
			s.addBracketsIn(text)
		}
	}
}

// addBracketsIn counts the brackets that a missing quote has swallowed.
func (s *shape) addBracketsIn(text string) {
	s.brokenQuote = true
	for _, r := range text {
		if i := strings.IndexRune("([{)]}", r); i >= 0 {
			brackets := []token.Token{
				token.LPAREN, token.LBRACK, token.LBRACE, token.RPAREN, token.RBRACK, token.RBRACE,
			}
			s.add(brackets[i], 0)
		}
	}
}

func (s *shape) add(tok token.Token, offset int) {
	if s.empty() {
		s.first = tok
	}
	s.chain.add(tok, len(s.open))
	if len(s.open) == 0 {
		s.addOutermost(tok, offset)
	}
	switch tok {
	case token.FUNC, token.IF, token.ELSE, token.FOR, token.SWITCH, token.SELECT, token.STRUCT, token.INTERFACE:
		s.blockWord = true
	case token.LBRACE:
		s.braces++
		fallthrough
	case token.LPAREN, token.LBRACK:
		s.open = append(s.open, tok)
		s.tooDeep = s.tooDeep || len(s.open) > MaxNesting
	case token.RBRACE:
		s.closeBrace()
	case token.RPAREN, token.RBRACK:
		// A stray one never closes a block, and either kind closes the other's mistyped opener.
		if n := len(s.open); n > 0 && s.open[n-1] != token.LBRACE {
			s.open = s.open[:n-1]
		}
	}
	s.last = tok
	s.tokens++
}

// closeBrace also closes whatever a typo left open inside the braces.
func (s *shape) closeBrace() {
	for len(s.open) > 0 {
		innermost := s.open[len(s.open)-1]
		s.open = s.open[:len(s.open)-1]
		if innermost == token.LBRACE {
			s.braces--
			return
		}
	}
}

func (s *shape) addOutermost(tok token.Token, offset int) {
	starts := s.empty() || s.last == token.SEMICOLON && !s.inHeader
	if starts {
		s.statement, s.statementStart, s.bodyless = tok, offset, false
	}
	switch tok {
	case token.IF, token.FOR, token.SWITCH:
		s.inHeader = true
	case token.FUNC:
		isValue := slices.Contains([]token.Token{token.DEFINE, token.ASSIGN, token.GO, token.DEFER}, s.last)
		s.bodyless = s.bodyless || starts || isValue && s.statement != token.TYPE
	case token.LBRACE:
		s.group = false
		if s.last != token.STRUCT && s.last != token.INTERFACE {
			s.inHeader, s.bodyless = false, false
		}
	case token.LPAREN, token.LBRACK:
		s.group = slices.Contains([]token.Token{token.VAR, token.CONST, token.TYPE, token.IMPORT}, s.last)
	}
}

// neverParses reports whether no further lines could make line a statement or a declaration.
func neverParses(line string) bool {
	return failsBeforeEnd("package p; func _() {"+line+"\n") && failsBeforeEnd("package p;"+line+"\n")
}

func failsBeforeEnd(source string) bool {
	_, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution|parser.AllErrors)
	problems, _ := err.(scanner.ErrorList)
	return slices.ContainsFunc(problems, func(problem *scanner.Error) bool {
		// The parser's other complaints judge a whole construct, of which it has seen only a part.
		aboutToken := strings.HasPrefix(problem.Msg, "expected ") || strings.HasPrefix(problem.Msg, "missing ','") ||
			strings.HasPrefix(problem.Msg, "illegal ")
		aboutHeader := strings.Contains(problem.Msg, "found assignment") ||
			strings.Contains(problem.Msg, "found simple statement")
		return problem.Pos.Offset < len(source) && aboutToken && !aboutHeader
	})
}

func parses(statements string) bool {
	_, err := parser.ParseFile(token.NewFileSet(), "", "package p; func _() {"+statements+"\n}",
		parser.SkipObjectResolution)
	return err == nil
}
