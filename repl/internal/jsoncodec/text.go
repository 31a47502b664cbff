package jsoncodec

import (
	"bytes"
	"encoding/json"
)

// A text is one value of a valid JSON document, and where it starts there.
type text struct {
	raw    []byte
	offset int64
	// ends gives the end of each array and object by its start, so that a deep one is not read again at each level.
	ends map[int64]int64
}

const space = " \t\r\n"

// textOf returns the value of a valid document.
func textOf(document []byte) text {
	ends, open := map[int64]int64{}, []int64{}
	for i := 0; i < len(document); i++ {
		switch document[i] {
		case '"':
			i += stringLength(document[i:]) - 1
		case '[', '{':
			open = append(open, int64(i))
		case ']', '}':
			ends[open[len(open)-1]], open = int64(i+1), open[:len(open)-1]
		}
	}
	trimmed := bytes.TrimLeft(document, space)
	return text{bytes.TrimRight(trimmed, space), int64(len(document) - len(trimmed)), ends}
}

// stringLength measures the string that starts raw, with its quotation marks.
func stringLength(raw []byte) int {
	i := 1
	for ; raw[i] != '"'; i++ {
		if raw[i] == '\\' {
			i++
		}
	}
	return i + 1
}

// cut returns the first value or key in what is left of an array or object, and the rest. At the end it is empty.
func (t text) cut() (first, rest text) {
	raw := bytes.TrimLeft(t.raw, space+",:")
	start, length := t.offset+int64(len(t.raw)-len(raw)), 0
	switch raw[0] {
	case '"':
		length = stringLength(raw)
	case '[', '{':
		length = int(t.ends[start] - start)
	default:
		length = bytes.IndexAny(raw, space+",]}")
	}
	return text{raw[:length:length], start, t.ends}, text{raw[length:], start + int64(length), t.ends}
}

// parts calls f on each element of an array, or each member of an object.
func (t text) parts(f func(key string, value text) error) error {
	value, rest := text{t.raw[1:], t.offset + 1, t.ends}.cut()
	for ; len(value.raw) > 0; value, rest = rest.cut() {
		var key string
		if t.raw[0] == '{' {
			if err := json.Unmarshal(value.raw, &key); err != nil {
				return err
			}
			value, rest = rest.cut()
		}
		if err := f(key, value); err != nil {
			return err
		}
	}
	return nil
}

func (t text) kind() string {
	if kind, ok := map[byte]string{'{': "object", '[': "array", '"': "string", 't': "bool", 'f': "bool"}[t.raw[0]]; ok {
		return kind
	}
	return "number"
}
