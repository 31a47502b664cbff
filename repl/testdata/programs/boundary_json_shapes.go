package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
)

type side int

func (s side) MarshalText() ([]byte, error) { return []byte([]string{"left", "right"}[s]), nil }

func (s *side) UnmarshalText(text []byte) error {
	if string(text) == "right" {
		*s = 1
	} else if string(text) != "left" {
		return errors.New("no such side")
	}
	return nil
}

type (
	base struct {
		ID   int `json:"id,string"`
		Name string
	}
	Extra struct{ Note string }
	trial struct {
		base
		*Extra
		Name    string          `json:"name,omitempty"`
		Skipped int             `json:"-"`
		Dash    int             `json:"-,"`
		When    time.Time       `json:",omitzero"`
		Counts  map[side]int    `json:"counts"`
		Raw     json.RawMessage `json:",omitempty"`
		Bytes   []byte
		Grid    [2][]float32
		Any     any
		Next    *trial `json:",omitempty"`
		private int
	}
)

func main() {
	t := trial{base: base{7, "inner"}, Counts: map[side]int{1: 2, 0: 3}, Bytes: []byte("hi"), Any: []any{base{}, side(1), 1e21, "<&>"}}
	t.Next = &trial{Extra: &Extra{"n"}, Raw: json.RawMessage(`{"a": 1}`), Grid: [2][]float32{{0.1}}}
	text, err := json.Marshal(t)
	fmt.Println(string(text), err)
	var back trial
	fmt.Println(json.Unmarshal(text, &back), back.ID, back.Counts, back.Next.Note, back.Any, string(back.Next.Raw), back.Next.Grid)
	for _, input := range []string{`{"NAME": 5, "bytes": null, "Grid": [[1],[2],[3]]}`, `{"counts": {"up": 1}}`, `{"id": 7}`, `[1]`, `{"a"`, `{"Next": {"Grid": [["x"]]}}`} {
		var into trial
		fmt.Println(json.Unmarshal([]byte(input), &into), into.Grid)
	}
	fmt.Println(json.Unmarshal([]byte(`{}`), back))
	_, err = json.Marshal(struct{ X float64 }{math.NaN()})
	fmt.Println(err)
	_, err = json.Marshal(map[string]any{"f": func(side) {}})
	fmt.Println(err)

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	fmt.Println(encoder.Encode([]Extra{{"<b>"}}), out.String())
	decoder := json.NewDecoder(strings.NewReader(`{"Any": 12345678901234567890} {"other": 1}`))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	for decoder.More() {
		var into trial
		fmt.Printf("%v %T %[2]v\n", decoder.Decode(&into), &into.Any == nil)
		fmt.Printf("%T %[1]v\n", into.Any)
	}
	var target any = &Extra{}
	fmt.Println(json.Unmarshal([]byte(`{"note": "through any"}`), &target), target)
}
