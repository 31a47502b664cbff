package rdata

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/packed"
)

// The limits of a file, beside that on its bytes.
const (
	deepest     = 2000
	mostObjects = 5_000_000
)

// A kind is the type of an item in R's serialization. The names are R's own, less SXP.
type kind byte

const (
	nilKind         kind = 0
	symbolKind      kind = 1
	pairKind        kind = 2
	closureKind     kind = 3
	environmentKind kind = 4
	promiseKind     kind = 5
	callKind        kind = 6
	specialKind     kind = 7
	builtinKind     kind = 8
	charKind        kind = 9
	logicalKind     kind = 10
	integerKind     kind = 13
	realKind        kind = 14
	complexKind     kind = 15
	stringKind      kind = 16
	dotsKind        kind = 17
	listKind        kind = 19
	expressionKind  kind = 20
	bytecodeKind    kind = 21
	pointerKind     kind = 22
	weakKind        kind = 23
	rawKind         kind = 24
	s4Kind          kind = 25

	altrepKind           kind = 238
	attributedPairKind   kind = 239
	attributedCallKind   kind = 240
	baseEnvironmentKind  kind = 241
	emptyEnvironmentKind kind = 242
	sharedUseKind        kind = 243
	sharedDefinitionKind kind = 244
	persistentKind       kind = 247
	packageKind          kind = 248
	namespaceKind        kind = 249
	firstConstantKind    kind = 250 // up to 254, which is NULL, these stand alone
	referenceKind        kind = 255
)

// The bits of an item's first word.
const (
	hasAttributes = 1 << 9
	hasTag        = 1 << 10
	isLatin1      = 4 << 12
	isUTF8        = 8 << 12
)

// An object is an R value. Of functions, environments and the like, only the kind is kept.
type object struct {
	kind       kind
	length     int
	numbers    packed.Numbers
	number     func(i int) float64 // in place of numbers, for a sequence such as 1:n
	text       func(i int) string  // "" for NA
	name       string              // a symbol's
	items      []*object           // of a list or pairlist
	tags       []string            // of a pairlist
	attributes *object
}

var null = &object{}

// A parser reads serialized items. After an error, all that it reads is zero or NULL.
type parser struct {
	ctx        context.Context
	rest       []byte
	order      binary.ByteOrder
	native     *encoding.Decoder // for text that is not marked and is not UTF-8
	references []*object
	depth      int
	objects    int
	err        error
}

func (p *parser) damaged(format string, args ...any) {
	p.err = cmp.Or(p.err, fmt.Errorf("this R file is damaged: "+format, args...))
}

func (p *parser) take(n int) []byte {
	if n < 0 || n > len(p.rest) {
		p.damaged("it ends too soon")
	}
	if p.err != nil {
		p.rest = nil
		return nil
	}
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	return taken
}

func (p *parser) integer() int {
	if word := p.take(4); word != nil {
		return int(int32(p.order.Uint32(word)))
	}
	return 0
}

// length reads how many elements follow, of at least so many bytes each.
func (p *parser) length(size int) int {
	n := p.integer()
	if n < 0 || n*size > len(p.rest) { // R's long vectors, marked -1, are past the limit on bytes
		p.damaged("a vector is longer than the file")
		return 0
	}
	return n
}

// enter counts an item against the limits, and reports whether to go on. leave must follow.
func (p *parser) enter() bool {
	if p.depth, p.objects = p.depth+1, p.objects+1; p.err == nil && (p.depth > deepest || p.objects > mostObjects) {
		p.err = fmt.Errorf("the file is past the limits of %d million objects, nested %d deep; "+
			"in R, save the table by itself with saveRDS", mostObjects/1_000_000, deepest)
	}
	if p.objects%4096 == 0 {
		p.err = cmp.Or(p.err, p.ctx.Err())
	}
	return p.err == nil
}

func (p *parser) leave() { p.depth-- }

func (p *parser) item() *object { return p.itemWith(p.integer()) }

func (p *parser) skip(items int) {
	for i := 0; i < items && p.err == nil; i++ {
		p.item()
	}
}

func (p *parser) remember(o *object) *object {
	p.references = append(p.references, o)
	return o
}

func (p *parser) itemWith(flags int) *object {
	defer p.leave()
	if !p.enter() {
		return null
	}
	switch k := kind(flags); {
	case k == referenceKind:
		i := flags >> 8
		if i == 0 {
			i = p.integer()
		}
		if i < 1 || i > len(p.references) {
			p.damaged("it refers to an object that it does not have")
			return null
		}
		return p.references[i-1]
	case k == nilKind || k >= firstConstantKind || k == baseEnvironmentKind || k == emptyEnvironmentKind:
		return null
	case k == symbolKind:
		return p.remember(&object{kind: k, name: p.text()})
	case k == persistentKind || k == packageKind || k == namespaceKind:
		p.integer()
		p.skip(p.length(4))
		return p.remember(&object{kind: environmentKind})
	case k == environmentKind:
		p.integer() // whether it is locked
		o := p.remember(&object{kind: k})
		p.skip(4) // its enclosure, frame, hash table and attributes
		return o
	case k == altrepKind:
		return p.expand(p.item(), p.item(), p.item())
	case isPair(k):
		return p.pairs(flags)
	}
	o := p.vector(kind(flags))
	if flags&hasAttributes != 0 {
		o.attributes = p.item()
	}
	return o
}

func isPair(k kind) bool {
	return k == pairKind || k == callKind || k == closureKind || k == promiseKind || k == dotsKind
}

// pairs follows a chain of pairs in a loop, since a long one is not a deep one.
func (p *parser) pairs(flags int) *object {
	o := &object{kind: kind(flags)}
	for ; isPair(kind(flags)) && p.err == nil; flags = p.integer() {
		tag := ""
		if flags&hasAttributes != 0 {
			p.item()
		}
		if flags&hasTag != 0 {
			tag = p.item().name
		}
		o.tags, o.items = append(o.tags, tag), append(o.items, p.item())
	}
	p.itemWith(flags)
	return o
}

// vector reads the items whose attributes come last.
func (p *parser) vector(k kind) *object {
	o := &object{kind: k}
	numbers := func(kind packed.Kind, size int) {
		o.length = p.length(size)
		o.numbers = packed.Numbers{Kind: kind, Size: size, Order: p.order, Data: p.take(o.length * size)}
	}
	switch k {
	case logicalKind, integerKind:
		numbers(packed.Signed, 4)
	case realKind:
		numbers(packed.Float, 8)
	case rawKind:
		numbers(packed.Unsigned, 1)
	case complexKind:
		p.take(16 * p.length(16))
	case specialKind, builtinKind, charKind:
		p.take(max(p.integer(), 0))
	case stringKind:
		var texts column.Packer
		o.length = p.length(8)
		texts.Reserve(o.length, 0)
		for i := 0; i < o.length && p.err == nil; i++ {
			texts.Add(p.text())
		}
		o.text = texts.Texts().At
	case listKind, expressionKind:
		for o.length = p.length(4); len(o.items) < o.length && p.err == nil; {
			o.items = append(o.items, p.item())
		}
	case pointerKind:
		p.remember(o)
		p.skip(2)
	case weakKind:
		p.remember(o)
	case bytecodeKind:
		p.integer() // how many calls it shares
		p.skipBytecode()
	case s4Kind:
	default:
		p.damaged("it has an object of type %d", k)
	}
	if p.err != nil {
		return &object{}
	}
	return o
}

// text reads one string, in whatever encoding it is marked with.
func (p *parser) text() string {
	flags, length := p.integer(), p.integer()
	if kind(flags) != charKind {
		p.damaged("it has an object of type %d where text belongs", kind(flags))
	}
	if length == -1 { // NA
		return ""
	}
	raw := p.take(length)
	switch {
	case flags&isLatin1 != 0: // R reads Latin-1 as Windows does
		raw, _ = charmap.Windows1252.NewDecoder().Bytes(raw)
	case flags&isUTF8 == 0 && !utf8.Valid(raw):
		raw, _ = p.native.Bytes(raw) // what stays invalid is refused if a table has it
	}
	return norm.NFC.String(string(raw))
}

// skipBytecode passes over a compiled function, as a saved workspace has them.
func (p *parser) skipBytecode() {
	defer p.leave()
	if !p.enter() {
		return
	}
	p.item()
	for n := p.length(4); n > 0 && p.err == nil; n-- {
		if k := kind(p.integer()); k == bytecodeKind {
			p.skipBytecode()
		} else {
			p.skipConstant(k)
		}
	}
}

// skipConstant passes over one of a compiled function's constants, in which calls have a form of their own.
func (p *parser) skipConstant(k kind) {
	defer p.leave()
	for p.enter(); p.err == nil; k = kind(p.integer()) {
		if k == sharedDefinitionKind {
			p.integer()
			k = kind(p.integer())
		}
		switch k {
		case sharedUseKind:
			p.integer()
			return
		case attributedCallKind, attributedPairKind:
			p.skip(2) // attributes and tag
		case callKind, pairKind:
			p.skip(1)
		default:
			p.item()
			return
		}
		p.skipConstant(kind(p.integer()))
	}
}
