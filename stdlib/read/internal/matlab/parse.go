package matlab

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/packed"
	"cogpad/stdlib/read/internal/source"
)

// The limits of a file, beside that on its bytes.
const (
	deepest    = 64
	mostArrays = 5_000_000
)

// The types of data element that hold no plain numbers.
const (
	matrixType     = 14
	compressedType = 15
	utf8Type       = 16
)

// numberTypes gives the kind and size of the others. Types 17 and 18 are UTF-16 and UTF-32.
var numberTypes = map[uint32]packed.Numbers{
	1: {Kind: packed.Signed, Size: 1}, 2: {Kind: packed.Unsigned, Size: 1},
	3: {Kind: packed.Signed, Size: 2}, 4: {Kind: packed.Unsigned, Size: 2},
	5: {Kind: packed.Signed, Size: 4}, 6: {Kind: packed.Unsigned, Size: 4},
	7: {Kind: packed.Float, Size: 4}, 9: {Kind: packed.Float, Size: 8},
	12: {Kind: packed.Signed, Size: 8}, 13: {Kind: packed.Unsigned, Size: 8},
	17: {Kind: packed.Unsigned, Size: 2}, 18: {Kind: packed.Unsigned, Size: 4},
}

// A class is what kind of array MATLAB would make.
type class byte

const (
	cellClass   class = 1
	structClass class = 2
	charClass   class = 4
	sparseClass class = 5
	doubleClass class = 6 // up to uint64Class, all are numbers
	uint64Class class = 15
	objectClass class = 17
)

// An array is any MATLAB value. The first axis varies fastest.
type array struct {
	class   class
	complex bool
	name    string
	shape   []int
	count   int
	numbers packed.Numbers // or the codes of characters
	fields  []string
	items   []*array // a cell array's cells, or each element's fields in turn
	object  string   // the name of an object's class
}

var emptyArray = &array{class: doubleClass, shape: []int{0, 0}}

var errCutShort = damaged("it ends too soon")

func damaged(format string, args ...any) error {
	return fmt.Errorf("this MATLAB file is damaged: "+format, args...)
}

// A parser reads the data elements of a level 5 MAT-file, which is what -v6 and -v7 write.
type parser struct {
	ctx           context.Context
	order         binary.ByteOrder
	bytes, arrays int // so far
}

// elements are data elements in a row. After an error they are all empty.
type elements struct {
	order binary.ByteOrder
	rest  []byte
	err   error
}

func (e *elements) next() (kind uint32, data []byte) {
	if len(e.rest) < 8 || e.err != nil {
		e.err = cmp.Or(e.err, errCutShort)
		return 0, nil
	}
	kind = e.order.Uint32(e.rest)
	if size := kind >> 16; size > 0 { // up to four bytes share eight with their tag
		data, e.rest = e.rest[4:4+min(size, 4)], e.rest[8:]
		return kind & 0xffff, data
	}
	size := int(e.order.Uint32(e.rest[4:]))
	if size > len(e.rest)-8 {
		e.err = errCutShort
		return 0, nil
	}
	data = e.rest[8 : 8+size]
	if kind != compressedType {
		size = (size + 7) &^ 7
	}
	e.rest = e.rest[min(8+size, len(e.rest)):]
	return kind, data
}

func (e *elements) text() string {
	_, data := e.next()
	return nameOf(data)
}

func nameOf(data []byte) string {
	name, _, _ := bytes.Cut(data, []byte{0})
	return strings.ToValidUTF8(string(name), "\ufffd")
}

func (e *elements) numbers() packed.Numbers {
	kind, data := e.next()
	if kind == utf8Type {
		var units []byte
		for _, r := range string(data) {
			units = binary.LittleEndian.AppendUint32(units, uint32(r))
		}
		return packed.Numbers{Kind: packed.Unsigned, Size: 4, Order: binary.LittleEndian, Data: units}
	}
	n, ok := numberTypes[kind]
	if !ok {
		e.err = cmp.Or(e.err, damaged("it has data of type %d where numbers belong", kind))
		return n
	}
	n.Order, n.Data = e.order, data
	return n
}

// variables reads all that follows a file's header.
func (p *parser) variables(content []byte) ([]*array, error) {
	var arrays []*array
	for e := (elements{order: p.order, rest: content}); len(e.rest) > 0; {
		kind, data := e.next()
		if e.err == nil && kind == compressedType {
			kind, data, e.err = p.inflate(data)
		}
		if e.err != nil {
			return nil, e.err
		}
		a, err := p.array(kind, data, 0)
		if err != nil {
			return nil, err
		}
		arrays = append(arrays, a)
	}
	return arrays, nil
}

// inflate unpacks one element, whose tag says how large it will be.
func (p *parser) inflate(compressed []byte) (kind uint32, data []byte, err error) {
	const greatestRatio = 1040 // that deflate can reach
	var tag [8]byte
	r, err := zlib.NewReader(bytes.NewReader(compressed))
	if err == nil {
		_, err = io.ReadFull(r, tag[:])
	}
	if err != nil {
		return 0, nil, damaged("%w", err)
	}
	size := int(p.order.Uint32(tag[4:]))
	if p.bytes += size; p.bytes > source.TableLimit {
		return 0, nil, source.TooLarge(source.TableLimit)
	} else if size > greatestRatio*len(compressed) {
		return 0, nil, errCutShort
	}
	data = make([]byte, size)
	if _, err = io.ReadFull(r, data); err == nil {
		// Only at the stream's end, past any padding, is the checksum tested.
		if _, err = io.CopyN(io.Discard, r, 8); err == io.EOF {
			err = nil
		} else if err == nil {
			err = errors.New("a compressed variable is longer than it says")
		}
	}
	if err != nil {
		return 0, nil, damaged("%w", err)
	}
	return p.order.Uint32(tag[:]), data, p.ctx.Err()
}

func (p *parser) array(kind uint32, data []byte, depth int) (*array, error) {
	switch p.arrays++; {
	case kind != matrixType:
		return nil, damaged("it has data of type %d where an array belongs", kind)
	case depth > deepest || p.arrays > mostArrays:
		return nil, fmt.Errorf("the file is past the limits of %d million arrays and cells, nested %d deep",
			mostArrays/1_000_000, deepest)
	case len(data) == 0:
		return emptyArray, nil
	}
	e := &elements{order: p.order, rest: data}
	flags := e.numbers()
	if flags.Len() == 0 {
		return nil, cmp.Or(e.err, errCutShort)
	}
	const complexFlag, logicalFlag = 0x800, 0x200
	a := &array{class: class(flags.Bits(0)), complex: flags.Bits(0)&complexFlag != 0}
	if a.class == objectClass { // it has no shape, and its data lie elsewhere
		a.name, _, a.object, a.shape, a.count = e.text(), e.text(), e.text(), []int{1, 1}, 1
		return a, e.err
	}
	if err := a.readShape(e); err != nil {
		return nil, err
	}
	switch a.name = e.text(); {
	case a.class == cellClass:
		return a, p.items(a, e, a.count, depth)
	case a.class == structClass:
		if err := a.readFields(e); err != nil {
			return nil, err
		}
		return a, p.items(a, e, a.count*len(a.fields), depth)
	case a.count > 0 && (a.class == charClass || a.isNumeric()):
		if a.numbers = e.numbers(); flags.Bits(0)&logicalFlag != 0 {
			a.numbers.Kind = packed.Bool
		}
		if a.class == charClass && a.shape[0] == 1 && len(a.shape) == 2 { // writers differ on what one character is
			a.shape[1], a.count = a.numbers.Len(), a.numbers.Len()
		}
		if e.err == nil && a.numbers.Len() != a.count {
			return nil, damaged("an array of size %v has %d values", a.shape, a.numbers.Len())
		}
	}
	return a, e.err
}

func (a *array) isNumeric() bool { return a.class >= doubleClass && a.class <= uint64Class }

func (a *array) readShape(e *elements) error {
	const mostAxes = 32
	lengths := e.numbers()
	if lengths.Len() < 2 || lengths.Len() > mostAxes {
		return cmp.Or(e.err, damaged("an array has %d dimensions", lengths.Len()))
	}
	for i := range lengths.Len() {
		a.shape = append(a.shape, int(lengths.Bits(i)))
	}
	var ok bool
	if a.count, ok = packed.Count(a.shape, source.TableLimit); !ok && a.class != sparseClass {
		return damaged("an array has the size %v", a.shape)
	}
	for len(a.shape) > 2 && a.shape[len(a.shape)-1] == 1 {
		a.shape = a.shape[:len(a.shape)-1]
	}
	return nil
}

func (a *array) readFields(e *elements) error {
	length := e.numbers()
	_, names := e.next()
	switch {
	case e.err != nil || len(names) == 0:
		return e.err
	case length.Len() != 1 || length.Bits(0) == 0 || length.Bits(0) > uint64(len(names)),
		len(names)/int(length.Bits(0)) > grid.MostColumns:
		return damaged("the names of a struct's fields do not fit their length")
	}
	for name := range slices.Chunk(names, int(length.Bits(0))) {
		a.fields = append(a.fields, nameOf(name))
	}
	return nil
}

func (p *parser) items(a *array, e *elements, count, depth int) error {
	for range count {
		kind, data := e.next()
		if e.err != nil {
			break
		}
		item, err := p.array(kind, data, depth+1)
		if err != nil {
			return err
		}
		a.items = append(a.items, item)
	}
	return e.err
}
