package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

type state struct {
	V    int
	Next *state
}

type branch struct {
	Name     string
	Children []branch
}

func main() {
	var chain *state
	for i := range 6000 {
		chain = &state{i, chain}
	}
	text, err := json.Marshal(chain)
	fmt.Println(len(text), err)
	var back *state
	err = json.Unmarshal(text, &back)
	sum := 0
	for s := back; s != nil; s = s.Next {
		sum += s.V
	}
	fmt.Println(sum, err)

	shared := &state{V: 1}
	text, err = json.Marshal([]*state{shared, shared})
	fmt.Println(string(text), err)
	shared.Next = &state{2, shared}
	_, err = json.Marshal(shared)
	fmt.Println(err)
	loop := make([]branch, 1)
	loop[0].Children = loop
	_, err = json.Marshal(loop)
	fmt.Println(err)

	var b branch
	decoder := json.NewDecoder(strings.NewReader(
		` { "N\u0061me" : "a\"]}\\" , "Children" : [ { } , {"Children":[]} ,null ] } {"x":1}`))
	decoder.DisallowUnknownFields()
	fmt.Println(decoder.Decode(&b))
	fmt.Println(b)
	fmt.Println(decoder.Decode(new(branch)))
}
