// Bind describes compiled packages to cogpad's interpreter.
//
//	go run cogpad/stdlib/bind -out DIR IMPORT-PATH...
//
// It writes a Go package in DIR whose function Packages returns values for
// repl.Options. For each package it holds the declarations, the documentation,
// the source of generic functions, and adapters through which a script's types
// implement its interfaces. The output depends only on the Go version and the
// packages' source.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A listing is a package, and the path by which scripts import it.
type listing struct {
	*packages.Package
	as string
}

func main() {
	list := flag.String("list", "", "a file of import paths, one a line")
	generic := flag.String("generic", "", "a folder of NAME.go.txt files, which replace generic functions")
	out := flag.String("out", "", "the folder to write")
	flag.Parse()
	if err := run(*list, *generic, *out, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bind:", err)
		os.Exit(1)
	}
}

func run(list, generic, out string, lines []string) error {
	if list != "" {
		text, err := os.ReadFile(list)
		if err != nil {
			return err
		}
		lines = append(lines, strings.Split(string(text), "\n")...)
	}
	if out == "" || len(lines) == 0 {
		return errors.New("usage: bind -out DIR IMPORT-PATH…")
	}
	listings, err := load(lines)
	if err != nil {
		return err
	}
	files := map[string][]byte{}
	for _, l := range listings {
		if err := describe(l, filepath.Base(out), generic, files); err != nil {
			return fmt.Errorf("%s: %w", l.PkgPath, err)
		}
	}
	if files["packages.go"], err = index(filepath.Base(out), listings); err != nil {
		return err
	}
	return write(out, files)
}

func load(lines []string) ([]listing, error) {
	var paths []string
	as := map[string]string{}
	for _, line := range lines {
		if words := strings.Fields(line); len(words) > 0 && !strings.HasPrefix(line, "#") {
			paths = append(paths, words[0])
			as[words[0]] = words[len(words)-1]
		}
	}
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedTypes,
		Env:  append(os.Environ(), "GOOS=linux", "GOARCH=amd64"),
	}, paths...)
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 {
		return nil, errors.New("the packages do not compile")
	}
	byName := map[string]*packages.Package{}
	for _, p := range loaded {
		if other := byName[p.Name]; other != nil {
			return nil, fmt.Errorf("%s and %s have the same name", p.PkgPath, other.PkgPath)
		}
		byName[p.Name] = p
		hideHost(p.Types)
	}
	var listings []listing
	for _, name := range sortedKeys(byName) {
		listings = append(listings, listing{byName[name], as[byName[name].PkgPath]})
	}
	return listings, nil
}

func describe(l listing, packageName, generic string, files map[string][]byte) (err error) {
	data := "data/" + l.Name
	if files[data+".export"], err = export(l.Types); err != nil {
		return err
	}
	if files[data+".docs"], err = docs(l); err != nil {
		return err
	}
	if files[data+".txt"], err = genericSource(l, generic); err != nil {
		return err
	}
	files["bind_"+l.Name+"_package.go"], err = symbols(l, packageName)
	return err
}

// write replaces what an earlier run wrote.
func write(out string, files map[string][]byte) error {
	for _, pattern := range []string{"bind_*_package.go", "data/*.export", "data/*.docs", "data/*.txt"} {
		old, _ := filepath.Glob(filepath.Join(out, pattern)) // the patterns are well formed
		for _, name := range old {
			if err := os.Remove(name); err != nil {
				return err
			}
		}
	}
	if err := os.MkdirAll(filepath.Join(out, "data"), 0o777); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(out, name), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
