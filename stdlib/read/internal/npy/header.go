package npy

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"cogpad/stdlib/read/internal/packed"
)

// A literal is a piece of the Python in a header: a word or string, or else the items
// of a tuple, list or dictionary. A dictionary's keys and values alternate.
type literal struct {
	text  string
	items []literal
	open  byte // the bracket, or 0
}

var errHeader = errors.New("its header is not a dictionary of descr, fortran_order and shape")

// parseLiteral reads one literal from the start of text.
func parseLiteral(text string, depth int) (l literal, rest string, err error) {
	const deepest, padding = 8, " \t\r\n,:"
	text = strings.TrimLeft(text, padding)
	if len(text) > 1 && strings.Contains("ub", text[:1]) && strings.Contains(`'"`, text[1:2]) { // Python 2's u'…'
		text = text[1:]
	}
	if text == "" || depth > deepest {
		return l, "", errHeader
	}
	if text[0] == '\'' || text[0] == '"' {
		return parseString(text)
	}
	bracket := strings.IndexByte("([{", text[0])
	if bracket < 0 {
		end := strings.IndexAny(text, padding+")]}")
		if end <= 0 {
			return l, "", errHeader
		}
		return literal{text: text[:end]}, text[end:], nil
	}
	for l.open, rest = text[0], text[1:]; ; {
		if after, closed := strings.CutPrefix(strings.TrimLeft(rest, padding), ")]}"[bracket:bracket+1]); closed {
			return l, after, nil
		}
		var item literal
		if item, rest, err = parseLiteral(rest, depth+1); err != nil {
			return l, "", err
		}
		l.items = append(l.items, item)
	}
}

func parseString(text string) (literal, string, error) {
	var value []rune
	for quote, rest := text[0], text[1:]; rest != ""; {
		if rest[0] == quote {
			return literal{text: string(value)}, rest[1:], nil
		}
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			break
		}
		value, rest = append(value, r), tail
	}
	return literal{}, "", errHeader
}

// An array is a file's header and the bytes that follow it.
type array struct {
	descr   literal
	fortran bool
	shape   []int
	data    []byte
}

// parse reads versions 1, 2 and 3, from just past the magic string.
func parse(content []byte) (a array, err error) {
	const longestHeader = 4 << 20
	if len(content) < 6 {
		return a, errors.New("it ends within its header")
	}
	version, length, rest := content[0], int(binary.LittleEndian.Uint16(content[2:])), content[4:]
	if version > 1 {
		length, rest = int(binary.LittleEndian.Uint32(content[2:])), content[6:]
	}
	switch {
	case version < 1 || version > 3:
		return a, fmt.Errorf("it has version %d of the format; expected 1, 2 or 3", version)
	case length > min(len(rest), longestHeader):
		return a, fmt.Errorf("its header is longer than the file, or than %d MB", longestHeader>>20)
	}
	text := string(rest[:length])
	if version < 3 {
		text, _ = charmap.ISO8859_1.NewDecoder().String(text) // every byte is a character
	}
	dictionary, _, err := parseLiteral(text, 0)
	if err != nil || dictionary.open != '{' || len(dictionary.items) != 6 {
		return a, errHeader
	}
	entries := map[string]literal{}
	for pair := range slices.Chunk(dictionary.items, 2) {
		entries[pair[0].text] = pair[1]
	}
	order := entries["fortran_order"].text
	if entries["shape"].open == 0 || order != "True" && order != "False" {
		return a, errHeader
	}
	a = array{descr: entries["descr"], fortran: order == "True", shape: []int{}, data: rest[length:]}
	for _, item := range entries["shape"].items {
		n, err := strconv.Atoi(strings.TrimRight(item.text, "Ll")) // Python 2's long integers
		if err != nil {
			return a, errHeader
		}
		a.shape = append(a.shape, n)
	}
	return a, nil
}

// otherSpellings are the names and letters that numpy.dtype takes beside a kind and a size.
var otherSpellings = map[string]string{
	"?": "b1", "b": "i1", "B": "u1", "h": "i2", "H": "u2", "i": "i4", "I": "u4", "q": "i8", "Q": "u8",
	"e": "f2", "f": "f4", "d": "f8", "bool": "b1", "float": "f8", "double": "f8",
	"float16": "f2", "float32": "f4", "float64": "f8", "int8": "i1", "int16": "i2", "int32": "i4", "int64": "i8",
	"uint8": "u1", "uint16": "u2", "uint32": "u4", "uint64": "u8",
}

// The kinds of element beside packed's: Unicode, bytes, and the padding between fields.
const (
	unicodeKind packed.Kind = 'U'
	bytesKind   packed.Kind = 'S'
	paddingKind packed.Kind = 'V'
)

// elementType reads a dtype such as <f8 or |S10 into Numbers with no data yet.
func elementType(descr string) (t packed.Numbers, ok bool) {
	if t.Order = binary.ByteOrder(binary.LittleEndian); strings.HasPrefix(descr, ">") {
		t.Order = binary.BigEndian
	}
	code := strings.TrimLeft(descr, "<>|=")
	if code = cmp.Or(otherSpellings[code], code); code == "" {
		return t, false
	}
	size, err := strconv.ParseUint(code[1:], 10, 24)
	switch t.Kind, t.Size = packed.Kind(code[0]), int(size); t.Kind {
	case unicodeKind:
		t.Size *= 4
		return t, err == nil && size > 0
	case bytesKind, paddingKind:
		return t, err == nil && size > 0
	}
	return t, slices.Contains(strings.Fields("b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8"), code)
}
