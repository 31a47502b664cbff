// Host embeds two cogpad sessions, and gives them a compiled package of its own.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"cogpad/examples/host/bindings"
	"cogpad/repl"
	"cogpad/repl/script"
	"cogpad/stdlib/host"
)

//go:generate go run cogpad/stdlib/bind -out bindings cogpad/examples/host/stimuli

const study = `
type neighbours struct{}
func (neighbours) Keep(pair compare.Pair) bool { return math.Abs(pair.Left-pair.Right) == 1 }
pairs := stimuli.Digits(neighbours{})
len(pairs)
`

func main() {
	for _, source := range []string{study, "len(pairs)"} {
		if err := run(source); err != nil {
			log.Fatal(err)
		}
	}
}

// run gives source a session of its own, and prints the message of each entry that fails.
func run(source string) error {
	h, err := host.New(host.Config{Dir: ".", Stdout: os.Stdout, Stderr: os.Stderr, Seed: 1})
	if err != nil {
		return err
	}
	defer h.Close()
	session := repl.New(h, repl.Options{Packages: bindings.Packages()})
	for _, entry := range script.Split(source) {
		if err := session.Eval(context.Background(), repl.Entry{Source: entry.Source, Line: entry.Line}); err != nil {
			fmt.Println(err)
		}
	}
	return nil
}
