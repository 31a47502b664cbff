package formula

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// mostTokens bounds the parser's time and the depth of its recursion.
const mostTokens = 5000

type kind int

const (
	nameNode kind = iota
	numberNode
	textNode
	callNode
	operatorNode // with one operand or two
	bracketNode
)

// A node is one expression. Whether + joins terms or adds numbers depends on where it stands.
type node struct {
	kind     kind
	text     string // the name, number, text, function or operator
	label    string // of an argument, as in ref = "neutral"
	operands []*node
}

// precedence is R's: the higher binds the tighter.
var precedence = map[string]int{
	"~": 1, "|": 2, "||": 2, "&": 3, "==": 4, "!=": 4, "<": 4, "<=": 4, ">": 4, ">=": 4,
	"+": 5, "-": 5, "*": 6, "/": 6, "%in%": 7, "%%": 7, ":": 8, "^": 10,
}

const (
	signPrecedence = 9

	namePattern   = `[\pL._][\pL\pM\pN._]*`
	numberPattern = `(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`
)

var (
	escape   = strings.NewReplacer(`\`, `\\`, "`", "\\`").Replace
	unescape = strings.NewReplacer(`\\`, `\`, "\\`", "`").Replace
	isName   = regexp.MustCompile(`^` + namePattern + `$`).MatchString
	isNumber = regexp.MustCompile(`^` + numberPattern + `$`).MatchString
	tokens   = regexp.MustCompile(numberPattern + `|` + namePattern +
		"|`(?:[^`\\\\]|\\\\.)+`" + `|"[^"]*"|'[^']*'|%in%|%%|\|\||[=!<>]=|[^\s\pZ]`)
)

type parser struct{ tokens []string }

func parse(text string) (*node, error) {
	p := parser{tokens.FindAllString(text, mostTokens+1)}
	if len(p.tokens) > mostTokens {
		return nil, fmt.Errorf("it is too long; the limit is %d names and signs", mostTokens)
	}
	tree, err := p.expression(0)
	if err == nil && len(p.tokens) > 0 {
		return nil, p.unexpected("+, : or *; a name with spaces or signs goes in backquotes, as in `reaction time`")
	}
	return tree, err
}

func (p *parser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *parser) accept(token string) bool {
	if p.peek() != token {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) unexpected(expected string) error {
	if len(p.tokens) == 0 {
		return fmt.Errorf("it ends too soon; expected %s", expected)
	}
	return fmt.Errorf("found %q; expected %s", p.peek(), expected)
}

// expression reads as far as the operators bind tighter than floor.
func (p *parser) expression(floor int) (*node, error) {
	left, err := p.operand()
	for err == nil && precedence[p.peek()] > floor {
		operator := p.peek()
		p.accept(operator)
		next := precedence[operator]
		if operator == "^" {
			next-- // it groups from the right
		}
		var right *node
		right, err = p.expression(next)
		left = &node{kind: operatorNode, text: operator, operands: []*node{left, right}}
	}
	return left, err
}

func (p *parser) operand() (*node, error) {
	token := p.peek()
	switch {
	case p.accept("("):
		inner, err := p.expression(0)
		if err == nil && !p.accept(")") {
			err = p.unexpected(`")"`)
		}
		return &node{kind: bracketNode, operands: []*node{inner}}, err
	case p.accept("-") || p.accept("+"):
		inner, err := p.expression(signPrecedence)
		return &node{kind: operatorNode, text: token, operands: []*node{inner}}, err
	case p.accept("~"):
		inner, err := p.expression(precedence[token])
		return &node{kind: operatorNode, text: token, operands: []*node{inner}}, err
	case isNumber(token):
		p.accept(token)
		return &node{kind: numberNode, text: token}, nil
	case isName(token):
		if p.accept(token); p.accept("(") {
			return p.call(token)
		}
		return &node{kind: nameNode, text: token}, nil
	case len(token) > 1 && token[0] == '`':
		p.accept(token)
		return &node{kind: nameNode, text: unescape(token[1 : len(token)-1])}, nil
	case len(token) > 1 && (token[0] == '"' || token[0] == '\''):
		p.accept(token)
		return &node{kind: textNode, text: token[1 : len(token)-1]}, nil
	}
	return nil, p.unexpected("a column's name")
}

func (p *parser) call(function string) (*node, error) {
	call := &node{kind: callNode, text: function}
	for {
		label := ""
		if len(p.tokens) > 1 && p.tokens[1] == "=" {
			label, p.tokens = p.tokens[0], p.tokens[2:]
		}
		argument, err := p.expression(0)
		if err != nil {
			return nil, err
		}
		argument.label = label
		call.operands = append(call.operands, argument)
		if p.accept(")") {
			return call, checkCall(call)
		}
		if !p.accept(",") {
			return nil, p.unexpected(`")"`)
		}
	}
}

func (n *node) is(operators ...string) bool {
	return n.kind == operatorNode && slices.Contains(operators, n.text)
}

// subjects are the operands that may name columns: a function's later arguments are its settings.
func (n *node) subjects() []*node {
	if n.kind == callNode {
		return n.operands[:1]
	}
	return n.operands
}

// walk visits the nodes that name columns.
func (n *node) walk(visit func(*node)) {
	if n.kind == nameNode {
		visit(n)
	}
	for _, operand := range n.subjects() {
		operand.walk(visit)
	}
}

// String spells an expression in one way, however it was spaced.
func (n *node) String() string {
	var parts []string
	for _, operand := range n.operands {
		if operand.label != "" {
			parts = append(parts, operand.label+" = "+operand.String())
		} else {
			parts = append(parts, operand.String())
		}
	}
	switch {
	case n.kind == nameNode:
		return Quote(n.text)
	case n.kind == textNode:
		return strconv.Quote(n.text)
	case n.kind == callNode || n.kind == bracketNode:
		return n.text + "(" + strings.Join(parts, ", ") + ")"
	case len(parts) == 1:
		return n.text + parts[0]
	case n.is("^", ":", "/"):
		return strings.Join(parts, n.text)
	case n.kind == operatorNode:
		return strings.Join(parts, " "+n.text+" ")
	}
	return n.text
}

// Quote spells a column's name for a formula, in backquotes if it needs them.
func Quote(name string) string {
	if isName(name) && tokens.FindString(name) == name {
		return name
	}
	return "`" + escape(name) + "`"
}
